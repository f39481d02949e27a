"""Relations that chain: comparisons, and one thing being within another."""

from dataclasses import dataclass

from memtui.language import lexicon, vocabulary

_WITHIN = ("in", "inside", "on", "at", "part_of")
# What fits in a thing is smaller than it.
_FITTING = ("fit_in", "fit_inside", "fit_into")


@dataclass(frozen=True, slots=True)
class Scale:
    # The relations that may start a chain, those that continue it, and those that run the other way.
    first: tuple[str, ...]
    onward: tuple[str, ...]
    backward: tuple[str, ...] = ()
    # Whether it cannot hold both ways.
    is_ordering: bool = False

    def reversed(self) -> "Scale":
        return Scale(self.backward, self.backward, self.onward, True)


def scale_of(name: str) -> Scale | None:
    if name in ("in", "inside"):
        return Scale((name, *(other for other in _WITHIN[:4] if other != name)), _WITHIN)
    if name in ("live_in", "work_in", "was_born_in", "part_of"):
        return Scale((name,), _WITHIN if name != "part_of" else (name,))
    if name in ("before", "after"):
        return Scale((name,), (name,), ("after" if name == "before" else "before",), True)
    words = name.split("_")
    if name in _FITTING:
        return _comparison(name, "small")
    if len(words) == 3 and words[0] in ("more", "less") and words[2] == "than":
        scale = _comparison(f"more_{words[1]}_than", words[1])
        return (
            scale
            if words[0] == "more"
            else Scale((name, *scale.backward), scale.backward, scale.onward, True)
        )
    adjectives = lexicon.lemmas(words[0]).get("ADJ", ()) if words[1:] == ["than"] else ()
    return _comparison(name, adjectives[0]) if adjectives and adjectives[0] != words[0] else None


def likenesses_of(name: str) -> list[str]:
    """For "bigger_than" and "as_big_as": the relations that say two things are level on that scale."""
    words = name.split("_")
    if len(words) == 3 and (words[0], words[2]) in (("as", "as"), ("more", "than"), ("less", "than")):
        adjectives: tuple[str, ...] = (words[1],)
    else:
        adjectives = lexicon.lemmas(words[0]).get("ADJ", ())[:1] if words[1:] == ["than"] else ()
    ends = [end for one in adjectives for end in (one, *sorted(vocabulary.CONTRARIES.get(one, ())))]
    return list(dict.fromkeys(f"as_{word}_as" for end in ends for word in sorted(_on_one_scale(end))))


def _comparison(name: str, adjective: str) -> Scale:
    same = _on_one_scale(adjective)
    opposite = {
        word for one in same for other in vocabulary.CONTRARIES.get(one, ()) for word in _on_one_scale(other)
    }
    more = tuple(dict.fromkeys([name, *_names(same, "more"), *_names(opposite, "less")]))
    return Scale(more, more, (*_names(opposite, "more"), *_names(same, "less")), True)


def _on_one_scale(adjective: str) -> set[str]:
    plain = vocabulary.SAME_SCALE.get(adjective, adjective)
    return {plain, *(word for word, other in vocabulary.SAME_SCALE.items() if other == plain)}


def _names(adjectives: set[str], degree: str) -> list[str]:
    names = [f"{degree}_{adjective}_than" for adjective in sorted(adjectives) if len(adjective) > 5]
    if degree == "more":
        names += [f"{lexicon.inflect(adjective, 'JJR')}_than" for adjective in sorted(adjectives)]
        names += _FITTING if "small" in adjectives else ()
    return names

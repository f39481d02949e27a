"""Relations that chain: comparisons, and one thing being within another."""

from memtui.language import lexicon
from memtui.language.word_classes import related
from ona.relations import Scale

_WITHIN = ("in", "inside", "on", "at", "part_of")
# What fits in a thing is smaller than it.
_FITTING = ("fit_in", "fit_inside", "fit_into")


def scale_of(name: str) -> Scale | None:
    """How the relation of this name chains, or None if it does not."""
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


def _comparison(name: str, adjective: str) -> Scale:
    opposite = set(related(adjective, "opposites"))
    # "Big" and "large" mean the same, and have the same opposite.
    same = {
        adjective,
        *(one for one in related(adjective, "synonyms") if opposite & set(related(one, "opposites"))),
    }
    more = tuple(dict.fromkeys([name, *_names(same, "more"), *_names(opposite, "less")]))
    return Scale(more, more, (*_names(opposite, "more"), *_names(same, "less")), True)


def _names(adjectives: set[str], degree: str) -> list[str]:
    names = [f"{degree}_{adjective}_than" for adjective in sorted(adjectives) if len(adjective) > 5]
    if degree == "more":
        names += [f"{lexicon.inflect(adjective, 'JJR')}_than" for adjective in sorted(adjectives)]
        names += _FITTING if "small" in adjectives else ()
    return names

"""Relations that chain: comparisons, and one thing being within another."""

from memtui.language import lexicon
from ona.relations import Scale

_WITHIN = ("in", "inside", "on", "at", "part_of")
# What fits in a thing is smaller than it.
_FITTING = ("fit_in", "fit_inside", "fit_into")
# The adjectives for the two ends of a scale. Those at one end mean the same in a comparison.
_ENDS = (
    ({"big", "large", "huge"}, {"small", "little", "tiny"}),
    ({"tall"}, {"short"}),
    ({"long"}, {"short"}),
    ({"high"}, {"low"}),
    ({"wide"}, {"narrow"}),
    ({"thick"}, {"thin"}),
    ({"deep"}, {"shallow"}),
    ({"far"}, {"near"}),
    ({"heavy"}, {"light"}),
    ({"old"}, {"young"}),
    ({"old"}, {"new"}),
    ({"late"}, {"early"}),
    ({"fast", "quick"}, {"slow"}),
    ({"hot"}, {"cold"}),
    ({"warm"}, {"cold"}),
    ({"loud"}, {"quiet"}),
    ({"strong"}, {"weak"}),
    ({"expensive"}, {"cheap"}),
    ({"rich"}, {"poor"}),
    ({"hard", "difficult"}, {"easy"}),
    ({"good"}, {"bad"}),
)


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
    same, opposite = {adjective}, set[str]()
    for ends in _ENDS:
        for end, other_end in (ends, ends[::-1]):
            if adjective in end:
                same |= end
                opposite |= other_end
    more = tuple(dict.fromkeys([name, *_names(same, "more"), *_names(opposite, "less")]))
    return Scale(more, more, (*_names(opposite, "more"), *_names(same, "less")), True)


def _names(adjectives: set[str], degree: str) -> list[str]:
    names = [f"{degree}_{adjective}_than" for adjective in sorted(adjectives) if len(adjective) > 5]
    if degree == "more":
        names += [f"{lexicon.inflect(adjective, 'JJR')}_than" for adjective in sorted(adjectives)]
        names += _FITTING if "small" in adjectives else ()
    return names

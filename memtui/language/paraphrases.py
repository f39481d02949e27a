"""Sentences that put one wording for another, as in "Jogging is the same as running slowly"."""

import re

from memtui.language import lexicon

_EQUATION = re.compile(
    r"(?i)(?P<left>.{1,200}?) (?:is (?:\w+ly )?the same as|means|(?P<one_way>implies)) (?P<right>.{1,200})"
)
# "A thing" and "somewhere" stand for anything.
_PLACEHOLDER = re.compile(r"(?i)\ban? \w+|\bsomewhere\b")


def paraphrases_in(sentence: str) -> list[tuple[frozenset[str], frozenset[str]]]:
    """Each is the lemmas that a text must have, and those that it then has in other words."""
    match = _EQUATION.fullmatch(sentence)
    if match is None:
        return []
    left, right = (
        frozenset(lexicon.content_lemmas(_PLACEHOLDER.sub("", match[side]))) for side in ("left", "right")
    )
    anything = lexicon.content_lemmas(" ".join(_PLACEHOLDER.findall(sentence)))
    pairs = [(left, right)] if match["one_way"] else [(left, right), (right, left)]
    return [(given.difference(anything), meant) for given, meant in pairs if given.difference(anything)]

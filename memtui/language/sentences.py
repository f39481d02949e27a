"""Where sentences begin and end."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ona.terms import COPULAS

_CLOSERS = "\"'”’)\\]*_」』"
_END = re.compile(rf"(?<![.!?…])[.!?…]++[{_CLOSERS}]*+(?=\s|$)|[。！？]++[{_CLOSERS}]*+")
# A capital is an initial, unless it follows a plain word as in "plan B".
_ABBREVIATION = re.compile(
    r"(?:\b(?i:mrs?|ms|dr|prof|st|vs|e\.g|i\.e|cf|approx)|(?:^\s*|[A-Z]\w* |[.,] ?)[A-Z]|^\s*\d+)\.$"
)
CODE_FENCE = re.compile(r"\s*(?:```|~~~)")
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{50})(?<=[\w,])\n(?=[a-z])")


def sentence_ends(text: str) -> Iterator[int]:
    """The offset just after each finished sentence."""
    for end in _END.finditer(text):
        before = text[max(0, end.start() - 24) : end.end()].rpartition("\n")[2]
        if not _ABBREVIATION.search(before):
            yield end.end()


def split_sentences(line: str) -> list[str]:
    """Each keeps the space before it, so that joining them gives the text back."""
    cuts = [0, *sentence_ends(line), len(line)]
    return [line[start:end] for start, end in pairwise(cuts) if line[start:end].strip()]


def looks_like_narsese(line: str) -> bool:
    return line.lstrip().startswith(("<", "(")) and any(copula in line for copula in COPULAS)


def prose_sentences(text: str) -> Iterator[str]:
    """The sentences of a passage, without its code blocks. A line of Narsese is one sentence."""
    is_in_code = False
    for line in _WRAPPED_LINE.sub(" ", text).split("\n"):
        if CODE_FENCE.match(line):
            is_in_code = not is_in_code
        elif not is_in_code:
            yield from map(str.strip, [line] if looks_like_narsese(line) else split_sentences(line))

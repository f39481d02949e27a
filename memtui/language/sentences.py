"""Where sentences begin and end."""

import re
from collections.abc import Iterator
from itertools import pairwise

_CLOSERS = "\"'”’)\\]*_」』"
_END = re.compile(rf"(?<![.!?…])[.!?…]++[{_CLOSERS}]*+(?=\s|$)|[。！？]++[{_CLOSERS}]*+")
# These come before a word of their own sentence. After a number, "ms" is a unit.
_LEADING = r"(?i:mrs?|(?<!\d )ms|dr|prof|st|mt|vs|e\.g|i\.e|cf|approx)|Capt|Sgt|Lt|Rev|Gov"
_BEFORE_NUMBER = r"(?i:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|vol|pp)|No|Fig"
# These may also close a sentence, and then one stop serves both.
_TRAILING = r"(?i:jr|sr|esq|inc|ltd|corp|bros|ave|blvd|rd|dept|etc|ph\.d|et al)|Co"
_TIME_OF_DAY = r"(?<![^\W\d])(?i:[ap]\.m)"
# A capital is an initial, unless it follows a plain word as in "plan B".
_NEVER_LAST = re.compile(rf"(?:\b(?:{_LEADING})|(?:^\s*|[A-Z]\w* |[.,] ?)[A-Z]|^\s*\d+)\.$")
_INNER_STOP = re.compile(
    rf"(?:\b(?:{_TRAILING}|(?:[A-Z]\.)+[A-Z])|{_TIME_OF_DAY})\.(?=,| [a-z\d(&])"
    rf"|\b(?:{_BEFORE_NUMBER})\.(?= \d)|\b(?:{_LEADING})\.(?= )"
)
_LONGEST_ABBREVIATION = 24
CODE_FENCE = re.compile(r"\s*(?:```|~~~)")
WRAPPED_LINE = re.compile(r"(?<=[^\n]{50})(?<=[\w,])\n(?=[a-z])")


def sentence_ends(text: str) -> Iterator[int]:
    """The offset just after each finished sentence."""
    for end in _END.finditer(text):
        start = max(0, end.start() - _LONGEST_ABBREVIATION)
        inner_stops = (stop.end() for stop in _INNER_STOP.finditer(text, start, end.end() + 2))
        before = text[start : end.end()].rpartition("\n")[2]
        if not _NEVER_LAST.search(before) and end.end() not in inner_stops:
            yield end.end()


def without_inner_stops(sentence: str) -> str:
    """Abbreviations lose their last stop, so that "Dr. Ng Jr. is" has only words."""
    return _INNER_STOP.sub(lambda stop: stop[0][:-1], sentence)


def is_fence(line: str) -> bool:
    """Whether it opens or closes a code block, as a line that has both its fences does not."""
    return CODE_FENCE.match(line) is not None and line.count("```") < 2


def split_sentences(line: str) -> list[str]:
    """Each keeps the space before it, so that joining them gives the text back."""
    cuts = [0, *sentence_ends(line), len(line)]
    return [line[start:end] for start, end in pairwise(cuts) if line[start:end].strip()]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and stop of each sentence, without the space round it. A code block counts as one."""
    spans: list[tuple[int, int]] = []
    offset, code_start = 0, None
    for line in WRAPPED_LINE.sub(" ", text).split("\n"):
        if is_fence(line) and code_start is not None:
            spans.append((code_start, offset + len(line.rstrip())))
            code_start = None
        elif is_fence(line):
            code_start = offset + len(line) - len(line.lstrip())
        elif code_start is None:
            start = offset
            for sentence in split_sentences(line):
                spans.append((start + len(sentence) - len(sentence.lstrip()), start + len(sentence.rstrip())))
                start += len(sentence)
        offset += len(line) + 1
    return spans if code_start is None else [*spans, (code_start, len(text.rstrip()))]

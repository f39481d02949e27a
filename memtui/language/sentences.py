"""Where sentences begin and end."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ona.narsese import MAX_LENGTH
from ona.terms import COPULAS

_CLOSERS = "\"'”’)\\]*_」』"
_END = re.compile(rf"(?<![.!?…])[.!?…]++[{_CLOSERS}]*+(?=\s|$)|[。！？]++[{_CLOSERS}]*+")
# A capital is an initial, unless it follows a plain word as in "plan B".
_ABBREVIATION = re.compile(
    r"(?:\b(?i:mrs?|ms|dr|prof|st|vs|e\.g|i\.e|cf|approx)|(?:^\s*|[A-Z]\w* |[.,] ?)[A-Z]|^\s*\d+)\.$"
)
# An operation, or an event or goal with no copula.
_BARE_NARSESE = re.compile(r"(?:\^\w+[.!]|(?:\^?\w+|\(.*\))[.!?] *:[|\\/]:)(?: *[{%].*)?")
_AFTER_NARSESE = re.compile(r"(?:\s*:[|\\/]:)?(?:\s*(?:\{[^{}]*\}|%[^%]*%))?")
CODE_FENCE = re.compile(r"\s*(?:```|~~~)")
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{50})(?<=[\w,])\n(?=[a-z])")


def sentence_ends(text: str) -> Iterator[int]:
    """The offset just after each finished sentence."""
    for end in _END.finditer(text):
        before = text[max(0, end.start() - 24) : end.end()].rpartition("\n")[2]
        is_time = before.lower().endswith(("a.m.", "p.m.")) and text[end.end() + 1 : end.end() + 2].islower()
        if not is_time and not _ABBREVIATION.search(before):
            yield end.end()


def split_sentences(line: str) -> list[str]:
    """Each keeps the space before it, so that joining them gives the text back."""
    cuts = [0, *sentence_ends(line), len(line)]
    return [line[start:end] for start, end in pairwise(cuts) if line[start:end].strip()]


def looks_like_narsese(line: str) -> bool:
    line = line.strip()
    if line.startswith(("<", "(", "dt=")) and any(copula in line for copula in COPULAS):
        return True
    return _BARE_NARSESE.fullmatch(line) is not None


def split_mixed(line: str) -> list[str]:
    """As `split_sentences`, for a line that may have Narsese among its English."""
    if not any(sign in line for sign in (*COPULAS, ":|:", ":\\:", ":/:", "^")):
        return split_sentences(line)
    if len(line) > MAX_LENGTH and looks_like_narsese(line):
        return [line]
    sentences, start = [], 0
    for end in sentence_ends(line):
        if end > start:
            # The tense and the truth value come after the punctuation.
            rest = _AFTER_NARSESE.match(line, end)
            stop = rest.end() if rest else end
            if _is_closed(line[start:end]):
                sentences.append(line[start:stop])
                start = stop
    return [sentence for sentence in [*sentences, line[start:]] if sentence.strip()]


def _is_closed(text: str) -> bool:
    """The ! of a negation ends no sentence."""
    return not text.lstrip().startswith(("<", "(", "dt=")) or text.count("(") <= text.count(")")


def prose_sentences(text: str) -> Iterator[str]:
    """The sentences of a passage, without its code blocks."""
    is_in_code = False
    for line in _WRAPPED_LINE.sub(" ", text).split("\n"):
        if CODE_FENCE.match(line):
            is_in_code = not is_in_code
        elif not is_in_code:
            yield from map(str.strip, split_mixed(line))


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and stop of each sentence, without the space round it. A code block counts as one."""
    spans: list[tuple[int, int]] = []
    offset, code_start = 0, None
    for line in _WRAPPED_LINE.sub(" ", text).split("\n"):
        is_fence = CODE_FENCE.match(line) is not None and line.count("```") < 2
        if is_fence and code_start is not None:
            spans.append((code_start, offset + len(line.rstrip())))
            code_start = None
        elif is_fence:
            code_start = offset + len(line) - len(line.lstrip())
        elif code_start is None:
            start = offset
            for sentence in split_sentences(line):
                spans.append((start + len(sentence) - len(sentence.lstrip()), start + len(sentence.rstrip())))
                start += len(sentence)
        offset += len(line) + 1
    return spans if code_start is None else [*spans, (code_start, len(text.rstrip()))]

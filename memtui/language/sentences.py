"""Where sentences begin and end."""

import re
from collections.abc import Iterator
from itertools import pairwise

_CLOSERS = "\"'”’)\\]*_」』"
_END = re.compile(rf"(?<![.!?…])[.!?…]++[{_CLOSERS}]*+(?=\s|$)|[。！？]++[{_CLOSERS}]*+")
# A capital is an initial, unless it follows a plain word as in "plan B".
_ABBREVIATION = re.compile(
    r"(?:\b(?i:mrs?|ms|dr|prof|st|vs|e\.g|i\.e|cf|approx)|(?:^\s*|[A-Z]\w* |[.,] ?)[A-Z]|^\s*\d+)\.$"
)
CODE_FENCE = re.compile(r"\s*(?:```|~~~)")
WRAPPED_LINE = re.compile(r"(?<=[^\n]{50})(?<=[\w,])\n(?=[a-z])")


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


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and stop of each sentence, without the space round it. A code block counts as one."""
    spans: list[tuple[int, int]] = []
    offset, code_start = 0, None
    for line in WRAPPED_LINE.sub(" ", text).split("\n"):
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

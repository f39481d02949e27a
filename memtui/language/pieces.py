"""Cutting a text into the pieces that are searched and quoted."""

from collections.abc import Iterator

from memtui.language.sentences import sentence_spans
from memtui.spans import Span

_LONGEST_SENTENCE, _LONGEST_WHOLE = 600, 600
# Sentences are joined until a text has about so many pieces, or a piece has so many characters.
_USUAL_COUNT, _USUAL_LENGTH = 10, 350
# Of a longer text, such as a pasted log, half as many come from each end. Keywords cover the middle.
_MOST_PIECES = 200


def sentences_of(text: str) -> list[Span]:
    """As `sentence_spans`, with a very long sentence or code block cut at its lines or spaces."""
    return [part for span in sentence_spans(text) for part in _cut(text, *span)]


def pieces_of(text: str) -> list[Span]:
    """The spans to embed: each sentence of a short text, and runs of sentences of a long one.

    A short text of several pieces is also given whole, before them.
    """
    shortest = min(len(text) // _USUAL_COUNT, _USUAL_LENGTH)
    found: list[Span] = []
    for start, stop in sentences_of(text):
        if found and found[-1][1] - found[-1][0] < shortest and stop - found[-1][0] <= _LONGEST_SENTENCE:
            start = found.pop()[0]
        found.append((start, stop))
    if len(found) > 1 and len(text) <= _LONGEST_WHOLE:
        return [(0, len(text)), *found]
    half = _MOST_PIECES // 2
    return found if len(found) <= _MOST_PIECES else [*found[:half], *found[-half:]]


def _cut(text: str, start: int, stop: int) -> Iterator[Span]:
    while stop - start > _LONGEST_SENTENCE:
        middle, limit = start + _LONGEST_SENTENCE // 2, start + _LONGEST_SENTENCE
        breaks = (text.rfind(mark, middle, limit) for mark in "\n ")
        end = next((place + 1 for place in breaks if place > 0), limit)
        yield start, end
        start = end
    yield start, stop

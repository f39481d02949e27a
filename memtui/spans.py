"""Stretches of a text, each as its start and stop."""

from collections.abc import Iterable

Span = tuple[int, int]


def merged(spans: Iterable[Span]) -> list[Span]:
    """Sort the spans, and join those that touch."""
    joined: list[Span] = []
    for start, stop in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(stop, joined[-1][1])
        else:
            joined.append((start, stop))
    return joined


def blanked(text: str, spans: Iterable[Span], mark: str) -> str:
    """The text with the mark in the place of each span."""
    edges = [0, *(edge for span in merged(spans) for edge in span), len(text)]
    return mark.join(text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True))

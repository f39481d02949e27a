"""What was read from a text, as the form and the chat show it."""

from collections.abc import Iterator

from textual.content import Content

from memtui.language.reader import Reading
from memtui.memory.describe import unread
from memtui.tui.display import MUTED, plain

_MAX_SHOWN = 40


def understanding(reading: Reading) -> Iterator[Content]:
    for problem in reading.problems[:_MAX_SHOWN]:
        yield plain((problem, "$text-warning"))
    for claim in reading.claims[:_MAX_SHOWN]:
        yield plain(claim.text)
        if claim.wording:
            yield plain((f"    {claim.statement}", MUTED))
    if len(reading.claims) > _MAX_SHOWN:
        yield plain((f"and {len(reading.claims) - _MAX_SHOWN:,} more", MUTED))
    for note in unread(reading):
        yield plain((note, MUTED))

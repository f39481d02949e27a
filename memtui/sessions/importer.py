"""Storing what the readers find, a short batch at a time."""

import asyncio
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from memtui.errors import MemtuiError
from memtui.sessions.files import Found, Skipped
from memtui.store import sessions
from memtui.store.database import Store
from memtui.text import clean, counted

# A thread cannot be stopped, so each turn in one is kept well under the time that quitting may take.
_BATCH_SECONDS = 0.05
_MAX_REASONS = 20


@dataclass
class ImportReport:
    """`conversations` and `messages` count what is new."""

    conversations: int = 0
    messages: int = 0
    known: int = 0
    skipped: int = 0
    reasons: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        conversations = counted(self.conversations, "new conversation")
        parts = [f"Imported {conversations} and {counted(self.messages, 'new message')}."]
        if self.known:
            parts.append(f"{self.known:,} already in the queue.")
        if self.skipped:
            parts.append(f"{self.skipped:,} skipped.")
        return " ".join(parts)


async def import_all(
    store: Store, found: Iterator[Found], progress: Callable[[ImportReport], None] = lambda report: None
) -> ImportReport:
    """What was stored before a cancellation stays, and importing again adds the rest."""
    report = ImportReport()
    while batch := await asyncio.to_thread(_next_batch, found):
        async with store.write() as db:
            for item in batch:
                if isinstance(item, Skipped):
                    report.skipped += 1
                    if len(report.reasons) < _MAX_REASONS:
                        report.reasons.append(clean(f"{item.place}: {item.reason}."))
                    continue
                is_new, added = await sessions.add(db, item, time.time())
                report.conversations += is_new
                report.known += not is_new
                report.messages += added
        progress(report)
    if not report.conversations and not report.known:
        others = f" ({counted(report.skipped - 1, 'more problem')})" if report.skipped > 1 else ""
        raise MemtuiError(f"Nothing to import. {' '.join(report.reasons[:1])}{others}")
    return report


def _next_batch(found: Iterator[Found]) -> list[Found]:
    deadline = time.monotonic() + _BATCH_SECONDS
    batch = []
    for item in found:
        batch.append(item)
        if time.monotonic() > deadline:
            break
    return batch

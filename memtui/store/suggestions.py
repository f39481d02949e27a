"""Likely memories, which wait for the user to accept or reject them."""

import hashlib
from dataclasses import dataclass

from memtui.store.connection import Connection


@dataclass(frozen=True, slots=True)
class Saved:
    """A memory or a custom instruction that an assistant had saved."""

    source: str
    text: str
    time: float | None = None


async def add_saved(db: Connection, saved: Saved, session_id: int | None) -> bool:
    """False if the same words were offered before."""
    fingerprint = hashlib.sha256(" ".join(saved.text.casefold().split()).encode()).hexdigest()
    return bool(
        await db.number(
            """INSERT OR IGNORE INTO suggestions (session_id, text, finder, source, time, fingerprint)
            VALUES (?, ?, 'saved', ?, ?, ?) RETURNING id""",
            *(session_id, saved.text, saved.source, saved.time, fingerprint),
        )
    )

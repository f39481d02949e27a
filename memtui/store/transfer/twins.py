"""The same text, captured in two stores. It is kept once."""

import time

from memtui.store.connection import Connection
from memtui.store.memories import memories


async def set_fingerprint(db: Connection, memory_id: int, fingerprint: str) -> int | None:
    """If a memory in force has it too, the later of the two is forgotten, and its id returned."""
    pair = await db.column(
        """SELECT id FROM memories WHERE id IN (?, ?) AND forgotten_at IS NULL ORDER BY uid""",
        *(memory_id, await memories.with_fingerprint(db, fingerprint)),
    )
    later = None
    if len(pair) == 2:
        first, later = pair
        await db.run(
            """UPDATE memories SET (is_private, is_pinned) = (
                SELECT max(is_private), max(is_pinned) FROM memories WHERE id IN (?1, ?2)) WHERE id = ?1""",
            *pair,
        )
        await db.run("INSERT OR IGNORE INTO tags SELECT ?, tag FROM tags WHERE memory_id = ?", *pair)
        await memories.mark_forgotten(db, later, time.time())
        await memories.mark_replaced(db, later, first)
    await db.run("UPDATE memories SET fingerprint = ? WHERE id = ?", fingerprint, memory_id)
    return later

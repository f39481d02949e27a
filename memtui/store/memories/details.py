"""What the capture form says of a memory, beside its text."""

from memtui.datatypes.memories import Details
from memtui.store.connection import Connection


async def attach(db: Connection, memory_id: int, details: Details) -> None:
    await db.run(
        """UPDATE memories SET kind = ?, sureness = ?, source_note = ?, own_claims = ?, is_private = ?
        WHERE id = ?""",
        *(details.kind, details.sureness, details.source_note, details.own_claims),
        *(details.is_private, memory_id),
    )
    await db.run_many("INSERT OR IGNORE INTO tags VALUES (?, ?)", [(memory_id, tag) for tag in details.tags])
    await db.run_many(
        "INSERT INTO passages VALUES (?, ?, ?, ?)", [(memory_id, *span) for span in details.spans]
    )


async def tags_in_use(db: Connection) -> list[str]:
    """The tags of the memories that are not forgotten, the commonest first."""
    return await db.column(
        """SELECT tag FROM tags JOIN memories ON memories.id = memory_id AND forgotten_at IS NULL
        GROUP BY tag ORDER BY count(*) DESC, tag"""
    )

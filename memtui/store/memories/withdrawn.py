"""The parts of messages that the user has taken back, by forgetting, correcting or purging their memory.

What is forgotten stays so in a question about the past, and so these read `main.memories` and not its view.
"""

from collections.abc import Iterable, Sequence

from memtui.datatypes.memories import MessageSpan
from memtui.store.connection import Connection, json_list


async def spans_in(db: Connection, message_ids: Iterable[int]) -> list[MessageSpan]:
    rows = await db.rows(
        """SELECT message_id, start, stop FROM purged_passages
            WHERE message_id IN (SELECT value FROM json_each(?1))
        UNION SELECT passages.message_id, start, stop FROM passages
            JOIN main.memories ON memories.id = memory_id
            WHERE passages.message_id IN (SELECT value FROM json_each(?1)) AND (
                forgotten_at IS NOT NULL OR memories.id IN withheld_memories OR EXISTS (
                    SELECT 1 FROM claims WHERE memory_id = memories.id AND superseded_by IS NOT NULL))""",
        json_list(message_ids),
    )
    return list(map(MessageSpan._make, rows))


async def texts(db: Connection) -> list[str]:
    """The texts of the memories that are forgotten, or withheld from this reader."""
    return await db.column(
        """SELECT text FROM main.memories
        WHERE (forgotten_at IS NOT NULL OR archived_at IS NOT NULL) AND forgotten_at IS NOT NULL
        UNION SELECT text FROM main.memories WHERE id IN withheld_memories"""
    )


async def mark_purged(db: Connection, memory_ids: Sequence[int], copies: Iterable[MessageSpan]) -> None:
    """Note where the memories came from, and where else their text stands. No text is kept."""
    await db.run(
        """INSERT OR IGNORE INTO purged_passages SELECT message_id, start, stop FROM passages
        WHERE memory_id IN (SELECT value FROM json_each(?))""",
        json_list(memory_ids),
    )
    await db.run_many("INSERT OR IGNORE INTO purged_passages VALUES (?, ?, ?)", copies)


async def purged_in(db: Connection, message_id: int) -> list[tuple[int, int]]:
    return await db.rows("SELECT start, stop FROM purged_passages WHERE message_id = ?", message_id)


async def move_purged(db: Connection, message_id: int, before: str, after: str) -> None:
    """Keep the marks on their words when a message is rewritten. Those whose words have gone go too."""
    marked = await db.rows(
        "DELETE FROM purged_passages WHERE message_id = ? RETURNING start, stop", message_id
    )
    found = ((after.find(before[start:stop]), stop - start) for start, stop in marked)
    await mark_purged(db, [], [MessageSpan(message_id, at, at + length) for at, length in found if at >= 0])

"""Emptying the memory."""

from memtui.store.connection import Connection
from memtui.store.transfer import purge_markers, synced_files

# In an order that leaves no reference dangling. Sessions and writing runs are not among them.
_TABLES = [
    "turns",
    "actions",
    "goals",
    "grounds",
    "beliefs",
    "statement_keys",
    "retired_keys",
    "claims",
    "words",
    "statements",
    "memories",
]


async def delete_everything(db: Connection, now: float) -> None:
    """Delete the memories and all that follows from them.

    It is no purge and no forgetting, so nothing of it travels, and an export brings the memories back.
    """
    await db.run("UPDATE memories SET forgotten_at = ? WHERE forgotten_at IS NULL", now)
    await db.run("UPDATE suggestions SET state = 'open' WHERE state = 'accepted'")
    async with purge_markers.left_unmarked(db):
        for table in _TABLES:
            await db.run(f"DELETE FROM {table}")
    await synced_files.forget_all(db)
    await db.run("UPDATE clock SET step = 1, last_input = 1, revision = revision + 1")

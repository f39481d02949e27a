"""What purges have deleted. Triggers write the markers, which hold an identity and none of the text."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from memtui.store.connection import Connection

_MARKED = "SELECT subject FROM purge_markers WHERE kind = '{}'"


async def condemned_memories(db: Connection) -> list[int]:
    """Those that were purged, with the edits of them that the purge did not see and choose to spare."""
    return await db.column(
        f"""WITH RECURSIVE condemned (id) AS (
            SELECT id FROM memories WHERE uid IN ({_MARKED.format("memory")})
            UNION SELECT edit.id FROM condemned JOIN memories AS edit ON edit.edit_of = condemned.id
            WHERE edit.uid NOT IN ({_MARKED.format("spared")}))
        SELECT id FROM condemned ORDER BY id"""
    )


async def delete_marked(db: Connection, last_own_draft: int) -> int:
    """Delete the turns, runs and drafts that have a marker. Returns how many."""
    turns = f"CAST(CAST(time * 1e6 AS INTEGER) AS TEXT) IN ({_MARKED.format('turn')})"
    runs = f"CAST(CAST(started_at * 1e6 AS INTEGER) AS TEXT) IN ({_MARKED.format('run')})"
    await db.run(f"DELETE FROM run_steps WHERE run_id IN (SELECT id FROM runs WHERE {runs})")
    # The key of a suggestion's draft has its number, which in another store is another suggestion's.
    drafts = """EXISTS (SELECT 1 FROM purge_markers WHERE kind = 'draft' AND subject = key AND iif(
        key LIKE 'suggestion %' AND drafts.rowid <= ?, changed_at = until, changed_at <= until))"""
    deleted = [
        *await db.rows(f"DELETE FROM turns WHERE {turns} RETURNING 1"),
        *await db.rows(f"DELETE FROM runs WHERE {runs} RETURNING 1"),
        *await db.rows(f"DELETE FROM drafts WHERE {drafts} RETURNING 1", last_own_draft),
    ]
    return len(deleted)


async def count_purges(db: Connection) -> int:
    """How many memories were purged, and how many messages and titles were cleared."""
    return await db.number(
        """SELECT (SELECT count(*) FROM purge_markers WHERE kind = 'memory')
        + (SELECT count(*) FROM messages WHERE is_cleared) + count(*) FROM sessions WHERE is_cleared"""
    )


@asynccontextmanager
async def left_unmarked(db: Connection) -> AsyncIterator[None]:
    """What the block deletes, no other store will purge or forget. What was private is so if it returns."""
    last = await db.number("SELECT max(id) FROM purge_markers")
    yield
    await db.run(
        f"""DELETE FROM marks WHERE field IN ('forgotten', 'archived', 'pinned')
        AND subject IN ({_MARKED.format("memory")} AND id > ?)""",
        last,
    )
    await db.run("DELETE FROM purge_markers WHERE id > ?", last)

"""The marks that keep memories and sessions from leaving the machine."""

from collections.abc import Collection, Iterable

from memtui.store.connection import Connection, json_list
from memtui.store.memories.memories import LOOK_BACK, SECONDS_IN_MIND
from memtui.store.views import CLOSED_SESSIONS


async def mark_memories(db: Connection, memory_ids: Iterable[int], is_private: bool) -> None:
    sql = "UPDATE memories SET is_private = ? WHERE id IN (SELECT value FROM json_each(?))"
    await db.run(sql, is_private, json_list(memory_ids))


async def mark_sessions(db: Connection, session_ids: Iterable[int], is_private: bool) -> None:
    sql = "UPDATE sessions SET is_private = ? WHERE id IN (SELECT value FROM json_each(?))"
    await db.run(sql, is_private, json_list(session_ids))


async def any_closed_session(db: Connection) -> bool:
    return bool(await db.number(f"SELECT EXISTS ({CLOSED_SESSIONS})"))


async def is_closed(db: Connection, session_id: int) -> bool:
    return bool(await db.number(f"SELECT ? IN ({CLOSED_SESSIONS})", session_id))


async def marked_memories(db: Connection) -> list[int]:
    """The memories that are private, or were kept from a closed session."""
    return await db.column(
        f"""SELECT id FROM memories WHERE is_private
        UNION SELECT memory_id FROM passages CROSS JOIN messages ON messages.id = message_id
            WHERE +session_id IN ({CLOSED_SESSIONS})
        UNION SELECT memory_id FROM suggestions WHERE memory_id IS NOT NULL AND message_id IS NULL
            AND +session_id IN ({CLOSED_SESSIONS})"""
    )


async def forgotten_memories(db: Connection) -> list[int]:
    return await db.column(
        """SELECT id FROM memories
        WHERE (forgotten_at IS NOT NULL OR archived_at IS NOT NULL) AND forgotten_at IS NOT NULL"""
    )


async def withheld_documents(db: Connection) -> list[int]:
    return await db.column("SELECT document FROM withheld")


async def withheld_texts(db: Connection) -> list[str]:
    return await db.column("SELECT text FROM main.memories WHERE id IN withheld_memories")


async def newest_documents(db: Connection) -> tuple[int, int]:
    """The ids of the last memory and the last message."""
    sql = "SELECT seq FROM sqlite_sequence WHERE name = ?"
    return await db.number(sql, "memories"), await db.number(sql, "messages")


async def version(db: Connection) -> tuple[int, int]:
    """A value that changes whenever a claim comes or goes."""
    newest_claim = await db.number("SELECT seq FROM sqlite_sequence WHERE name = 'claims'")
    return newest_claim, await db.number("SELECT revision FROM clock")


async def typed_after(db: Connection, memory_ids: Iterable[int]) -> list[tuple[int, int]]:
    """Each memory in force whose pronouns could reach back to one of these, with that one."""
    return await db.rows(
        """SELECT later.id, own.id FROM json_each(?1) CROSS JOIN memories AS own ON own.id = value
        CROSS JOIN memories AS later WHERE own.origin = 'typed' AND later.id IN (
            SELECT id FROM memories WHERE origin = 'typed' AND +forgotten_at IS NULL
            AND said_at > own.said_at AND said_at < own.said_at + ?2 ORDER BY said_at LIMIT ?3)""",
        *(json_list(memory_ids), SECONDS_IN_MIND, LOOK_BACK),
    )


async def unbacked_verdicts(db: Connection, withheld: Collection[int]) -> list[int]:
    """Verdicts and operations on what no other memory claims. They may follow from a withheld one."""
    return await db.column(
        """SELECT memory_id FROM memories CROSS JOIN claims AS own ON own.memory_id = memories.id
        WHERE origin IN ('verdict', 'operation') AND NOT EXISTS (
            SELECT 1 FROM claims CROSS JOIN memories ON memories.id = claims.memory_id
            WHERE statement_id = own.statement_id AND origin NOT IN ('verdict', 'operation')
            AND memories.id NOT IN (SELECT value FROM json_each(?)))""",
        json_list(withheld),
    )

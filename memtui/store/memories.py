"""Memories: text with a source and a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from memtui.store import usage
from memtui.store.connection import Connection, id_list

# A "verdict" is a belief that the user confirmed or disputed, and an "operation" one that was done.
Origin = Literal["typed", "clipboard", "message", "verdict", "operation"]

_MEMORIES = """
    SELECT memories.id, memories.text, origin, said_at, message_id, title, source, role, step, unread,
        edit_of, is_pinned, archived_at IS NOT NULL, forgotten_at IS NOT NULL
    FROM memories
    LEFT JOIN messages ON messages.id = message_id
    LEFT JOIN sessions ON sessions.id = session_id"""
_IN_FORCE = f"{_MEMORIES} WHERE forgotten_at IS NULL"


@dataclass(frozen=True, slots=True)
class NewMemory:
    text: str
    origin: Origin
    said_at: float
    message_id: int | None = None
    fingerprint: str | None = None
    # The reasoner's clock. Only what is typed or done happens at one of its steps.
    step: int | None = None
    edit_of: int | None = None


@dataclass(frozen=True, slots=True)
class Memory:
    id: int
    text: str
    origin: Origin
    said_at: float
    message_id: int | None
    session_title: str | None
    session_source: str | None
    speaker: str | None
    step: int | None
    unread: int
    edit_of: int | None
    is_pinned: bool
    is_archived: bool
    is_forgotten: bool


async def add(db: Connection, new: NewMemory, *, reader: str, unread: int, now: float) -> int:
    return await db.number(
        """INSERT INTO memories (text, origin, message_id, said_at, fingerprint, step, edit_of, reader,
            unread, kept_at, used_at, usefulness)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        *(new.text, new.origin, new.message_id, new.said_at, new.fingerprint, new.step, new.edit_of),
        *(reader, unread, now, now, usage.of_one_use(now)),
    )


async def with_fingerprint(db: Connection, fingerprint: str) -> int:
    """The id of the memory that holds the same captured text, or 0."""
    return await db.number(
        "SELECT id FROM memories WHERE fingerprint = ? AND forgotten_at IS NULL", fingerprint
    )


async def find(db: Connection, memory_id: int) -> Memory | None:
    """Even if it is forgotten."""
    rows = await db.rows(f"{_MEMORIES} WHERE memories.id = ?", memory_id)
    return Memory(*rows[0]) if rows else None


async def with_ids(db: Connection, ids: Iterable[int]) -> list[Memory]:
    rows = await db.rows(
        f"{_IN_FORCE} AND memories.id IN (SELECT value FROM json_each(?)) ORDER BY memories.id", id_list(ids)
    )
    return [Memory(*row) for row in rows]


async def newest(db: Connection, limit: int) -> list[Memory]:
    return [Memory(*row) for row in await db.rows(f"{_IN_FORCE} ORDER BY memories.id DESC LIMIT ?", limit)]


async def typed_before(db: Connection, moment: float, seconds: float, limit: int) -> list[Memory]:
    """Newest first."""
    rows = await db.rows(
        f"""{_IN_FORCE} AND origin = 'typed' AND said_at < ?1 AND said_at > ?1 - ?2
        ORDER BY said_at DESC LIMIT ?3""",
        *(moment, seconds, limit),
    )
    return [Memory(*row) for row in rows]


async def archived(db: Connection, limit: int) -> list[Memory]:
    sql = f"{_IN_FORCE} AND archived_at IS NOT NULL ORDER BY archived_at DESC, memories.id DESC LIMIT ?"
    return [Memory(*row) for row in await db.rows(sql, limit)]


async def partly_unread(db: Connection, reader: str) -> list[int]:
    """Those with a sentence that another reader could make nothing of."""
    return await db.column(
        """SELECT id FROM memories WHERE unread AND reader != ? AND forgotten_at IS NULL
        AND archived_at IS NULL ORDER BY id""",
        reader,
    )


async def mark_read(db: Connection, memory_id: int, reader: str, unread: int) -> None:
    await db.run("UPDATE memories SET reader = ?, unread = ? WHERE id = ?", reader, unread, memory_id)


async def mark_forgotten(db: Connection, memory_id: int, now: float) -> None:
    await db.run("UPDATE memories SET forgotten_at = ? WHERE id = ?", now, memory_id)


async def mark_recovered(db: Connection, memory_id: int) -> None:
    # The same text may have been captured again meanwhile, and that copy has the fingerprint now.
    await db.run(
        """UPDATE memories SET forgotten_at = NULL, fingerprint = iif(EXISTS (
            SELECT 1 FROM memories AS twin WHERE twin.fingerprint = memories.fingerprint
            AND twin.forgotten_at IS NULL AND twin.id != memories.id), NULL, fingerprint)
        WHERE id = ?""",
        memory_id,
    )


async def set_pinned(db: Connection, memory_id: int, is_pinned: bool) -> None:
    await db.run("UPDATE memories SET is_pinned = ? WHERE id = ?", is_pinned, memory_id)

"""Memories: text with a source and a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from memtui.store.connection import Connection, id_list

Origin = Literal["typed", "clipboard", "message"]

_IN_FORCE = """
    SELECT memories.id, memories.text, origin, said_at, message_id, title, source, role
    FROM memories
    LEFT JOIN messages ON messages.id = message_id
    LEFT JOIN sessions ON sessions.id = session_id
    WHERE forgotten_at IS NULL"""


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


async def add(
    db: Connection,
    text: str,
    *,
    origin: Origin,
    message_id: int | None,
    said_at: float,
    kept_at: float,
    reader: str,
    fingerprint: str | None,
) -> int:
    return await db.number(
        """INSERT INTO memories (text, origin, message_id, said_at, kept_at, reader, fingerprint)
        VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        *(text, origin, message_id, said_at, kept_at, reader, fingerprint),
    )


async def with_fingerprint(db: Connection, fingerprint: str) -> int:
    """The id of the memory that holds the same captured text, or 0."""
    return await db.number(
        "SELECT id FROM memories WHERE fingerprint = ? AND forgotten_at IS NULL", fingerprint
    )


async def with_ids(db: Connection, ids: Iterable[int]) -> list[Memory]:
    rows = await db.rows(
        f"{_IN_FORCE} AND memories.id IN (SELECT value FROM json_each(?)) ORDER BY memories.id", id_list(ids)
    )
    return [Memory(*row) for row in rows]


async def newest(db: Connection, limit: int) -> list[Memory]:
    return [Memory(*row) for row in await db.rows(f"{_IN_FORCE} ORDER BY memories.id DESC LIMIT ?", limit)]


async def mark_forgotten(db: Connection, memory_id: int, now: float) -> None:
    await db.run("UPDATE memories SET forgotten_at = ? WHERE id = ?", now, memory_id)

"""Imported conversations and their messages."""

from dataclasses import dataclass
from typing import Literal

from memtui.store.connection import Connection

Status = Literal["pending", "in_progress", "done", "skipped"]
Role = Literal["user", "assistant", "unknown"]

_SESSIONS = "SELECT id, title, source, status, time, message_count, reading_position FROM sessions"


@dataclass(frozen=True, slots=True)
class Session:
    id: int
    title: str
    source: str
    status: Status
    time: float
    message_count: int
    reading_position: int

    @property
    def is_open(self) -> bool:
        return self.status in ("pending", "in_progress")


@dataclass(frozen=True, slots=True)
class Message:
    id: int
    role: Role
    text: str
    time: float | None
    is_captured: bool


async def queue(db: Connection, limit: int) -> list[Session]:
    """Unfinished sessions first, newest first."""
    order = "ORDER BY status IN ('done', 'skipped'), time DESC, id DESC"
    return [Session(*row) for row in await db.rows(f"{_SESSIONS} {order} LIMIT ?", limit)]


async def find(db: Connection, session_id: int) -> Session | None:
    rows = await db.rows(f"{_SESSIONS} WHERE id = ?", session_id)
    return Session(*rows[0]) if rows else None


async def count_by_status(db: Connection) -> dict[Status, int]:
    return dict(await db.rows("SELECT status, count(*) FROM sessions GROUP BY status"))


async def messages(db: Connection, session_id: int) -> list[Message]:
    rows = await db.rows(
        """SELECT id, role, text, time,
            EXISTS (SELECT 1 FROM memories WHERE message_id = messages.id AND forgotten_at IS NULL)
        FROM messages WHERE session_id = ? ORDER BY id""",
        session_id,
    )
    return [Message(*row) for row in rows]


async def speaker_and_time(db: Connection, message_id: int) -> tuple[Role, float] | None:
    rows = await db.rows(
        """SELECT role, coalesce(messages.time, sessions.time)
        FROM messages JOIN sessions ON sessions.id = session_id WHERE messages.id = ?""",
        message_id,
    )
    return rows[0] if rows else None


async def place_of(db: Connection, message_id: int) -> tuple[int, int, str]:
    """The message's session, its position there, and its text."""
    ((session_id, position, text),) = await db.rows(
        """SELECT session_id,
            (SELECT count(*) FROM messages WHERE session_id = own.session_id AND id < own.id), text
        FROM messages AS own WHERE id = ?""",
        message_id,
    )
    return session_id, position, text


async def set_status(db: Connection, session_id: int, status: Status) -> None:
    await db.run("UPDATE sessions SET status = ? WHERE id = ?", status, session_id)


async def set_reading_position(db: Connection, session_id: int, position: int) -> None:
    await db.run(
        """UPDATE sessions SET reading_position = ?, status = iif(status = 'pending', 'in_progress', status)
        WHERE id = ?""",
        position,
        session_id,
    )

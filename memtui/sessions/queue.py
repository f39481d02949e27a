"""The queue of sessions to work through."""

from memtui.errors import MemtuiError
from memtui.store import sessions
from memtui.store.connection import Connection
from memtui.store.database import Store
from memtui.store.sessions import Message, Session, Status

SPEAKERS = {"user": "You", "assistant": "Assistant", "unknown": "Text"}


class Queue:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def sessions(self, limit: int = -1) -> list[Session]:
        async with self._store.read() as db:
            return await sessions.queue(db, limit)

    async def counts(self) -> dict[Status, int]:
        async with self._store.read() as db:
            return await sessions.count_by_status(db)

    async def open(self, session_id: int) -> tuple[Session, list[Message]]:
        async with self._store.read() as db:
            return await _existing(db, session_id), await sessions.messages(db, session_id)

    async def mark(self, session_id: int, status: Status) -> None:
        async with self._store.write() as db:
            await _existing(db, session_id)
            await sessions.set_status(db, session_id, status)

    async def note_position(self, session_id: int, position: int) -> None:
        """Reading a pending session puts it in progress."""
        async with self._store.write() as db:
            await sessions.set_reading_position(db, session_id, position)


async def _existing(db: Connection, session_id: int) -> Session:
    if (session := await sessions.find(db, session_id)) is None:
        raise MemtuiError(f"There is no session {session_id}. `memtui sessions` lists them.")
    return session

"""Opening the store, and its transactions."""

import errno
import glob
import os
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, contextmanager
from datetime import datetime
from pathlib import Path

import aiosqlite

from memtui.errors import StoreError
from memtui.settings import THROWAWAY_STORE
from memtui.store import pieces, schema, views
from memtui.store.connection import LOCK_WAIT_SECONDS, Connection

_READER_WAIT_SECONDS = 5.0
_CHECKPOINT_TRIES = 50
# A large store's indexes do not fit in SQLite's default of 2 MB.
_CACHE_KIB = 32_000
_NEEDS_WRITING = (
    "memtui must be able to write to the file and its folder. Allow that, or name another with --db."
)
_ADVICE = {
    sqlite3.SQLITE_FULL: "Free some space. All that was confirmed is safe.",
    sqlite3.SQLITE_IOERR: "The disk may be full. All that was confirmed is safe.",
    sqlite3.SQLITE_READONLY: _NEEDS_WRITING,
    sqlite3.SQLITE_CANTOPEN: _NEEDS_WRITING,
    sqlite3.SQLITE_CORRUPT: (
        "It is damaged. Copy it, and try `memtui reindex`. Failing that, put a backup from its folder in "
        "its place, or restore an export into a new store."
    ),
    sqlite3.SQLITE_NOTADB: "It was left alone. Name another file with --db.",
    sqlite3.SQLITE_BUSY: "Another program has been writing to it for a minute. Try again when that is done.",
}

# Gives the memories that a reader may not see, or None if neither they nor any session need be hidden.
Screen = Callable[[Connection], Awaitable[Collection[int] | None]]


class Store:
    """Reads have their own connection, so they see only what is committed and never wait for a write."""

    def __init__(
        self, name: str, writer: Connection, reader: Connection, screen: Screen | None = None
    ) -> None:
        self.name = name
        self._writer = writer
        self._reader = reader
        self._screen = screen

    def behind(self, screen: Screen) -> "Store":
        """The same store, whose reads see neither what the screen names nor the closed sessions."""
        return Store(self.name, self._writer, self._reader, screen)

    def read(self) -> AbstractAsyncContextManager[Connection]:
        return self.read_as_of(None) if self._screen else _transaction(self._reader, "BEGIN", self.name)

    @asynccontextmanager
    async def read_as_of(self, moment: float | None) -> AsyncIterator[Connection]:
        """The memories and claims as they stood at that moment. With None, as they stand."""
        async with _transaction(self._reader, "BEGIN", self.name, end="ROLLBACK") as db:
            if moment is not None or self._screen:
                await views.narrow(db, moment, await self._screen(db) if self._screen else None)
            yield db

    def write(self) -> AbstractAsyncContextManager[Connection]:
        """All or nothing, and on disk when the block ends."""
        return _transaction(self._writer, "BEGIN IMMEDIATE", self.name)

    async def outside_changes(self) -> int:
        """A number that changes when another program has written."""
        async with self._writer.turn:
            with _explained(self.name):
                return await self._writer.number("PRAGMA data_version")

    async def scrub(self) -> bool:
        """Leave nothing that was deleted in the file. False if another program's reading prevents that."""
        async with self._writer.turn, AsyncExitStack() as turns:
            if self._reader is not self._writer:
                await turns.enter_async_context(self._reader.turn)
            with _explained(self.name):
                await self._writer.run_when_free("VACUUM")
                for _ in range(_CHECKPOINT_TRIES):
                    if not await self._writer.number("PRAGMA wal_checkpoint(TRUNCATE)"):
                        return True
        return False

    async def back_up(self) -> Path | None:
        """Copy a store on disk to a new file beside it."""
        if self.name == THROWAWAY_STORE:
            return None
        stamp = datetime.now().strftime("%Y%m%d-%H%M%S-%f")
        async with self._writer.turn:
            with _explained(self.name):
                copy = Path(_create_privately(f"{self.name}.backup-{stamp}"))
                try:
                    await self._writer.run("VACUUM INTO ?", str(copy))
                except BaseException:
                    copy.unlink()  # noqa: ASYNC240
                    raise
        return copy

    def backups(self) -> list[Path]:
        path = Path(self.name)
        found = path.parent.glob(f"{glob.escape(path.name)}.backup-*[0-9]")
        return [] if self.name == THROWAWAY_STORE else sorted(found)


@asynccontextmanager
async def open_store(location: str, *, is_backup: bool = False) -> AsyncIterator[Store]:
    """A store of an earlier format is backed up and migrated. A backup is only migrated."""
    async with AsyncExitStack() as connections:
        with _explained(location):
            is_file = location != THROWAWAY_STORE
            name = _create_privately(location) if is_file else location
            reader = writer = await _connect(name, _READER_WAIT_SECONDS, connections)
            pending = await schema.pending_migrations(reader, name)
            if is_file:
                writer = await _connect(name, LOCK_WAIT_SECONDS, connections)
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
                await writer.run_when_free(f"PRAGMA {pragma}")
        store = Store(name, writer, reader)
        if pending:
            if len(pending) < len(schema.MIGRATIONS) and not is_backup:
                await store.back_up()
            async with store.write() as db:
                await schema.migrate(db, name)
        yield store


def _create_privately(location: str) -> str:
    path = Path(location).expanduser().absolute()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.is_dir():
        raise StoreError(f"{path} is a folder. Name a file for the store.")
    # SQLite gives its side files the mode of this one.
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    elif path.is_file() and path.stat().st_size == 0:
        path.chmod(0o600)
    return str(path)


async def _connect(name: str, lock_wait: float, connections: AsyncExitStack) -> Connection:
    raw = await aiosqlite.connect(name, timeout=lock_wait, isolation_level=None)
    connection = Connection(raw)
    connections.push_async_callback(connection.close)
    await connection.run_when_free(f"PRAGMA cache_size = -{_CACHE_KIB}")
    # SQLite's own lower() knows ASCII only.
    await raw.create_function("casefold", 1, str.casefold, deterministic=True)
    await raw.create_function("filing_keys", 1, _filing_keys, deterministic=True)
    await raw.create_function("in_8_bits", 1, pieces.in_8_bits, deterministic=True)
    return connection


def _filing_keys(narsese: str) -> str:
    # Only migrations call it, and the first frame does not wait for the reasoner to be imported.
    from memtui.store.claims import filing_keys_as_json

    return filing_keys_as_json(narsese)


@asynccontextmanager
async def _transaction(
    db: Connection, begin: str, name: str, end: str = "COMMIT"
) -> AsyncIterator[Connection]:
    async with db.turn:
        with _explained(name):
            try:
                await db.run_when_free(begin)
                yield db
                await db.run(end)
            except BaseException:
                await db.roll_back()
                raise


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except (sqlite3.DatabaseError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"Cannot use the store {name}: {cause}. {_advice(error)}".strip()) from error


def _advice(error: sqlite3.DatabaseError | OSError) -> str:
    if isinstance(error, OSError):
        return _ADVICE[sqlite3.SQLITE_FULL if error.errno == errno.ENOSPC else sqlite3.SQLITE_READONLY]
    return _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "")

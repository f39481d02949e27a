"""Going back to a backup."""

import shutil
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from memtui.errors import StoreError
from memtui.store import files
from memtui.store.connecting import connected
from memtui.store.connection import Connection
from memtui.store.faults import code_of, explained
from memtui.store.maintenance import backups, schema
from memtui.store.maintenance.backups import Backup
from memtui.store.maintenance.requirements import require_sqlite

# Long enough for a command that is just ending.
_WAIT_SECONDS = 1.0
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT)


class _DamagedError(Exception):
    """SQLite cannot make sense of a file."""


def find(store: Path, name: str) -> Backup:
    """The backup with this name or path."""
    for backup in backups.restorable(store):
        if name == backup.path.name or files.path_of(name).resolve() == backup.path.resolve():
            return backup
    raise StoreError(f"{store} has no backup named {name}. `memtui backups` lists them.")


async def restore(store: Path, backup: Path) -> Path | None:
    """Make the store hold what the backup does. Returns the copy of what it held, if there was a store.

    SQLite writes the backup into the store in one transaction, so a kill leaves the old state or the new,
    and no log of the old state can be applied to the new.
    """
    require_sqlite()
    with explained(str(store)):
        async with backups.turn(store), _checked(backup) as source:
            files.create_privately(store)
            saved = None
            try:
                async with _alone_with(store) as db:
                    # A newer format is no obstacle, since this is the way back from an upgrade.
                    if await schema.format_of(db, str(store)):
                        saved = await backups.make(db, store, "kept")
                    await source.copy_into(db)
            except _DamagedError:
                saved = await _save_damaged(store)
                await _overwrite_damaged(store, source)
            return saved


@asynccontextmanager
async def _checked(backup: Path) -> AsyncIterator[Connection]:
    """A connection to the backup, if it is sound and this release can read it."""
    async with connected(str(backup), _WAIT_SECONDS) as db:
        try:
            with explained(str(backup)), _noticing_damage():
                if len(await schema.pending_migrations(db, str(backup))) == len(schema.MIGRATIONS):
                    raise _DamagedError("it is not whole")
                if (fault := (await db.column("PRAGMA integrity_check(1)"))[0]) != "ok":
                    raise _DamagedError(fault.splitlines()[-1])
        except _DamagedError as error:
            raise StoreError(
                f"Nothing was restored, because {backup.name} is damaged: {error}. Choose another backup."
            ) from error
        yield db


@asynccontextmanager
async def _alone_with(store: Path) -> AsyncIterator[Connection]:
    """A connection that shuts all others out. In WAL mode even an idle one holds a lock that prevents it."""
    async with connected(str(store), _WAIT_SECONDS) as db:
        with _noticing_damage():
            await db.run("PRAGMA locking_mode = EXCLUSIVE")
            try:
                await db.run("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if code_of(error) != sqlite3.SQLITE_BUSY:
                    raise
                raise StoreError(
                    f"Nothing was restored, because {store} is in use. "
                    "Close the app, any `memtui chat`, and the assistants that run `memtui mcp`."
                ) from error
            await db.run("COMMIT")
            # A connection with this lock does without the file, and so would not clear a stale one away.
            files.side_file(store, "shm").unlink(missing_ok=True)
            yield db


async def _save_damaged(store: Path) -> Path:
    """Copy its bytes and its log, from which SQLite's recovery tools may yet get something."""
    target, log = backups.new_path(store, "damaged"), files.side_file(store, "wal")
    for source, copy in ((log, files.side_file(target, "wal")), (store, target)):
        if source.exists():
            async with backups.drafted(store, copy) as draft:
                shutil.copyfile(source, draft)
    return target


async def _overwrite_damaged(store: Path, source: Connection) -> None:
    try:
        async with _alone_with(store) as db:
            await source.copy_into(db)
    except _DamagedError:
        # Its very header is bad, so no other program can have it open, and the file can be replaced.
        async with backups.drafted(store, store.resolve()) as draft:  # noqa: ASYNC240
            await source.run("VACUUM INTO ?", str(draft))
            files.remove_side_files(store)


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if code_of(error) in _DAMAGE:
            raise _DamagedError(str(error)) from error
        raise

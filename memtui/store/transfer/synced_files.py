"""The files of a sync folder that the store has taken in or written, so that each is read once."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from memtui.store.connection import Connection, json_list
from memtui.text import clean


class SyncedFile(NamedTuple):
    digest: str
    # How many purges the file knows of.
    purges: int


async def find(db: Connection, path: Path) -> SyncedFile | None:
    rows = await db.rows("SELECT digest, purges FROM synced_files WHERE name = ?", clean(path.name))
    return SyncedFile(*rows[0]) if rows else None


async def note(db: Connection, path: Path, synced: SyncedFile) -> None:
    await db.run("INSERT OR REPLACE INTO synced_files VALUES (?, ?, ?)", clean(path.name), *synced)


async def disown(db: Connection, paths: Iterable[Path]) -> None:
    """Take other machines' files off the list of those that this store wrote.

    A store that was copied lists another machine's file as its own, and a purge would rewrite that.
    """
    names = json_list(clean(str(path)) for path in paths)
    await db.run("DELETE FROM written_files WHERE path IN (SELECT value FROM json_each(?))", names)


async def forget_all(db: Connection) -> None:
    await db.run("DELETE FROM synced_files")

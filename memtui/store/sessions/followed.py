"""The folders that the user has chosen to follow, and which of their files have been read."""

import os
from collections.abc import Collection
from pathlib import Path

from memtui.store.connection import Connection, json_list


async def folders(db: Connection) -> list[Path]:
    return [Path(os.fsdecode(path)) for path in await db.column("SELECT path FROM followed_folders")]


async def add(db: Connection, folder: Path) -> None:
    await db.run("INSERT OR IGNORE INTO followed_folders VALUES (?)", bytes(folder))


async def remove(db: Connection, folder: Path) -> bool:
    return bool(await db.rows("DELETE FROM followed_folders WHERE path = ? RETURNING 1", bytes(folder)))


async def stamps(db: Connection, folder: Path) -> set[str]:
    (joined,) = await db.column(
        "SELECT group_concat(stamp) FROM followed_files WHERE folder = ?", bytes(folder)
    )
    return set(joined.split(",")) if joined else set()


async def restamp(db: Connection, folder: Path, new: Collection[str], outdated: Collection[str]) -> None:
    """Note the files that were read, unless the folder has been given up meanwhile."""
    await db.run(
        "DELETE FROM followed_files WHERE folder = ? AND stamp IN (SELECT value FROM json_each(?))",
        *(bytes(folder), json_list(outdated)),
    )
    await db.run(
        """INSERT OR IGNORE INTO followed_files SELECT followed.path, value
        FROM followed_folders AS followed, json_each(?) WHERE followed.path = ?""",
        *(json_list(new), bytes(folder)),
    )

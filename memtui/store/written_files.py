"""The files that were written from the store, so that a purge can look in them."""

from pathlib import Path
from typing import Literal

from memtui.store.connection import Connection
from memtui.text import clean

# A whole store for restoring, or text of any other form.
Kind = Literal["export", "text"]


async def note(db: Connection, path: Path, kind: Kind) -> None:
    await db.run("INSERT OR REPLACE INTO written_files VALUES (?, ?)", clean(str(path)), kind)


async def listed(db: Connection) -> list[tuple[Path, Kind]]:
    return [(Path(path), kind) for path, kind in await db.rows("SELECT path, kind FROM written_files")]

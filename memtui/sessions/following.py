"""Followed folders, whose new messages reach the queue by themselves."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.sessions.importer import ImportReport, NothingToImport, import_all
from memtui.store.database import Store
from memtui.store.sessions import followed


class Following:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def folders(self) -> list[Path]:
        async with self._store.read() as db:
            return await followed.folders(db)

    async def follow(self, folder: Path) -> Path:
        """Choose to follow a folder, without reading it yet. Returns its full path."""
        folder = await asyncio.to_thread(lambda: _readable(folder).resolve())
        async with self._store.write() as db:
            await followed.add(db, folder)
        return folder

    async def stop(self, folder: Path) -> None:
        """Stop following a folder. What came from it stays."""
        resolved = await asyncio.to_thread(folder.resolve)
        async with self._store.write() as db:
            if not (await followed.remove(db, folder) or await followed.remove(db, resolved)):
                raise MemtuiError(f"{folder} is not followed. `memtui follow` lists the folders that are.")

    async def catch_up(
        self, folder: Path, progress: Callable[[ImportReport], None] = lambda report: None
    ) -> ImportReport:
        """Import the files that are new or have changed since the last look."""
        # Imported here, because the readers are needed only once a folder is followed.
        from memtui.sessions.files import in_changed, stamps_in

        # Stamped before it is read, a file that grows meanwhile is read again.
        stamps = await asyncio.to_thread(lambda: stamps_in(_readable(folder)))
        async with self._store.read() as db:
            read = await followed.stamps(db, folder)
        if not (changed := {place: stamp for place, stamp in stamps.items() if stamp not in read}):
            return ImportReport()
        try:
            report = await import_all(self._store, in_changed(folder, changed), progress)
        except NothingToImport as error:
            report = error.report
        async with self._store.write() as db:
            await followed.restamp(db, folder, changed.values(), read.difference(stamps.values()))
        return report


def _readable(folder: Path) -> Path:
    try:
        os.scandir(folder).close()
    except OSError as error:
        raise MemtuiError(f"The folder {folder} cannot be read: {error.strerror}.") from None
    return folder

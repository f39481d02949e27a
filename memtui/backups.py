"""Listing and restoring backups. The store is not opened, because it may be the damaged one."""

from dataclasses import dataclass
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.settings import THROWAWAY_STORE, Settings
from memtui.store import files
from memtui.store.maintenance import daily_backups, recovery
from memtui.store.maintenance.backups import Backup, restorable


@dataclass(frozen=True, slots=True)
class Restored:
    backup: Backup
    # Where the replaced store was put, if there was one.
    saved: Path | None
    # True when that file is too damaged to serve as a backup.
    was_damaged: bool


class Backups:
    def __init__(self, settings: Settings) -> None:
        if settings.db == THROWAWAY_STORE:
            raise MemtuiError("A throwaway store has no backups. Name a file with --db.")
        self.store_path = files.path_of(settings.db)

    def listed(self) -> list[Backup]:
        """The backups that can be restored, the oldest first."""
        return restorable(self.store_path)

    def last_failure(self) -> str | None:
        """Why the last daily backup failed, if it did."""
        return daily_backups.failure(self.store_path)

    async def restore(self, name: str) -> Restored:
        """Put the named backup in the store's place, and keep the store that it replaces."""
        backup = recovery.find(self.store_path, name)
        saved = await recovery.restore(self.store_path, backup.path)
        return Restored(backup, saved, saved is not None and all(one.path != saved for one in self.listed()))

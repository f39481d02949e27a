"""The copies beside a store: naming, listing and making them."""

import glob
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from memtui.errors import StoreError
from memtui.store import files
from memtui.store.connection import Connection

# A "kept" one is never deleted. A "damaged" one is what a restore found in the store's place.
BackupKind = Literal["kept", "daily", "damaged"]

_PREFIXES: dict[BackupKind, str] = {"kept": "backup-", "daily": "backup-daily-", "damaged": "backup-damaged-"}
_STAMP = "%Y%m%d-%H%M%S-%f"
_PATIENCE_SECONDS = 300


class Backup(NamedTuple):
    time: datetime
    path: Path
    kind: BackupKind


class BackupBusyError(StoreError):
    """Another program is making or restoring a backup."""


def copies_of(store: Path) -> list[Backup]:
    """List the store's copies, the oldest first, with the damaged ones."""
    found = []
    for path in store.parent.glob(f"{glob.escape(store.name)}.backup-*"):
        for kind, prefix in _PREFIXES.items():
            named = re.fullmatch(rf"{re.escape(store.name)}\.{prefix}(\d{{8}}-\d{{6}}-\d{{6}})", path.name)
            with suppress(ValueError, FileNotFoundError):
                if named and path.stat().st_size:
                    found.append(Backup(datetime.strptime(named[1], _STAMP), path, kind))
    return sorted(found)


def restorable(store: Path) -> list[Backup]:
    """List the backups that can be restored, the oldest first."""
    return [backup for backup in copies_of(store) if backup.kind != "damaged"]


def is_backup_name(path: Path) -> bool:
    return f".{_PREFIXES['kept']}" in path.name


def new_path(store: Path, kind: BackupKind) -> Path:
    return Path(f"{store}.{_PREFIXES[kind]}{datetime.now().strftime(_STAMP)}")


@asynccontextmanager
async def turn(store: Path, patience: float = _PATIENCE_SECONDS) -> AsyncIterator[None]:
    """Hold the lock on a store's backups.

    One program at a time makes or restores a backup. What a killed one left half-written is removed.
    """
    # Imported here, because most starts need no lock.
    from filelock import AsyncFileLock, Timeout

    lock = AsyncFileLock(_lock_file(store), mode=0o600, run_in_executor=False)
    try:
        await lock.acquire(timeout=patience)
    except Timeout:
        raise BackupBusyError(f"Another program is backing up {store}. Try again when it is done.") from None
    try:
        _remove_draft(store)
        yield
    finally:
        await lock.release()


async def settle(store: Path) -> None:
    """Wait until every copy of the store is either listed or gone."""
    if _lock_file(store).exists() or _draft_file(store).exists():
        async with turn(store):
            pass


@asynccontextmanager
async def drafted(store: Path, target: Path) -> AsyncIterator[Path]:
    """An empty, private file that becomes `target` if the block succeeds. Call it within a `turn`."""
    draft = _draft_file(store)
    try:
        files.create_privately(draft)
        yield draft
        files.put_in_place(draft, target)
    finally:
        _remove_draft(store)


async def make(db: Connection, store: Path, kind: BackupKind) -> Path:
    """Copy what the store holds, without what was deleted from it. Call it within a `turn`."""
    target = new_path(store, kind)
    async with drafted(store, target) as draft:
        await db.run("VACUUM INTO ?", str(draft))
    return target


def _lock_file(store: Path) -> Path:
    return Path(f"{store}.lock")


def _draft_file(store: Path) -> Path:
    return Path(f"{store}.unfinished-backup")


def _remove_draft(store: Path) -> None:
    files.remove_side_files(_draft_file(store))
    _draft_file(store).unlink(missing_ok=True)

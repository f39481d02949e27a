"""The daily backup. A process of its own makes it, so that no start, command or quit waits for it.

That process is `python -m memtui.store.maintenance.daily_backups STORE`.
"""

import asyncio
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from pathlib import Path

from memtui.errors import StoreError
from memtui.store import files
from memtui.store.connecting import connected
from memtui.store.connection import LOCK_PATIENCE_SECONDS
from memtui.store.faults import explained
from memtui.store.maintenance import backups

KEPT = 7
_FIRST_LOOK_SECONDS, _LOOK_SECONDS = 5, 600
_RETRY_SECONDS = 3600


@contextmanager
def watched(store: Path) -> Iterator[None]:
    """Start a backup if one is due: soon after the block starts, now and then, and when it ends."""
    loop = asyncio.get_running_loop()
    timer: asyncio.TimerHandle
    in_use_since = min(date.today(), date.fromtimestamp(files.changed_at(store)))

    def look() -> None:
        # A store on its first day has nothing of an earlier day to go back to.
        with suppress(OSError):
            if (in_use_since < date.today() or backups.restorable(store)) and _is_due(store):
                _start(store)

    def keep_looking() -> None:
        nonlocal timer
        timer = loop.call_later(_LOOK_SECONDS, keep_looking)
        look()

    timer = loop.call_later(_FIRST_LOOK_SECONDS, keep_looking)
    try:
        yield
    finally:
        timer.cancel()
        look()


def failure(store: Path) -> str:
    """Why the last daily backup failed, or nothing if it did not."""
    with suppress(OSError):
        return _failure_file(store).read_text(encoding="utf-8", errors="replace")
    return ""


def _is_due(store: Path) -> bool:
    """True if there is no backup of today, and the store has changed since the last."""
    with suppress(FileNotFoundError):
        if 0 <= time.time() - _failure_file(store).stat().st_mtime < _RETRY_SECONDS:
            return False
    now = datetime.now()
    # One from the future was made under a wrong clock, and must not hold the others off.
    times = [backup.time for backup in backups.restorable(store) if backup.time.date() <= now.date()]
    return not times or (times[-1].date() < now.date() and times[-1].timestamp() < files.changed_at(store))


def _start(store: Path) -> None:
    if files.is_writable(store) and files.is_writable(store.parent):
        # With no terminal and no pipe of ours, it outlasts a hang-up, and no caller waits for its output.
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "memtui.store.maintenance.daily_backups", store],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        threading.Thread(target=child.wait, daemon=True).start()


async def back_up_if_due(store: Path) -> None:
    """Make the daily backup, if it is due.

    Old daily backups go only after a new one is whole. A failure is noted for `failure`.
    """
    try:
        with explained(str(store)):
            async with backups.turn(store, patience=0):
                if _is_due(store):
                    _require_room(store)
                    async with connected(str(store), LOCK_PATIENCE_SECONDS) as db:
                        newest = await backups.make(db, store, "daily")
                    _prune(store, newest)
                    _failure_file(store).unlink(missing_ok=True)
    except backups.BackupBusyError:
        return
    except StoreError as error:
        _failure_file(store).write_text(str(error), encoding="utf-8", errors="replace")


def _require_room(store: Path) -> None:
    # A backup must not fill the disk, and so stop the store itself from being written.
    if shutil.disk_usage(store.parent).free < 2 * store.stat().st_size:
        raise StoreError(f"The disk has too little room for a copy of {store}. Free some space.")


def _prune(store: Path, newest: Path) -> None:
    older = [one.path for one in backups.copies_of(store) if one.kind == "daily" and one.path != newest]
    for path in older[: -(KEPT - 1)]:
        files.remove_side_files(path)
        path.unlink(missing_ok=True)


def _failure_file(store: Path) -> Path:
    return Path(f"{store}.daily-backup-failed")


if __name__ == "__main__":
    os.nice(10)
    asyncio.run(back_up_if_due(Path(sys.argv[1])))

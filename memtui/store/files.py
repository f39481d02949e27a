"""A store's file, and those that SQLite keeps beside it."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from memtui.errors import StoreError


def path_of(location: str) -> Path:
    return Path(location).expanduser().absolute()


def side_file(path: Path, kind: str) -> Path:
    """The "wal", "shm" or "journal" of a database. SQLite puts it beside the target of a link."""
    return Path(f"{path.resolve()}-{kind}")


def create_privately(path: Path) -> None:
    """Make an empty file that only the user can read, unless there is a file already."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.is_dir():
        raise StoreError(f"{path} is a folder. Name a file for the store.")
    # SQLite gives its side files the mode of this one.
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    elif path.is_file() and path.stat().st_size == 0:
        path.chmod(0o600)


def is_writable(path: Path) -> bool:
    # Not by opening it: closing any descriptor of a file drops the locks that SQLite holds on it.
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def unblock_side_files(path: Path) -> None:
    """Make the store's side files writable again.

    Side files that were made while the store was read-only are read-only too, and would keep it so.
    """
    for side in (side_file(path, "wal"), side_file(path, "shm")):
        with suppress(OSError):
            if is_writable(path) and not side.stat().st_mode & stat.S_IWUSR:
                side.chmod(stat.S_IMODE(path.stat().st_mode))


def remove_side_files(path: Path) -> None:
    for kind in ("wal", "shm", "journal"):
        side_file(path, kind).unlink(missing_ok=True)


def changed_at(path: Path) -> float:
    """When the store was last written. Opening it makes an empty log, which is no change."""
    times = [path.stat().st_mtime]
    with suppress(FileNotFoundError):
        if (log := side_file(path, "wal").stat()).st_size:
            times.append(log.st_mtime)
    return max(times)


def put_in_place(draft: Path, target: Path) -> None:
    """Rename a file once it is on the disk, so that a power cut leaves no part of it under the new name."""
    _flush(draft)
    draft.replace(target)
    # Some file systems cannot flush a folder.
    with suppress(OSError):
        _flush(target.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            import fcntl

            # There, fsync leaves the data in the drive's cache. Not every file system can do more.
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)

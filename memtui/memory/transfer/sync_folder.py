"""The files of a sync folder, and which of them is this store's own."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from memtui.errors import MemtuiError

# After the name may come what Dropbox or Syncthing adds to a conflict copy.
_SYNC_FILE = re.compile(r"memtui-[0-9a-f]{16}.*\.jsonl")


@dataclass(frozen=True, slots=True)
class SyncFolder:
    own: Path
    # Conflict copies of the store's own file.
    copies: list[Path]
    others: list[Path]


@contextmanager
def opened(folder: Path, store_name: str) -> Iterator[SyncFolder]:
    """Open the folder, under a lock so that one sync of a store runs at a time."""
    state = platformdirs.user_state_path("memtui", appauthor=False)
    try:
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
        name = _own_name(state / "machine", store_name)
        lock = FileLock(state / f"{name}.lock").acquire(blocking=False)
    except Timeout:
        raise MemtuiError("This store is being synced already. Try again when that is done.") from None
    except OSError as error:
        raise MemtuiError(f"Cannot keep this machine's name in {state}: {error.strerror}.") from error
    with lock:
        yield _listed(Path(os.path.realpath(folder)), name)


def _listed(folder: Path, name: str) -> SyncFolder:
    try:
        # Its parent is not made, because that may be a drive which is not mounted.
        with suppress(FileExistsError):
            folder.mkdir(mode=0o700)
        files = sorted(path for path in folder.iterdir() if _SYNC_FILE.fullmatch(path.name))
    except OSError as error:
        raise MemtuiError(f"Cannot use the folder {folder}: {error.strerror}.") from error
    own = folder / f"{name}.jsonl"
    # A sync that was killed leaves a draft, with text that no purge would reach.
    for draft in folder.glob(f".memtui-*/{own.name}"):
        shutil.rmtree(draft.parent, ignore_errors=True)
    return SyncFolder(
        own,
        [path for path in files if path.name.startswith(name) and path != own],
        [path for path in files if not path.name.startswith(name)],
    )


def _own_name(machine: Path, store_name: str) -> str:
    """The name of this store's file in a sync folder, made from an id of the machine.

    It is kept outside the store, which may be copied. A copy of the whole home has another inode.
    """
    if not machine.exists():
        draft = machine.with_name(f"machine-{os.getpid()}")
        draft.write_text(os.urandom(16).hex())
        draft.replace(machine)
    parts = (
        machine.read_bytes(),
        str(machine.stat().st_ino).encode(),
        os.fsencode(os.path.realpath(store_name)),
    )
    return f"memtui-{hashlib.sha256(b' '.join(parts)).hexdigest()[:16]}"

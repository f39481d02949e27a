"""Folders of model files that memtui makes: each is whole, or is made again."""

import json
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path

from huggingface_hub.constants import HF_ASSETS_CACHE

KEPT_MODELS = Path(HF_ASSETS_CACHE, "memtui")
CHECKSUMS = "checksums.json"


def is_whole(folder: Path) -> bool:
    """Whether the folder's files are complete and match their checksums.

    A runtime would load damaged weights, and give wrong answers with them.
    """
    try:
        return bool(json.loads((folder / CHECKSUMS).read_bytes()) == _checksums(folder))
    except (OSError, ValueError):
        return False


def make_whole(folder: Path, fill: Callable[[Path], None]) -> None:
    """Have `fill` write a new folder, which takes this one's place once it is complete."""
    # Imported here, because it would slow every start.
    from filelock import FileLock

    partial = folder.with_name(f"{folder.name}.partial")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        # Another process may have made it while this one waited.
        if not is_whole(folder):
            shutil.rmtree(partial, ignore_errors=True)
            fill(partial)
            (partial / CHECKSUMS).write_text(json.dumps(_checksums(partial)))
            shutil.rmtree(folder, ignore_errors=True)
            partial.rename(folder)


def _checksums(folder: Path) -> dict[str, int]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != CHECKSUMS)
    return {path.relative_to(folder).as_posix(): _checksum(path) for path in files}


def _checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            value = zlib.crc32(block, value)
    return value

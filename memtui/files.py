"""Writing a file that only its owner can read, and that appears only when it is whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


def privately(path: str, flags: int) -> int:
    """An opener for `open`."""
    return os.open(path, flags, 0o600)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Write a file that replaces the path once it is complete.

    Bytes that were read with "surrogateescape" are written back as they were.
    """
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".memtui-") as folder:
        draft = Path(folder, path.name)
        with open(
            draft, "w", encoding="utf-8", errors="surrogateescape", newline="", opener=privately
        ) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)

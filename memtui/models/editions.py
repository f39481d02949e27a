"""Telling apart the models that one folder has held."""

import zlib
from contextlib import suppress
from pathlib import Path


def edition_of(model: str) -> str:
    """A stamp of a folder's weights, to add to its name. Empty for a name on the hub."""
    with suppress(OSError, RuntimeError):
        weights = sorted(
            p for p in Path(model).expanduser().iterdir() if p.suffix in (".safetensors", ".bin")
        )
        stamps = [(path.stat().st_size, int(path.stat().st_mtime)) for path in weights]
        return f" ({zlib.crc32(repr(stamps).encode()):08x})"
    return ""

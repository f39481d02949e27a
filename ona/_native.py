"""Finds the compiled form of the hot modules.

A build lives in a folder that is named after the sources it came from. After an edit no folder has the right
name, so the source runs, and a stale build cannot hide it.
"""

import os
import sys
from hashlib import blake2b
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

PACKAGE = Path(__file__).parent
BUILDS = PACKAGE / "_builds"
# These import no other module of the package, so nothing else has a part in a build.
HOT_MODULES = (
    *("terms", "truth", "variables", "narsese", "beliefs", "budget"),
    *("rules", "rule_table", "readings", "quantities", "keys", "ranking", "tables", "pages"),
    *("strategy", "search", "weighing", "forward", "answering"),
    *("trace", "links", "generalizing", "learning", "predicting", "memory", "present", "planning"),
)


def build_folder() -> Path:
    digest = blake2b(EXTENSION_SUFFIXES[0].encode(), digest_size=10)
    for name in HOT_MODULES:
        digest.update((PACKAGE / f"{name}.py").read_bytes() + b"\0")
    return BUILDS / digest.hexdigest()


def search_path() -> list[str]:
    """Where to look for the package's modules before its own folder."""
    if os.environ.get("ONA_INTERPRETED") or not BUILDS.is_dir():
        return []
    folder = build_folder()
    return [str(folder)] if folder.is_dir() else []


def is_compiled() -> bool:
    """Whether the engine runs as machine code."""
    return not str(sys.modules["ona.terms"].__file__).endswith(".py")

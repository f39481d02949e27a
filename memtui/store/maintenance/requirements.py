"""What the store needs of the SQLite that Python was built with."""

import sqlite3
from contextlib import closing
from functools import cache

from memtui.errors import StoreError

# RETURNING needs 3.35. Before 3.37, group_concat ends a blob at a zero byte, and so cuts the vectors short.
MIN_SQLITE = (3, 37, 0)
_PROBES = {
    "FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (text)",
    "the JSON functions": "SELECT value FROM json_each('[]')",
}
_REMEDY = "Install memtui with another Python, such as one from python.org, uv or conda-forge."


@cache
def require_sqlite() -> None:
    """Raise StoreError if SQLite is too old, or was built without a part that the store uses."""
    if sqlite3.sqlite_version_info < MIN_SQLITE:
        needed = ".".join(map(str, MIN_SQLITE))
        raise StoreError(
            f"memtui needs SQLite {needed} or later, and this Python has {sqlite3.sqlite_version}. {_REMEDY}"
        )
    with closing(sqlite3.connect(":memory:")) as db:
        for part, probe in _PROBES.items():
            try:
                db.execute(probe)
            except sqlite3.OperationalError as error:
                raise StoreError(
                    f"memtui needs SQLite with {part}, and this Python's was built without. {_REMEDY}"
                ) from error

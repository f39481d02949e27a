"""SQLite's errors and the system's, as messages that name the cause and the remedy."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from memtui.errors import StoreError

_NEEDS_WRITING = (
    "memtui must be able to write to the file and its folder. Allow that, or name another with --db."
)
_ADVICE = {
    sqlite3.SQLITE_FULL: "Free some space. All that was confirmed is safe.",
    sqlite3.SQLITE_IOERR: "The disk may be full. All that was confirmed is safe.",
    sqlite3.SQLITE_READONLY: _NEEDS_WRITING,
    sqlite3.SQLITE_CANTOPEN: _NEEDS_WRITING,
    sqlite3.SQLITE_CORRUPT: (
        "It is damaged. Copy it, and try `memtui reindex`. Failing that, go back to one of `memtui backups`, "
        "or restore an export into a new store."
    ),
    sqlite3.SQLITE_NOTADB: (
        "It was left alone. Name another file with --db, or if it was your store, see `memtui backups`."
    ),
    sqlite3.SQLITE_BUSY: "Another program has been writing to it for a minute. Try again when that is done.",
}


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn a fault of the file or the disk into a StoreError. A fault in our own SQL stays as it is."""
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except (sqlite3.DatabaseError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"Cannot use the store {name}: {cause}. {_advice(error)}".strip()) from error


def code_of(error: sqlite3.DatabaseError) -> int:
    """SQLite's primary result code, or 0 for an error that Python raised."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _advice(error: sqlite3.DatabaseError | OSError) -> str:
    if isinstance(error, OSError):
        return _ADVICE[sqlite3.SQLITE_FULL if error.errno == errno.ENOSPC else sqlite3.SQLITE_READONLY]
    return _ADVICE.get(code_of(error), "")

"""What a format of JSON records provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from memtui.sessions.found import ImportItem

Record = dict[str, Any]


class Malformed(Exception):
    """Says why a record cannot be used."""


class FormatReader(ABC):
    """Reads one file. A Skipped that it gives needs no place."""

    # Of the file being read.
    name = ""

    @abstractmethod
    def recognises(self, record: Record) -> bool: ...

    @abstractmethod
    def read(self, record: Record) -> Iterable[ImportItem]: ...

    def continues_with(self, record: Record) -> bool:
        """Whether a record that follows one of this format is one too, though it may not show it."""
        return False

    def end_list(self) -> Iterable[ImportItem]:
        """What was gathered, if a JSON array bounds a conversation."""
        return ()

    def finish(self) -> Iterable[ImportItem]:
        """What was gathered from several records."""
        return ()

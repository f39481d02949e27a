"""What a format of JSON records provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

from memtui.sessions.found import ImportItem

Record = dict[str, Any]


class FileFacts(NamedTuple):
    """What is known of a file apart from its content."""

    # Its name without the folder and a usual extension, and when it was last written. A paste has neither.
    name: str = ""
    modified: float | None = None
    # What an index beside it calls its conversation.
    title: str = ""


class Malformed(Exception):
    """Says why a record cannot be used."""


class FormatReader(ABC):
    """Reads one file. A Skipped that it gives needs no place."""

    # Of the file being read.
    name = ""
    file = FileFacts()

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

"""What reading an input yields."""

from dataclasses import dataclass

from memtui.errors import MemtuiError
from memtui.store.sessions.importing import Conversation
from memtui.store.sessions.suggestions import SavedMemory

NO_MESSAGE = "it has no visible message"


@dataclass(frozen=True, slots=True)
class Skipped:
    place: str
    reason: str
    # The whole file is something other than a conversation, as opposed to a damaged one.
    is_foreign: bool = False
    # Such a file beside an export is to be expected, and is not counted.
    is_expected: bool = False


@dataclass(frozen=True, slots=True)
class ImportNote:
    """A warning that costs no record."""

    text: str


@dataclass(frozen=True, slots=True)
class ImportProgress:
    """How much of the input has been read, from 0 to 1. It is also a chance to stop."""

    share: float


@dataclass(frozen=True, slots=True)
class Unwanted:
    """What an earlier release took for a conversation, and a store should not hold."""

    conversation: Conversation


ImportItem = Conversation | Unwanted | SavedMemory | Skipped | ImportNote | ImportProgress


class ForeignFile(MemtuiError):
    """The file is something other than a conversation."""

"""What the panes tell the desk."""

from dataclasses import dataclass

from textual.message import Message

from memtui.store.memories import Origin


@dataclass(frozen=True, slots=True)
class Passage:
    """Text on its way to becoming a memory."""

    text: str = ""
    origin: Origin = "typed"
    source: str = "typed"
    message_id: int | None = None
    is_by_user: bool = True
    is_edited: bool = False


@dataclass
class PassagePicked(Message):
    passage: Passage


@dataclass
class SourceWanted(Message):
    session_id: int
    position: int


class CaptureClosed(Message):
    """The form was saved or left."""


class StoreChanged(Message):
    """Sessions, memories or beliefs are no longer what the panes show."""

"""What the panes tell the desk."""

from dataclasses import dataclass

from textual.message import Message

from memtui.datatypes.memories import Draft


@dataclass
class DraftPicked(Message):
    """It is to be opened in the form, beside its session."""

    draft: Draft


@dataclass
class TextPasted(Message):
    """It is to be taken as the clipboard would be."""

    text: str


@dataclass
class SourceWanted(Message):
    """The message is to be opened in Sessions, at this character."""

    message_id: int
    offset: int


@dataclass
class News(Message):
    text: str


class CaptureClosed(Message):
    """The form was saved or left."""


class DraftsChanged(Message):
    pass


class StoreChanged(Message):
    """Sessions, memories or beliefs are no longer what the panes show."""

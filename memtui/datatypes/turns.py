"""The chat's history: each turn, and the lines of its reply."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from memtui.datatypes.memories import MessageSpan

Style = Literal["plain", "good", "warning", "muted", "error"]


class Line(NamedTuple):
    """A line of a reply. With a `memory`, it is shown after that memory's number."""

    style: Style
    text: str
    memory: int | None = None
    # Follows the text, less prominently.
    aside: str = ""
    # The part of a message that the line quotes.
    passage: MessageSpan | None = None
    # The same in Narsese, which is shown only on request.
    narsese: str = ""


@dataclass(frozen=True, slots=True)
class Turn:
    id: int
    said: str
    reply: list[Line]

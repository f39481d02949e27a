"""Asks what to do with a draft that repeats or contradicts what is in memory."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from memtui.memory import describe
from memtui.memory.clashes import Clash, Resolution
from memtui.text import one_line
from memtui.tui.display import MUTED, lines, plain, styled

# What each key does to a contradiction, and to a duplicate.
_CHOICES = (
    ("a", "Add evidence", "weigh the two; a later change wins", "it counts again, and confidence grows"),
    ("r", "Replace", "this holds, and the old one is past", "forget the old one if it says no more"),
    ("b", "Keep both", "neither replaces the other", "keep the text, but do not count it twice"),
)


class Resolve(ModalScreen[Resolution]):
    """Dismissed with None to go back to the form."""

    BINDINGS = [
        Binding("a,enter", "dismiss('evidence')"),
        Binding("r", "dismiss('replace')"),
        Binding("b", "dismiss('both')"),
        Binding("escape", "dismiss"),
    ]

    def __init__(self, text: str, clashes: Sequence[Clash]) -> None:
        super().__init__()
        self._text = text
        self._clashes = clashes

    def compose(self) -> ComposeResult:
        is_duplicate = all(clash.is_duplicate for clash in self._clashes)
        told = [plain((one_line(self._text, 140), "bold")), *map(styled, describe.clashing(self._clashes))]
        keys = (
            plain((key, "bold $text-accent"), f"  {name:<14}", (repeated if is_duplicate else opposed, MUTED))
            for key, name, opposed, repeated in _CHOICES
        )
        with Vertical(classes="dialog") as box:
            box.border_title = "Memory has this already" if is_duplicate else "Memory says otherwise"
            box.border_subtitle = "esc back to the form"
            yield VerticalScroll(Static(lines(*told)))
            yield Static(lines(*keys))

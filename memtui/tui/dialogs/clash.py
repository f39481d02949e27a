"""Asks what to do with a draft that repeats or contradicts what is in memory."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from memtui.chat import reply_text
from memtui.memory.service import Clash, Resolution
from memtui.text import date, one_line
from memtui.tui.display import MUTED, lines, plain, styled

_KEYS = {"a": "Add evidence", "r": "Replace", "b": "Keep both"}
# For each relation, the title and what the three keys do.
_MEANINGS = {
    "contradicts": (
        "Memory says otherwise",
        (
            "weigh the two; a later change wins",
            "this holds, and the other is past",
            "neither replaces the other",
        ),
    ),
    "predates": (
        "Memory has something later",
        ("keep this as the past; the later one holds", "this holds, though it is older", "both hold"),
    ),
    "repeats": (
        "Memory has this already",
        (
            "a repeat counts again",
            "a memory that only repeats this is forgotten",
            "a repeat does not count again",
        ),
    ),
}


class ClashDialog(ModalScreen[Resolution]):
    """Asks how to keep a draft that clashes. Dismissed with None to go back to the form."""

    BINDINGS = [
        Binding("a,enter", "dismiss('evidence')"),
        Binding("r", "dismiss('replace')"),
        Binding("b", "dismiss('both')"),
        Binding("escape", "dismiss"),
    ]

    def __init__(self, text: str, said_at: float, clashes: Sequence[Clash]) -> None:
        super().__init__()
        self._text = text
        self._said_at = said_at
        self._clashes = clashes

    def compose(self) -> ComposeResult:
        meanings = [_MEANINGS[relation] for relation in dict.fromkeys(one.relation for one in self._clashes)]
        heading = plain((one_line(self._text, 140), "bold"), (f"  ({date(self._said_at)})", MUTED))
        told = [heading, *map(styled, reply_text.clashing(self._clashes))]
        keys = (
            plain(
                (" " if row else key, "bold $text-accent"),
                f"  {'' if row else name:<14}",
                (does[place], MUTED),
            )
            for place, (key, name) in enumerate(_KEYS.items())
            for row, (_, does) in enumerate(meanings)
        )
        with Vertical(classes="dialog") as box:
            box.border_title = meanings[0][0]
            box.border_subtitle = "esc back to the form"
            yield VerticalScroll(Static(lines(*told)))
            yield Static(lines(*keys))

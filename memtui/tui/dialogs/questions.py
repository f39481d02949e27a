"""Small questions for the user."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from memtui.tui.display import plain


class Confirm(ModalScreen[bool]):
    BINDINGS = [Binding("y", "dismiss(True)"), Binding("n,escape", "dismiss(False)")]

    def __init__(self, question: str, detail: str) -> None:
        super().__init__()
        self._box = Static(plain(detail), classes="dialog")
        self._box.border_title, self._box.border_subtitle = plain(question), "y yes · n no"

    def compose(self) -> ComposeResult:
        yield self._box


class Choose(ModalScreen[int]):
    """Dismissed with the index of the choice, or with None."""

    BINDINGS = [Binding("escape", "dismiss")]

    def __init__(self, title: str, choices: Sequence[Content], start: int = 0) -> None:
        super().__init__()
        self._box = OptionList(*choices, classes="dialog", markup=False)
        self._box.highlighted = start
        self._box.border_title, self._box.border_subtitle = plain(title), "enter choose · esc close"

    def compose(self) -> ComposeResult:
        yield self._box

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)

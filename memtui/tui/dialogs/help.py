"""The help screen. Its keys come from the bindings, so it cannot fall out of date."""

from collections.abc import Iterable, Iterator

from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.dom import DOMNode
from textual.keys import format_key
from textual.screen import ModalScreen
from textual.widgets import Static

from memtui.chat.commands import usage
from memtui.settings import settings_file
from memtui.text import clean
from memtui.tui.catalogue import PANES, documented, pane_class
from memtui.tui.display import plain
from memtui.workspace import Workspace

_INTRODUCTION = (
    "Import conversations in Sessions, keep what matters in Capture, and question it in Beliefs. "
    "Tab moves between boxes. Plain keys such as 1 and ? work outside text fields."
)
_TRUTH = {
    "f": "The frequency is the share of the evidence in favour: 1 is yes and 0 is no.",
    "c": "The confidence grows with the amount of evidence: one statement gives 0.90.",
}

_Row = tuple[str, Text]


class Help(ModalScreen[None]):
    BINDINGS = [Binding("escape,q,ctrl+g,question_mark", "dismiss", "Close")]

    def __init__(self, main_screen: type[DOMNode], workspace: Workspace) -> None:
        super().__init__()
        self._main_screen = main_screen
        self._workspace = workspace

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Help", "↑↓ scroll · esc close"
            yield Static(plain(_INTRODUCTION))
            palette = ("ctrl+p", Text("Find any action in the command palette"))
            yield from _section(
                "Everywhere", [*self._keys(self._main_screen), palette, *self._keys(type(self.app))]
            )
            for name in PANES:
                yield from _section(name.title(), self._keys(pane_class(name)))
            yield from _section("Commands in the chat", [(form, Text(does)) for form, does in usage()])
            yield from _section("Truth values", [(name, Text(meaning)) for name, meaning in _TRUTH.items()])
            yield from _section("This set-up", self._set_up())

    def _keys(self, owner: type[DOMNode]) -> Iterator[_Row]:
        """A row of help for each of the owner's keys.

        Each ends with the action's name, by which the settings can give it other keys.
        """
        for binding in documented(owner):
            keys = self._workspace.settings.keys.get(binding.id or "", binding.key).split(",")
            shown = ", ".join(key if key == "enter" else format_key(key) for key in keys)
            yield shown, Text.assemble(binding.tooltip, (f"  {binding.id}", "dim italic"))

    def _set_up(self) -> list[_Row]:
        workspace = self._workspace
        in_use = {
            "Model": workspace.chat_model.label,
            "Embedder": workspace.embedder.name,
            "Store": workspace.store_name,
            "Settings": str(settings_file()),
        }
        return [(name, Text(clean(value))) for name, value in in_use.items()]


def _section(heading: str, rows: Iterable[_Row]) -> ComposeResult:
    table = Table.grid(
        Column(style="bold", min_width=11, max_width=20, overflow="fold"),
        Column(overflow="fold"),
        padding=(0, 1),
    )
    for name, meaning in rows:
        table.add_row(Text(name), meaning)
    yield Static(plain((f"\n{heading}", "bold $text-accent")))
    yield Static(table)

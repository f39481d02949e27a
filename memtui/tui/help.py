"""The help screen. Its keys come from the bindings, so it cannot fall out of date."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.dom import DOMNode
from textual.keys import format_key
from textual.screen import ModalScreen
from textual.widgets import Static

from memtui.memory.commands import usage
from memtui.settings import settings_file
from memtui.tui.display import MUTED, lines, plain
from memtui.tui.panes.catalogue import PANES, documented, pane_class
from memtui.workspace import Workspace

_INTRODUCTION = (
    "Import conversations in Sessions, keep what matters in Capture, and question it in Beliefs. "
    "Tab moves between boxes. Plain keys such as 1 and ? work outside text fields."
)
_TRUTH = (
    "f, the frequency, is the share of the evidence in favour: 1 is yes and 0 is no. "
    "c, the confidence, grows with the amount of evidence: one statement gives 0.90."
)


class Help(ModalScreen[None]):
    BINDINGS = [Binding("escape,q,ctrl+g,question_mark", "dismiss", "Close")]

    def __init__(self, desk: type[DOMNode], workspace: Workspace) -> None:
        super().__init__()
        self._desk = desk
        self._workspace = workspace

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Help", "↑↓ scroll · esc close"
            yield Static(lines(*self._lines()))

    def _lines(self) -> Iterator[Content]:
        yield plain(_INTRODUCTION)
        yield _heading("Everywhere")
        yield from self._keys(self._desk)
        yield _row("ctrl+p", "Find any action in the command palette")
        yield from self._keys(type(self.app))
        for name in PANES:
            yield _heading(name.title())
            yield from self._keys(pane_class(name))
        yield _heading("Commands in the chat")
        yield from (plain((form, "bold"), "  ", (summary, MUTED)) for form, summary in usage())
        yield _heading("Truth values")
        yield plain(_TRUTH)
        yield _heading("This set-up")
        yield _row("Model", self._workspace.chat_model.label)
        yield _row("Embedder", self._workspace.embedder.name)
        yield _row("Store", self._workspace.store.name)
        yield _row("Settings", str(settings_file()))

    def _keys(self, owner: type[DOMNode]) -> Iterator[Content]:
        """Each ends with the action's name, by which the settings can give it other keys."""
        for binding in documented(owner):
            keys = self._workspace.settings.keys.get(binding.id or "", binding.key).split(",")
            shown = ", ".join(key if key == "enter" else format_key(key) for key in keys)
            yield _row(shown, binding.tooltip) + plain((f"  {binding.id}", "dim italic"))


def _heading(text: str) -> Content:
    return plain((f"\n{text}", "bold $text-accent"))


def _row(name: str, meaning: str) -> Content:
    return plain((f"{name:<11} ", "bold"), (meaning, MUTED))

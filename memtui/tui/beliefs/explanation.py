"""The box under the table: why a thing is believed, or its truth over time."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from memtui.chat import reply_text
from memtui.datatypes.memories import StoredMemory
from memtui.datatypes.turns import Line
from memtui.datatypes.views import Explanation
from memtui.tui.beliefs.plot import plot
from memtui.tui.display import MUTED, fitted, lines, plain

_MAX_LINES = 300


class ExplanationView(VerticalScroll):
    def __init__(self) -> None:
        super().__init__(id="why", classes="box")
        self._text = Static()
        self._explanations: Sequence[Explanation] = ()
        self._is_plotting = False
        self._belief_id: int | None = None

    def compose(self) -> ComposeResult:
        self._label()
        yield self._text

    def on_resize(self) -> None:
        if self._explanations:
            self.explain(self._explanations, self._belief_id)

    def toggle_plot(self) -> None:
        self._is_plotting = not self._is_plotting
        self._label()
        self.on_resize()

    def explain(self, explanations: Sequence[Explanation], belief_id: int | None = None) -> None:
        self._explanations, self._belief_id = explanations, belief_id
        width = self.size.width - 1
        if self._is_plotting:
            self._update(plot(explanations[0].history, width, self.size.height))
            return
        steps = [step for one in explanations for step in reply_text.why_tree(one.derivation, one.memories)]
        self._update(lines(*(_hung(tree, line, width) for tree, line in steps[:_MAX_LINES])))

    def quote(self, memories: Sequence[StoredMemory]) -> None:
        self._explanations = ()
        quotes = [Line("plain", f"“{one.text[:400]}”", one.id, reply_text.source(one)) for one in memories]
        self._update(lines(*(fitted(quote, self.size.width - 1) for quote in quotes)))

    def say(self, text: str) -> None:
        self._explanations = ()
        self._update(plain((text, MUTED)))

    def _update(self, content: Content) -> None:
        self._label()
        self._text.update(content)
        self.scroll_home(animate=False)

    def _label(self) -> None:
        title = "Truth over time" if self._is_plotting and self._explanations else "Why"
        self.border_title = (
            f"{title} · belief {self._belief_id}" if self._explanations and self._belief_id else title
        )
        self.border_subtitle = f"enter source · t {'why' if self._is_plotting else 'plot'}"


def _hung(tree: str, line: Line, width: int) -> Content:
    """Wrap a line of the tree, so that the tree's branches run on beside it."""
    trunk = tree.replace("├", "│").replace("└", " ")
    room = max(width - len(tree), 12)
    first, *rest = fitted(line, room).wrap(room)
    return lines(plain((tree, MUTED)) + first, *(plain((trunk, MUTED)) + one for one in rest))

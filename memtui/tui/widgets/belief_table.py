"""The live table of beliefs, over the derivation of the one under the cursor."""

from collections.abc import Sequence

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static
from textual.worker import Worker

from memtui.errors import MemtuiError
from memtui.memory import describe
from memtui.memory.mind import Mind
from memtui.store.beliefs import BeliefRow
from memtui.text import one_line
from memtui.tui.display import MUTED, lines, plain, report_failure
from memtui.tui.widgets.fields import Line
from memtui.tui.widgets.rows import Rows

_BAR_CELLS = 10
_WIDTH_WITH_BARS = 60


class BeliefTable(Vertical):
    def __init__(self, mind: Mind) -> None:
        super().__init__()
        self._mind = mind
        self.filter_line = Line("Filter", id="filter")
        self.rows = Rows(self._draw, id="belief-rows")
        self._heading = Static(id="heading")
        self._why = Static()
        self._in_narsese = False
        self._fresh: set[int] = set()
        self._latest_change: int | None = None
        self._wanted = ""

    def compose(self) -> ComposeResult:
        with Vertical(id="table", classes="box") as table:
            table.border_title = "Beliefs"
            yield from (self.filter_line, self._heading, self.rows)
        with VerticalScroll(id="why", classes="box") as why:
            why.border_title = "Why"
            yield self._why

    def point_at(self, narsese: str) -> None:
        """After the next reload, put the cursor on this belief."""
        self._wanted = narsese

    def toggle_narsese(self) -> None:
        self._in_narsese = not self._in_narsese
        self.rows.show(self.rows.items)

    def on_resize(self) -> None:
        self._heading.update("f    c    " + " " * (_BAR_CELLS + 1) * self._has_bars + "belief")
        self.rows.show(self.rows.items)

    def on_input_changed(self) -> None:
        self.filter_line.set_class(bool(self.filter_line.value), "-in-use")
        self.reload()

    def on_input_submitted(self, event: Line.Submitted) -> None:
        event.stop()
        self.screen.set_focus(self.rows)

    def on_rows_more_wanted(self) -> None:
        self.reload()

    def on_option_list_option_highlighted(self) -> None:
        self._explain()

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        report_failure(self, event)

    @work(group="load", exclusive=True, exit_on_error=False)
    async def reload(self) -> None:
        beliefs = await self._mind.beliefs(self.filter_line.value, self.rows.limit)
        self._note_changes(beliefs)
        # While the user is in the table the cursor is theirs; otherwise it follows the chat.
        followed = [row for row in beliefs if row.narsese == self._wanted] or beliefs
        self.rows.show(beliefs, followed[0].id if followed and not self.rows.has_focus else None)
        if not beliefs:
            empty = (
                "No belief matches." if self.filter_line.value else "Beliefs appear here as you state facts."
            )
            self._why.update(plain((empty, MUTED)))

    @work(group="why", exclusive=True, exit_on_error=False)
    async def _explain(self) -> None:
        if belief := self.rows.current:
            try:
                steps = describe.why_tree(await self._mind.why(belief.id))
            except MemtuiError:
                self.reload()
            else:
                self._why.update(
                    lines(*(plain((tree, MUTED), text, (detail, MUTED)) for tree, text, detail in steps))
                )

    def _note_changes(self, beliefs: Sequence[BeliefRow]) -> None:
        latest = max((row.change for row in beliefs), default=0)
        if self._latest_change is not None and latest > self._latest_change:
            self._fresh = {row.id for row in beliefs if row.change > self._latest_change}
        self._latest_change = max(latest, self._latest_change or 0)

    @property
    def _has_bars(self) -> bool:
        return self.size.width >= _WIDTH_WITH_BARS

    def _draw(self, belief: BeliefRow) -> Content:
        filled = round(belief.confidence * _BAR_CELLS)
        colour = "$success" if belief.frequency > 0.6 else "$error" if belief.frequency < 0.4 else "$warning"
        bar = [("━" * filled, colour), ("─" * (_BAR_CELLS - filled) + " ", MUTED)] if self._has_bars else []
        text = one_line(belief.narsese if self._in_narsese else belief.text)
        return plain(
            f"{belief.frequency:.2f} {belief.confidence:.2f} ",
            *bar,
            (text, "bold" if belief.id in self._fresh else ""),
            ("" if belief.basis == "stated" else f"  {belief.basis}", "dim italic"),
        )

"""Beliefs: the chat beside the live table."""

import asyncio
from collections.abc import Iterator

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from memtui.memory import describe
from memtui.memory.answers import Answer
from memtui.memory.chat import Kept, Reply, respond
from memtui.tui.display import MUTED, explain, lines, plain
from memtui.tui.messages import StoreChanged
from memtui.tui.panes.pane import SAVING, Pane
from memtui.tui.widgets.belief_table import BeliefTable
from memtui.tui.widgets.fields import Line, on_one_line
from memtui.tui.widgets.understanding import understanding

_MAX_ENTRIES = 200
_HINT = """\
State facts and ask questions, in simple English or Narsese:

  Cats like fish.
  Tom is a cat.
  Does Tom like fish?
  <tom --> ?what>?"""


class BeliefsPane(Pane):
    BINDINGS = [
        Binding(
            "escape",
            "switch",
            "Chat/table",
            id="beliefs.switch",
            tooltip="Move between the chat and the table",
        ),
        Binding("ctrl+f,slash", "filter", "Filter", id="beliefs.filter", tooltip="Filter the beliefs"),
        Binding(
            "ctrl+n", "narsese", "Narsese", id="beliefs.narsese", tooltip="Show beliefs in Narsese or English"
        ),
        Binding("pageup", "scroll_chat(-1)", show=False),
        Binding("pagedown", "scroll_chat(1)", show=False),
    ]

    def compose(self) -> ComposeResult:
        self._turn = asyncio.Lock()
        self._unanswered: list[str] = []
        self._entries = VerticalScroll(
            Static(plain((_HINT, MUTED)), id="hint"), id="chat", classes="box", can_focus=False
        )
        self._entries.border_title = "Chat"
        self._line = Line("A fact or a question", id="say")
        self._table = BeliefTable(self.workspace.mind)
        yield Vertical(self._entries, self._line, id="talk")
        yield self._table

    def enter(self) -> None:
        self.screen.set_focus(self._line)

    def reload(self) -> None:
        self._table.reload()

    def unsaved(self) -> list[str]:
        return self._unanswered

    def action_switch(self) -> None:
        self.screen.set_focus(self._table.rows if self._line.has_focus else self._line)

    def action_filter(self) -> None:
        self._table.filter_line.add_class("-in-use")
        self.screen.set_focus(self._table.filter_line)

    def action_narsese(self) -> None:
        self._table.toggle_narsese()

    def action_scroll_chat(self, pages: int) -> None:
        (self._entries.scroll_page_up if pages < 0 else self._entries.scroll_page_down)(animate=False)

    def on_input_submitted(self, event: Line.Submitted) -> None:
        if event.value.strip():
            self._unanswered.append(self._line.text)
            self._converse(self._line.text)
            self._line.clear()

    @work(group=SAVING, exit_on_error=False)
    async def _converse(self, line: str) -> None:
        async with self._turn:
            await self._add(plain(("› ", "$text-accent"), (line, "bold")), "said")
            try:
                with self.activity.job("Reasoning"):
                    async for reply in respond(self.workspace.mind, line):
                        await self._add(lines(*_draw(reply)))
                        cited = reply.beliefs if isinstance(reply, Answer) else []
                        self._table.point_at(cited[0].statement.text if cited else "")
                        self.post_message(StoreChanged())
            except Exception as error:
                await self._add(plain((explain(error), "$text-error")))
                if not self._line.value:
                    self._line.insert_text_at_cursor(on_one_line(line))
            self._unanswered.remove(line)

    async def _add(self, content: Content, classes: str = "") -> None:
        await self._entries.remove_children(
            [*self._entries.query("#hint"), *self._entries.children[:-_MAX_ENTRIES]]
        )
        await self._entries.mount(Static(content, classes=classes))
        self._entries.scroll_end(animate=False)


def _draw(reply: Reply) -> Iterator[Content]:
    if isinstance(reply, Kept):
        for memory in reply.memories:
            yield plain((f"[{memory.id}] ", "$text-primary")) + lines(*understanding(memory.reading))
    elif isinstance(reply, Answer):
        yield plain((reply.text, "$text-warning" if reply.short is None else "$text-success"))
        if certainty := describe.certainty(reply):
            yield plain(certainty)
        for label, text, _ in describe.citations(reply):
            yield plain((label, "$text-primary"), text)
    else:
        yield plain((reply.text, MUTED))

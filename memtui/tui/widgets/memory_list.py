"""The saved memories: a search line, the list, and the one under the cursor in full."""

import asyncio

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static
from textual.worker import Worker

from memtui.memory import describe
from memtui.models.chat import ModelError
from memtui.store.memories import Memory
from memtui.text import one_line
from memtui.tui.activity import Activity
from memtui.tui.dialogs import Confirm
from memtui.tui.display import MUTED, lines, plain, report_failure, report_missing_embedder, toast
from memtui.tui.messages import StoreChanged
from memtui.tui.widgets.fields import Line
from memtui.tui.widgets.rows import Rows
from memtui.workspace import Workspace

_TYPING_PAUSE_SECONDS = 0.3


class MemoryList(Vertical):
    def __init__(self, workspace: Workspace, activity: Activity) -> None:
        super().__init__()
        self._workspace = workspace
        self._activity = activity
        self.query_line = Line("Search memories (ctrl+f)", id="query")
        self.rows = Rows(_draw, id="memories")
        self._detail = Static()

    def compose(self) -> ComposeResult:
        yield from (self.query_line, self.rows)
        with VerticalScroll(id="detail", classes="box"):
            yield self._detail

    def on_input_changed(self) -> None:
        self.reload()

    def on_input_submitted(self) -> None:
        self.screen.set_focus(self.rows)

    def on_rows_more_wanted(self) -> None:
        self.reload()

    def on_option_list_option_highlighted(self) -> None:
        if memory := self.rows.current:
            self._detail.update(lines(plain((describe.source(memory), MUTED)), plain(memory.text)))

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        report_failure(self, event)

    @work(group="load", exclusive=True, exit_on_error=False)
    async def reload(self) -> None:
        query = self.query_line.value.strip()
        if not query:
            self._show(await self._workspace.mind.listing.newest_memories(self.rows.limit), "Memories")
            return
        # Keywords answer at once. The embedder may have to load first, so its ranking follows.
        await self._find(query, by_meaning=False)
        if not self._activity.lacks_embedder:
            await asyncio.sleep(_TYPING_PAUSE_SECONDS)
            try:
                await self._find(query, by_meaning=True)
            except ModelError as error:
                report_missing_embedder(self, self._activity, error)

    @work(group="forget", exit_on_error=False)
    async def forget_current(self) -> None:
        if (memory := self.rows.current) is None:
            return
        is_sure = await self.app.push_screen_wait(Confirm("Forget this memory?", one_line(memory.text)))
        if is_sure:
            forgotten = await self._workspace.mind.amend.forget(memory.id)
            toast(
                self,
                "\n".join(
                    [
                        *(line.text for line in describe.lines(forgotten)[:5]),
                        "*undo in Beliefs brings it back.",
                    ]
                ),
            )
            self.post_message(StoreChanged())

    async def _find(self, query: str, *, by_meaning: bool) -> None:
        hits = await self._workspace.search.find(
            query, self.rows.limit, by_meaning=by_meaning, memories_only=True
        )
        found = await self._workspace.mind.listing.memories([hit.id for hit in hits])
        self._show(found, f"Found {len(found)} by keyword{' and meaning' * by_meaning}")

    def _show(self, memories: list[Memory], title: str) -> None:
        self.rows.border_title = title
        self.rows.show(memories, memories[0].id if memories and not self.rows.has_focus else None)
        if not memories:
            self._detail.update(
                plain(("Nothing found." if self.query_line.value else "Nothing is kept yet.", MUTED))
            )


def _draw(memory: Memory) -> Content:
    return plain((f"[{memory.id}] ", MUTED), one_line(memory.text))

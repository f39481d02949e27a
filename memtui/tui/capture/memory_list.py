"""The saved memories: a search line, the list, and the one under the cursor in full."""

import asyncio
import re

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from memtui.chat import reply_text
from memtui.datatypes.memories import KINDS, StoredMemory
from memtui.models.chat import ModelError
from memtui.text import one_line
from memtui.tui.activity import Activity
from memtui.tui.display import MUTED, lines, plain, report_missing_embedder
from memtui.tui.widgets.fields import LineField
from memtui.tui.widgets.rows import Rows
from memtui.workspace import Workspace

_TYPING_PAUSE_SECONDS = 0.3
_SEARCHED_FOR_LABELS = 1000
_LABEL = re.compile(r"(?<!\S)(?:#([^\s#,]*)|kind:(\w*))")


class MemoryList(Vertical):
    def __init__(self, workspace: Workspace, activity: Activity) -> None:
        super().__init__()
        self._workspace = workspace
        self._activity = activity
        self.query_line = LineField("Words, #tag or kind: (ctrl+f)", id="query")
        self.rows = Rows(_draw, lambda memory: memory.id, id="memories")
        self._detail = Static()

    def compose(self) -> ComposeResult:
        yield from (self.query_line, self.rows)
        with VerticalScroll(id="detail", classes="box") as box:
            box.border_title = "In full"
            yield self._detail

    def on_input_changed(self) -> None:
        self.reload()

    def on_input_submitted(self) -> None:
        self.screen.set_focus(self.rows)

    def on_rows_more_wanted(self) -> None:
        self.reload()

    def on_option_list_option_highlighted(self) -> None:
        if memory := self.rows.current:
            about = " · ".join(filter(None, (reply_text.labelling(memory), reply_text.source(memory))))
            self._detail.update(lines(plain((about, MUTED)), plain(memory.text)))

    @work(group="load", exclusive=True)
    async def reload(self) -> None:
        query, tags, kind = _parted(self.query_line.value)
        if not query:
            newest = await self._workspace.service.listing.newest_memories(self.rows.limit, tags, kind)
            self._show(newest, " ".join(["Memories", *(f"#{tag}" for tag in tags), kind]).strip())
            return
        # Keywords answer at once. The embedder may have to load first, so its ranking follows.
        await self._find(by_meaning=False)
        if not self._activity.lacks_embedder:
            await asyncio.sleep(_TYPING_PAUSE_SECONDS)
            try:
                await self._find(by_meaning=True)
            except ModelError as error:
                report_missing_embedder(self, self._activity, error)

    async def _find(self, *, by_meaning: bool) -> None:
        query, tags, kind = _parted(self.query_line.value)
        limit = _SEARCHED_FOR_LABELS if tags or kind else self.rows.limit
        hits = await self._workspace.service.search.find(
            query, limit, by_meaning=by_meaning, memories_only=True
        )
        found = await self._workspace.service.listing.memories([hit.id for hit in hits])
        found = [
            one for one in found if set(tags) <= set(one.details.tags) and kind in ("", one.details.kind)
        ]
        self._show(found, f"Found {len(found)} by keyword{' and meaning' if by_meaning else ''}")

    def _show(self, memories: list[StoredMemory], title: str) -> None:
        self.rows.border_title = plain(title)
        self.rows.show(memories, memories[0].id if memories and not self.rows.has_focus else None)
        if not memories:
            self._detail.update(
                plain(("Nothing found." if self.query_line.value else "Nothing is kept yet.", MUTED))
            )


def _parted(typed: str) -> tuple[str, list[str], str]:
    """The words, the tags and the kind that a search asks for. The start of a kind is enough."""
    labels = _LABEL.findall(typed.casefold())
    kinds = (next((one for one in KINDS if one.startswith(start)), start) for _, start in labels if start)
    return _LABEL.sub("", typed).strip(), [tag for tag, _ in labels if tag], next(kinds, "")


def _draw(memory: StoredMemory) -> Content:
    return plain(
        (f"[{memory.id}] ", MUTED),
        ("private " if memory.details.is_private else "", "$text-warning"),
        one_line(memory.text),
        *((f" #{tag}", MUTED) for tag in memory.details.tags),
    )

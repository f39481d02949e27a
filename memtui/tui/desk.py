"""The main screen: the four panes over one workspace."""

from contextlib import aclosing
from typing import TYPE_CHECKING, cast

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.message import Message
from textual.screen import Screen
from textual.worker import Worker

from memtui.models.chat import ModelError
from memtui.text import one_line
from memtui.tui.activity import Activity
from memtui.tui.display import report_failure, report_missing_embedder, toast
from memtui.tui.messages import DraftPicked, DraftsChanged, News, SourceWanted, StoreChanged, TextPasted
from memtui.tui.panes.catalogue import PANES, pane_class
from memtui.tui.panes.pane import Pane
from memtui.tui.widgets.bars import KeysBar, StatusBar, TopBar
from memtui.workspace import Workspace

if TYPE_CHECKING:
    from memtui.tui.panes.capture import CapturePane
    from memtui.tui.panes.sessions import SessionsPane


class Desk(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS = [
        *(
            Binding(
                f"f{n},{n}",
                f"show('{name}')",
                name.title(),
                show=False,
                id=name,
                tooltip=f"Go to {name.title()}",
            )
            for n, name in enumerate(PANES, start=1)
        ),
        Binding(
            "ctrl+t", "take_clipboard", "Clipboard", id="clipboard", tooltip="Capture the system clipboard"
        ),
        Binding(
            "f5", "watch", "Watch", show=False, id="watch", tooltip="Turn each copy into a draft, or stop"
        ),
        Binding(
            "x",
            "sample",
            "Sample",
            show=False,
            id="sample",
            tooltip="Explore a sample, apart from your memory",
        ),
        Binding(
            "ctrl+l",
            "leave_sample",
            "Leave sample",
            show=False,
            id="leave",
            tooltip="Go back to your own memory",
        ),
        Binding("ctrl+g,question_mark", "help", "Help", id="help", tooltip="Show the keys"),
    ]

    class SampleWanted(Message):
        pass

    def __init__(self, workspace: Workspace, activity: Activity, *, is_sample: bool = False) -> None:
        super().__init__()
        self.workspace = workspace
        self._activity = activity
        self._is_sample = is_sample
        self._panes: dict[str, Pane] = {}
        self._is_indexing = False

    def compose(self) -> ComposeResult:
        yield TopBar(self._is_sample)
        with Horizontal(id="panes"):
            yield self._new_pane("sessions")
        yield StatusBar(self.workspace.chat_model, self._activity)
        yield KeysBar()

    async def on_mount(self) -> None:
        await self.action_show("sessions")
        # Loading the reasoner, the dictionary or a model would compete with the first frames.
        self.set_timer(0.3, self._count)
        self.set_timer(0.5, self._find_suggestions)
        self.set_timer(1, self._load_dictionary)
        self.set_timer(1, self._index)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"sample": not self._is_sample, "leave_sample": self._is_sample}.get(action, True)

    async def action_show(self, name: str, beside: str = "") -> None:
        if name not in self._panes:
            await self.query_one("#panes").mount(self._new_pane(name))
        self.set_class(bool(beside), "-beside")
        for other, pane in self._panes.items():
            pane.display = other in (name, beside)
        self.query_one(TopBar).current = name
        self._panes[name].enter()
        self._panes[name].reload()

    async def run_in_pane(self, name: str, action: str) -> None:
        if not self._panes.get(name) or not self._panes[name].has_focus_within:
            await self.action_show(name)
        if not await self.app.run_action(action, self._panes[name]):
            toast(self, "There is nothing for that to act on yet.")

    async def action_take_clipboard(self) -> None:
        await self.action_show("capture")
        self._capture_pane().take()

    def action_watch(self) -> None:
        if not self.workers.cancel_group(self, "watch"):
            self._watch_clipboard()

    def action_sample(self) -> None:
        self.post_message(self.SampleWanted())

    def action_leave_sample(self) -> None:
        self.dismiss()

    def action_help(self) -> None:
        from memtui.tui.help import Help

        self.app.push_screen(Help(type(self), self.workspace))

    async def on_draft_picked(self, event: DraftPicked) -> None:
        is_reading = self._panes["sessions"].display
        await self.action_show("capture", beside="sessions" if is_reading else "")
        self._capture_pane().fill(event.draft)

    async def on_text_pasted(self, event: TextPasted) -> None:
        await self.action_show("capture")
        self._capture_pane().take(event.text)

    @work(group="source", exclusive=True, exit_on_error=False)
    async def on_source_wanted(self, event: SourceWanted) -> None:
        memory = event.memory
        if memory.message_id is None:
            toast(self, f"[{memory.id}] does not come from a session.")
            return
        place = await self.workspace.mind.listing.place_of(memory.message_id)
        offset = next(
            (span.start for span in memory.details.spans if span.message_id == memory.message_id), 0
        )
        await self.action_show("sessions")
        await cast("SessionsPane", self._panes["sessions"]).go_to(place.session_id, memory.message_id, offset)

    def on_news(self, event: News) -> None:
        self.query_one(StatusBar).announce(event.text)

    def on_drafts_changed(self) -> None:
        self._count()

    async def on_capture_closed(self) -> None:
        if self.has_class("-beside"):
            await self.action_show("sessions")

    def on_store_changed(self) -> None:
        for pane in self._panes.values():
            if pane.display:
                pane.reload()
        self._count()
        self._find_suggestions()
        self._index()

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        report_failure(self, event)

    def _new_pane(self, name: str) -> Pane:
        self._panes[name] = pane_class(name)(name, self.workspace, self._activity)
        return self._panes[name]

    def _capture_pane(self) -> "CapturePane":
        return cast("CapturePane", self._panes["capture"])

    @work(group="watch", exit_on_error=False)
    async def _watch_clipboard(self) -> None:
        from memtui.clipboard.watching import Watch

        watch, bar = Watch(), self.query_one(TopBar)
        await watch.start()
        bar.is_watching = True
        toast(self, "Copies become drafts, kept off the disk until you take them up. F5 stops it.")
        try:
            async with aclosing(watch.copies()) as copies:
                async for text in copies:
                    if not text:
                        toast(self, "Skipped a copy that looks like a secret.")
                    elif text.strip() != self.app.clipboard.strip():
                        for draft in (await self.workspace.capturing.catch(text))[:1]:
                            toast(self, f"A new draft in Capture: {one_line(draft.text, 50)}")
                            self._panes.get("capture", self).post_message(DraftsChanged())
        finally:
            bar.is_watching = False

    @work(group="dictionary", exit_on_error=False)
    async def _load_dictionary(self) -> None:
        """Ahead of need, so that the first save does not wait for it."""
        from memtui.language.lexicon import load_dictionary

        await load_dictionary()

    @work(group="count", exclusive=True, exit_on_error=False)
    async def _count(self) -> None:
        bar = self.query_one(TopBar)
        bar.belief_count = await self.workspace.mind.listing.belief_count()
        bar.draft_count = await self.workspace.capturing.waiting_count()

    @work(group="suggest", exclusive=True, exit_on_error=False)
    async def _find_suggestions(self) -> None:
        while await self.workspace.suggesting.has_backlog():
            with self._activity.job("Finding suggestions"):
                await self.workspace.suggesting.catch_up(seconds=2)
            self._panes["sessions"].reload()

    @work(group="index", exit_on_error=False)
    async def _index(self) -> None:
        """Embed what is new. The sample goes without, so that exploring it downloads nothing."""
        if self._is_sample or self._is_indexing:
            return
        self._is_indexing = True
        try:
            while backlog := await self.workspace.search.backlog():
                with self._activity.job("Indexing") as relabel:
                    await self.workspace.search.catch_up(
                        lambda done: relabel(f"Indexing {done:,}/{backlog:,}"), backlog
                    )
                self._activity.lacks_embedder = False
            await self._merge_words()
        except ModelError as error:
            report_missing_embedder(self, self._activity, error)
        finally:
            self._is_indexing = False

    async def _merge_words(self) -> None:
        from memtui.memory.describe import merging

        merger = self.workspace.mind.merger
        if await merger.has_backlog():
            with self._activity.job("Comparing words"):
                merges = await merger.catch_up()
            if merges:
                toast(self, "\n".join(map(merging, merges[:3])))
                self.post_message(StoreChanged())

"""Sessions: the queue beside the transcript."""

from pathlib import Path

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from memtui.sessions.queue import SPEAKERS
from memtui.store.sessions import Session, Status
from memtui.text import counted, date, one_line
from memtui.tui.display import MUTED, lines, plain, toast
from memtui.tui.messages import Passage, PassagePicked, StoreChanged
from memtui.tui.panes.pane import SAVING, Pane
from memtui.tui.widgets.rows import Rows
from memtui.tui.widgets.transcript import Transcript

_MARKS = {"pending": "○", "in_progress": "◐", "done": "✓", "skipped": "–"}
_WELCOME = """\
[b]Models forget. memtui keeps what matters, and can say why it believes it.[/]

Start with one of these:

  [b $text-accent]i[/]       Import a ChatGPT export, or paste a transcript
  [b $text-accent]x[/]       Explore a sample, kept apart from your own memory
  [b $text-accent]ctrl+t[/]  Capture what is on your clipboard
  [b $text-accent]F3[/]      Tell it a few facts, then ask about them

[dim]To get your ChatGPT export: Settings, Data controls, Export data.
No key is needed. Press ? for help.[/]"""


class Welcome(Static, can_focus=True):
    pass


class SessionsPane(Pane):
    BINDINGS = [
        Binding("i", "import", "Import", id="sessions.import", tooltip="Import an export or a transcript"),
        Binding(
            "c", "capture", "Capture", id="sessions.capture", tooltip="Capture the message under the cursor"
        ),
        Binding("d", "mark('done')", "Done", id="sessions.done", tooltip="Mark the session done, and go on"),
        Binding("s", "mark('skipped')", "Skip", id="sessions.skip", tooltip="Skip the session, and go on"),
        Binding(
            "u",
            "mark('pending')",
            "Reopen",
            show=False,
            id="sessions.reopen",
            tooltip="Put the session back in the queue",
        ),
        Binding(
            "enter,right",
            "read",
            "Read",
            show=False,
            id="sessions.read",
            tooltip="Read the session: ↑↓ scroll, ←→ move by message",
        ),
        Binding(
            "escape", "to_queue", "Queue", show=False, id="sessions.queue", tooltip="Go back to the queue"
        ),
    ]

    _shown: Session | None = None
    _was_reading = False
    # What was given to an import that failed. The dialog offers it again.
    _unimported: Path | str = ""

    def compose(self) -> ComposeResult:
        self._welcome = Welcome(_WELCOME)
        self._queue = Rows(_draw, id="queue")
        self._transcript = Transcript()
        yield from (self._welcome, self._queue, self._transcript)

    def enter(self) -> None:
        reader = self._transcript if self._was_reading else self._queue
        self.screen.set_focus(self._welcome if self.has_class("-empty") else reader)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("capture", "mark", "read", "to_queue") or bool(self._queue.items)

    @work(group="queue", exclusive=True, exit_on_error=False)
    async def go_to(self, session_id: int, position: int) -> None:
        """Open a session at a message. The queue is loaded as far as that session."""
        ids = [session.id for session in await self.workspace.queue.sessions()]
        self._queue.limit = max(self._queue.limit, ids.index(session_id) + 1)
        await self._load_queue(session_id)
        self._shown, messages = await self.workspace.queue.open(session_id)
        self._transcript.border_title = plain(self._shown.title)
        self._transcript.show(messages, position)
        self.screen.set_focus(self._transcript)

    @work(group="reload", exclusive=True, exit_on_error=False)
    async def reload(self) -> None:
        await self._load_queue()

    async def _load_queue(self, cursor_id: int | None = None) -> None:
        sessions = await self.workspace.queue.sessions(self._queue.limit)
        counts = await self.workspace.queue.counts()
        left = counts.get("pending", 0) + counts.get("in_progress", 0)
        self._queue.border_title = f"Queue · {left:,} of {sum(counts.values()):,} left"
        if bool(sessions) != bool(self._queue.items):
            self.refresh_bindings()
        self._queue.show(sessions, cursor_id)
        if self.has_class("-empty") == bool(sessions):
            had_focus = self.has_focus_within
            self.set_class(not sessions, "-empty")
            if had_focus:
                self.enter()

    def on_rows_more_wanted(self) -> None:
        self.reload()

    def on_option_list_option_highlighted(self) -> None:
        self._open()

    def on_option_list_option_selected(self) -> None:
        self.action_read()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._was_reading = event.widget is self._transcript

    def on_transcript_moved(self, event: Transcript.Moved) -> None:
        if self._shown:
            self._note_position(self._shown, event.position)

    def on_paste(self, event: events.Paste) -> None:
        """Pasting a transcript here, or dropping a file, offers to import it."""
        self._unimported = event.text
        self.action_import()

    def action_read(self) -> None:
        self.screen.set_focus(self._transcript)
        if (session := self._queue.current) and session.status == "pending":
            self._note_position(session, session.reading_position)

    def action_to_queue(self) -> None:
        self.screen.set_focus(self._queue)

    async def action_capture(self) -> None:
        # The transcript may still be on its way after a quick move in the queue.
        if self._queue.current and (self._shown is None or self._shown.id != self._queue.current.id):
            await self._show_current()
        if self._shown:
            message = self._transcript.messages[self._transcript.cursor]
            when = date(message.time or self._shown.time)
            source = f"{SPEAKERS[message.role]} in “{one_line(self._shown.title, 40)}”, {when}"
            self._was_reading = True
            self._note_position(self._shown, self._transcript.cursor)
            passage = Passage(message.text, "message", source, message.id, message.role == "user")
            self.post_message(PassagePicked(passage))

    def action_mark(self, status: Status) -> None:
        if session := self._queue.current:
            self._mark(session, status)
            # The cursor moves at once, so that a quick second key acts on the next session.
            items, place = self._queue.items, self._queue.highlighted or 0
            others = (p % len(items) for p in range(place + 1, place + len(items)))
            if status != "pending":
                self._queue.highlighted = next((p for p in others if items[p].is_open), place)

    def action_import(self) -> None:
        from memtui.tui.import_dialog import ImportDialog

        self.app.push_screen(ImportDialog(str(self._unimported)), self._start_import)

    def _start_import(self, source: Path | str | None) -> None:
        self._unimported = source or ""
        if source:
            self._import(source)

    @work(group="transcript", exclusive=True, exit_on_error=False)
    async def _open(self) -> None:
        await self._show_current()

    async def _show_current(self) -> None:
        if self._queue.current:
            session, messages = await self.workspace.queue.open(self._queue.current.id)
            is_same = self._shown is not None and self._shown.id == session.id
            self._shown = session
            self._transcript.border_title = plain(session.title)
            self._transcript.show(messages, None if is_same else session.reading_position)

    @work(group=SAVING, exit_on_error=False)
    async def _note_position(self, session: Session, position: int) -> None:
        await self.workspace.queue.note_position(session.id, position)
        if session.status == "pending":
            self.reload()

    @work(group=SAVING, exit_on_error=False)
    async def _mark(self, session: Session, status: Status) -> None:
        await self.workspace.queue.mark(session.id, status)
        self.reload()

    @work(group="import", exit_on_error=False)
    async def _import(self, source: Path | str) -> None:
        from memtui.sessions.files import in_pasted, in_path
        from memtui.sessions.importer import import_all

        found = in_path(source) if isinstance(source, Path) else in_pasted(source)
        with self.activity.job("Importing") as relabel:
            report = await import_all(
                self.workspace.store,
                found,
                lambda so_far: relabel(f"Importing {counted(so_far.messages, 'message')}"),
            )
        self._unimported = ""
        toast(
            self,
            "\n".join([str(report), *report.reasons[:3]]),
            "warning" if report.skipped else "information",
        )
        self.post_message(StoreChanged())


def _draw(session: Session) -> Content:
    detail = f"{date(session.time)} · {session.message_count:,} msg" if session.is_open else session.status
    return lines(
        plain(f"{_MARKS[session.status]} ", (session.title, "" if session.is_open else MUTED)),
        plain((f"  {detail} · {session.source}", MUTED)),
    )

"""The open session: its transcript over its suggestions."""

import asyncio

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message

from memtui.tui.display import plain
from memtui.tui.pane import SAVING
from memtui.tui.sessions.suggestion_box import SuggestionBox
from memtui.tui.sessions.transcript import Transcript
from memtui.workspace import Workspace

# A held key would otherwise wait for the disk at every sentence.
_POSITION_PAUSE_SECONDS = 0.15
# Searching a session for suggestions would compete with drawing it.
_SEARCH_PAUSE_SECONDS = 0.15
# A longer search, or one that waits for a download, is left to the background.
_PATIENCE_SECONDS = 1.5


class OpenSession(Vertical):
    class Changed(Message):
        """The open session's row in the queue is out of date."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.transcript = Transcript(workspace.queue.messages)
        self.box = SuggestionBox(workspace)
        # The session and the search terms. None while they change, so that a cancelled change is made again.
        self._opened: tuple[int | None, tuple[str, ...]] | None = None
        self._matches: list[int] = []
        self._positions: dict[int, tuple[int, int]] = {}
        # The suggestions whose fate is on its way to the store.
        self.passed: set[int] = set()
        self._has_suggestions = False
        self._turn = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield from (self.transcript, self.box)

    def on_transcript_moved(self, event: Transcript.Moved) -> None:
        self.box.follow(event.sentence)
        self._mark_suggestions()
        is_saving = bool(self._positions)
        self._positions[event.session_id] = (event.position, event.sentence.start)
        if not is_saving:
            self._save_positions_soon()

    async def open(self, session_id: int | None, terms: tuple[str, ...], *, again: bool = False) -> None:
        """Open a session. With `again`, one that is open already is read anew from the store."""
        async with self._turn:
            if (session_id, terms) != self._opened:
                self._opened = None
                await self._load(session_id, terms)
                await self.go_to_match(0)
                self._opened = (session_id, terms)
            elif again:
                await self._load(session_id, terms)

    async def _load(self, session_id: int | None, terms: tuple[str, ...]) -> None:
        transcript = self.transcript
        if session_id is None:
            self.box.clear()
            transcript.border_title, self._matches = "", []
            await transcript.show(0, (), 0, 0)
            return
        await self.save_positions()
        session, ids = await self._workspace.queue.outline(session_id)
        self._matches = sorted(await self._workspace.queue.matches(session_id, terms)) if terms else []
        await transcript.show(session_id, ids, session.reading_position, session.reading_offset)
        # Otherwise it is refilled in a moment, and hiding it meanwhile would make the screen jump.
        self._has_suggestions = bool(session.suggestion_count)
        if not self._has_suggestions:
            self.box.clear()
        transcript.border_title = plain(session.title)
        transcript.mark_matches(terms)

    async def load_suggestions(
        self, wanted: int | None = None, *, again: bool = False, at_leisure: bool = False
    ) -> None:
        if at_leisure and not self._has_suggestions:
            await asyncio.sleep(_SEARCH_PAUSE_SECONDS)
        session_id = self.transcript.session_id
        if session_id and (again or session_id != self.box.session_id):
            found = await self._workspace.suggesting.of(session_id, _PATIENCE_SECONDS)
            if session_id == self.transcript.session_id:
                self.box.show(
                    session_id,
                    [one for one in found if one.id not in self.passed],
                    self.transcript.sentence,
                    wanted,
                )
                self._mark_suggestions()

    async def go_to_match(self, step: int) -> bool:
        if self._matches:
            await self.transcript.go_to_match(self._matches, step)
        return bool(self._matches)

    async def go_to_suggestion(self, step: int) -> None:
        self.box.step(step)
        self._mark_suggestions()
        if self.box.current and (span := self.box.current.span):
            await self.transcript.go_to(span.message_id, span.start)

    async def pass_suggestion(self) -> None:
        """Move past the suggestion at once, so that a quick second key acts on the next."""
        self.passed |= {self.box.current.id} if self.box.current else set()
        self.transcript.note_reading()
        self.box.drop_current()
        await self.go_to_suggestion(0)

    async def save_positions(self) -> None:
        positions, self._positions = self._positions, {}
        if positions:
            await asyncio.shield(self._write_positions(positions))

    async def _write_positions(self, positions: dict[int, tuple[int, int]]) -> None:
        for session_id, position in positions.items():
            await self._workspace.queue.note_position(session_id, *position)
        self.post_message(self.Changed())

    @work(group=SAVING)
    async def _save_positions_soon(self) -> None:
        await asyncio.sleep(_POSITION_PAUSE_SECONDS)
        await self.save_positions()

    def _mark_suggestions(self) -> None:
        self.transcript.mark_suggestions(self.box.spans, self.box.current.span if self.box.current else None)

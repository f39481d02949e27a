"""The part of the Sessions pane that finds, accepts and rejects suggestions."""

from textual import work

from memtui.datatypes.sessions import Suggestion
from memtui.sessions.suggesting import draft_of
from memtui.tui.display import copy_out, toast
from memtui.tui.messages import DraftPicked, StoreChanged
from memtui.tui.pane import SAVING, Pane, in_turn
from memtui.tui.sessions.importing import STOPPABLE
from memtui.tui.sessions.open_session import OpenSession
from memtui.tui.sessions.queue_list import QueueList


class SuggestionKeys(Pane):
    _list: QueueList
    _reading: OpenSession
    # The session whose prompt was copied last, and which part of it.
    _prompted = (0, 0)

    @in_turn
    async def action_suggestion(self, step: int) -> None:
        if await self._offered():
            await self._reading.go_to_suggestion(step)

    @in_turn
    async def action_edit(self) -> None:
        if suggestion := await self._offered():
            await self._reading.go_to_suggestion(0)
            self.post_message(DraftPicked(draft_of(suggestion)))

    @in_turn
    async def action_accept(self) -> None:
        if suggestion := await self._offered():
            await self._reading.pass_suggestion()
            self._settle(suggestion, is_accepted=True)

    @in_turn
    async def action_reject(self) -> None:
        if suggestion := await self._offered():
            await self._reading.pass_suggestion()
            self._settle(suggestion, is_accepted=False)

    def action_review(self) -> None:
        from memtui.tui.sessions.review import Review

        def reload(_: None) -> None:
            self.post_message(StoreChanged())

        self.app.push_screen(Review(self), reload)

    def action_ask_model(self) -> None:
        self._ask_model(self._list.current_id or 0)

    @work(group="prompt", exclusive=True)
    async def action_copy_prompt(self) -> None:
        from memtui.sessions import extracting

        session, _ = await self.workspace.queue.outline(self._list.current_id or 0)
        messages = await self.workspace.service.outgoing.transcript(session.id)
        if not (prompts := extracting.prompts(messages, extracting.WEB_CHAT_PART)):
            toast(self, "You say nothing in this session.")
            return
        part = (self._prompted[1] + 1) % len(prompts) if self._prompted[0] == session.id else 0
        self._prompted, self.workspace.capturing.prompted_session = (session.id, part), session.id
        what = f"part {part + 1} of {len(prompts)}; p copies the next" if prompts[1:] else "the prompt"
        outcome = await copy_out(self, prompts[part])
        toast(self, f"{outcome} {what}. Send it in a web chat, then paste the reply here.")

    async def _ready(self) -> None:
        """Wait for the transcript, which may still be on its way after a quick move in the queue."""
        self._list.is_cursor_placed = True
        await self._reading.open(self._list.current_id, self._list.selection.terms)

    async def _offered(self) -> Suggestion | None:
        await self._ready()
        await self._reading.load_suggestions()
        if self._reading.box.current is None:
            toast(self, "No suggestions are left here. m asks the model, and p a web chat.")
        return self._reading.box.current

    @work(group=SAVING)
    async def _settle(self, suggestion: Suggestion, *, is_accepted: bool) -> None:
        from memtui.chat import reply_text

        try:
            if is_accepted:
                with self.activity.job("Saving", uses_chat_model=True):
                    toast(self, reply_text.saving(await self.workspace.capturing.save(draft_of(suggestion))))
            else:
                await self.workspace.suggesting.reject(suggestion)
        finally:
            self._reading.passed.discard(suggestion.id)
            self.post_message(StoreChanged())

    @work(group=STOPPABLE)
    async def _ask_model(self, session_id: int) -> None:
        try:
            with self.activity.job("Asking the model", uses_chat_model=True) as relabel:
                toast(self, str(await self.workspace.ask_model(session_id, relabel)))
        finally:
            self.post_message(StoreChanged())

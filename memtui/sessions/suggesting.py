"""Each session's likely memories: found by rule, found by a model, or saved by an assistant."""

import asyncio
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from memtui.datatypes.memories import Details, Draft, MessageSpan
from memtui.datatypes.sessions import Suggestion
from memtui.errors import MemtuiError
from memtui.key_priority import give_way
from memtui.sessions.history import History, UndoStep
from memtui.sessions.queue import existing
from memtui.store.database import Store
from memtui.store.sessions import suggestions
from memtui.store.sessions.suggestions import NewSuggestion
from memtui.text import one_line

# One batch is one write, and a few hundredths of a second of matching.
_BATCH_SESSIONS, _BATCH_MESSAGES = 40, 400
_MAX_OFFERED = 5000


class Suggesting:
    def __init__(self, store: Store, history: History) -> None:
        self._store = store
        self._history = history

    async def of(self, session_id: int | None) -> list[Suggestion]:
        """A session's open suggestions.

        Those that are open. With no session, what assistants had saved outside any conversation.
        """
        if session_id:
            async with self._store.read() as db:
                await existing(db, session_id)
            while await self._scan([session_id]):
                pass
        async with self._store.read() as db:
            return await _worded(await suggestions.open_in(db, session_id, _MAX_OFFERED))

    async def everywhere(self) -> list[Suggestion]:
        await self.catch_up()
        async with self._store.read() as db:
            return await _worded(await suggestions.all_open(db))

    async def find(self, suggestion_id: int) -> Suggestion:
        async with self._store.read() as db:
            found = await suggestions.find_open(db, suggestion_id)
        if found is None:
            raise MemtuiError(f"There is no open suggestion {suggestion_id}.")
        return (await _worded([found]))[0]

    async def has_backlog(self) -> bool:
        async with self._store.read() as db:
            return bool(await suggestions.unscanned(db, 1))

    async def catch_up(self, seconds: float = math.inf) -> None:
        """Search the messages that have not been searched yet, the newest sessions first."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            async with self._store.read() as db:
                ids = await suggestions.unscanned(db, _BATCH_SESSIONS)
            if not await self._scan(ids):
                return

    async def reject(self, suggestion: Suggestion) -> None:
        async with self._history.turn, self._store.write() as db:
            rejected = await suggestions.reject(db, suggestion.id)
        outcome = f"“{one_line(suggestion.text, 40)}” is suggested again."
        self._history.push(
            UndoStep(outcome, partial(self._reopen, rejected), suggestion.session_id, suggestion.id)
        )

    async def _reopen(self, ids: Sequence[int]) -> None:
        async with self._store.write() as db:
            await suggestions.reopen(db, ids)

    async def _scan(self, session_ids: Sequence[int]) -> bool:
        """Search one batch of messages for suggestions. False if nothing was left to search."""
        room, batch = _BATCH_MESSAGES, {}
        async with self._store.read() as db:
            for session_id in session_ids:
                if room and (unread := await suggestions.to_scan(db, session_id, room)).count:
                    batch[session_id] = unread
                    room -= unread.count
        if not batch:
            return False
        found = await asyncio.to_thread(lambda: [_suggestions_in(unread.own) for unread in batch.values()])
        async with self._store.write() as db:
            for (session_id, unread), new in zip(batch.items(), found, strict=True):
                await suggestions.add_found(db, session_id, new, "rules")
                await suggestions.mark_scanned(db, session_id, unread.start + unread.count)
        return True


def draft_of(suggestion: Suggestion) -> Draft:
    span = suggestion.span
    return Draft(
        suggestion.text,
        "message" if span else "assistant",
        span.message_id if span else None,
        suggestion.time,
        Details(
            suggestion.kind,
            source_note="" if span else f"saved by {suggestion.source}",
            spans=(span,) if span else (),
        ),
        suggestion_id=suggestion.id,
        key=f"suggestion {suggestion.id}",
    )


def _suggestions_in(messages: Sequence[tuple[int, str]]) -> list[NewSuggestion]:
    # Compiling its patterns would delay the first frame.
    from memtui.sessions.suggestion_cues import suggested_passages

    give_way()
    return [
        NewSuggestion(
            MessageSpan(message_id, start, stop),
            text[start:stop],
            text[start].upper() + text[start + 1 : stop],
            kind,
        )
        for message_id, text in messages
        for start, stop, kind in suggested_passages(text)
    ]


async def _worded(found: list[Suggestion]) -> list[Suggestion]:
    """An assistant's note about the user is put in the user's own voice."""
    if all(one.finder != "saved" for one in found):
        return found
    from memtui.language import lexicon, persons
    from memtui.sessions import suggestion_cues

    await lexicon.load_dictionary()

    def worded(note: Suggestion) -> Suggestion:
        text = persons.from_note(note.quote)
        return replace(
            note,
            text=text,
            kind="preference" if persons.is_instruction(text) else suggestion_cues.kind_of(text),
        )

    return [worded(one) if one.finder == "saved" else one for one in found]

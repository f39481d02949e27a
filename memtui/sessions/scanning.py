"""Searches stored messages for suggestions, a batch at a time, and remembers how far it got."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memtui.models.embedded import Embedder
from memtui.parses import Parser
from memtui.store.database import Store
from memtui.store.sessions import suggestions
from memtui.store.sessions.suggestions import BY_MEANING, BY_WORDS, NewSuggestion

if TYPE_CHECKING:
    from memtui.sessions.finding.judge import Judge

# One batch is one write, and a second or two of embedding.
_BATCH_SESSIONS, _BATCH_MESSAGES = 40, 120


class Scanner:
    """The finder is imported on first use, since it would delay the first frame."""

    def __init__(self, store: Store, embedder: Embedder | None, parser: Parser | None) -> None:
        self._store = store
        self._embedder = embedder
        self._parser = parser
        self._has_tried_embedder = False

    async def renew(self, *, may_embed: bool) -> None:
        """Have the sessions searched again that a worse finder searched. It tries the embedder once a run."""
        quality = BY_WORDS
        if may_embed and not self._has_tried_embedder and await self._any_scanned_below(BY_MEANING):
            self._has_tried_embedder = True
            quality = BY_MEANING if await self._judge().vectors(["Does it work?"]) else BY_WORDS
        if await self._any_scanned_below(quality):
            async with self._store.write() as db:
                await suggestions.unscan_below(db, quality)

    async def scan_session(self, session_id: int) -> None:
        while await self._scan([session_id]):
            pass

    async def scan_newest(self) -> bool:
        """Search one batch. False if nothing was left to search."""
        async with self._store.read() as db:
            ids = await suggestions.unscanned(db, _BATCH_SESSIONS)
        return await self._scan(ids)

    async def _any_scanned_below(self, quality: int) -> bool:
        async with self._store.read() as db:
            return await suggestions.any_scanned_below(db, quality)

    def _judge(self) -> "Judge":
        from memtui.sessions.finding.judge import Judge

        return Judge(self._embedder)

    async def _scan(self, session_ids: Sequence[int]) -> bool:
        room, batch = _BATCH_MESSAGES, {}
        async with self._store.read() as db:
            for session_id in session_ids:
                if room and (unread := await suggestions.to_scan(db, session_id, room)).turns:
                    batch[session_id] = unread
                    room -= len(unread.turns)
        if not batch:
            return False
        from memtui.sessions.finding.finder import Finder

        judge = self._judge()
        found = await Finder(judge, self._parser).find(list(batch.values()))
        known: dict[str, dict[str, str]] = {}
        keyed = [[await self._keyed(one, known, judge) for one in own.suggestions] for own in found]
        quality = BY_MEANING if judge.has_vectors else BY_WORDS
        async with self._store.write() as db:
            for (session_id, unread), own, new in zip(batch.items(), found, keyed, strict=True):
                # A purge meanwhile must not have its words put back.
                if await suggestions.is_still_unscanned(db, session_id, unread):
                    await suggestions.put_scanned(db, session_id, unread, new)
                    count = unread.start + len(unread.turns)
                    await suggestions.mark_scanned(db, session_id, count, quality, own.in_role_play)
        return True

    async def _keyed(
        self, one: NewSuggestion, known: dict[str, dict[str, str]], judge: "Judge"
    ) -> NewSuggestion:
        """Give a suggestion the key of an earlier one that says the same. `known` grows with the batch."""
        from memtui.sessions.finding import repeats

        # "Love" and "hate" are as near to an embedder as "use" and "run" are.
        if not judge.has_vectors or one.kind != "fact":
            return one
        if (subject := repeats.subject_of(one.fact_key)) not in known:
            async with self._store.read() as db:
                known[subject] = await suggestions.texts_about(db, subject)
        key = await repeats.shared_key(one.text, one.fact_key, known[subject], judge)
        known[subject].setdefault(key, one.text)
        return one._replace(fact_key=key)

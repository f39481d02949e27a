"""Embedding the texts that wait for it, piece by piece."""

from collections.abc import Callable

from memtui.language.pieces import pieces_of
from memtui.models.embedded import Embedder
from memtui.store.database import Store
from memtui.store.search import documents, pieces
from memtui.store.search.documents import Voice
from memtui.store.search.pieces import EmbeddedPiece

IndexProgress = Callable[[int], None]

_TEXTS_IN_A_BATCH, _CHARACTERS_IN_A_BATCH = 32, 10_000
# About three seconds' work. A question must not wait for a whole history to be embedded.
_CHARACTERS_IN_PASSING = 50_000


def _unreported(done: int) -> None:
    """Ignore progress."""


class Index:
    """Embeds the texts that wait. Each method that embeds raises ModelError without an embedder."""

    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._store = store
        self._embedder = embedder
        self._is_busy_in_background = False

    async def backlog(self) -> int:
        """How many texts are not embedded yet."""
        async with self._store.read() as db:
            return await pieces.count_waiting(db, self._embedder.name)

    async def freshen(self, *, memories_only: bool = False) -> None:
        """A moment's work on the backlog. Messages are left to the background, if that is at work."""
        last_voice = Voice.KEPT if memories_only or self._is_busy_in_background else Voice.ASSISTANT
        await self._work(self._embedder, _unreported, _CHARACTERS_IN_PASSING, last_voice)

    async def catch_up(self, progress: IndexProgress = _unreported, characters: float = float("inf")) -> None:
        """Embed the backlog, or about so many characters of it. `progress` gets the count of texts done."""
        await self._work(self._embedder, progress, characters, Voice.ASSISTANT)

    async def catch_up_with(self, indexer: Embedder, progress: IndexProgress) -> None:
        """Embed the backlog with another process of the same model."""
        self._is_busy_in_background = True
        try:
            await self._work(indexer, progress, float("inf"), Voice.ASSISTANT)
        finally:
            self._is_busy_in_background = False

    async def _work(
        self, embedder: Embedder, progress: IndexProgress, characters: float, last_voice: Voice
    ) -> None:
        await self._enrol()
        done = 0
        while characters > 0 and (batch := await self._next_batch(last_voice)):
            spans = [(ticket, *span) for ticket, text in batch.items() for span in pieces_of(text)]
            texts = [batch[ticket][start:stop] for ticket, start, stop in spans]
            vectors = await embedder.embed(texts) if texts else []
            async with self._store.write() as db:
                found = [EmbeddedPiece(*span, vector) for span, vector in zip(spans, vectors, strict=True)]
                await pieces.replace(db, batch, found)
            characters -= sum(map(len, texts))
            progress(done := done + len(batch))

    async def _enrol(self) -> None:
        async with self._store.read() as db:
            if await pieces.is_enrolled(db, self._embedder.name):
                return
        async with self._store.write() as db:
            await pieces.enrol(db, self._embedder.name)

    async def _next_batch(self, last_voice: Voice) -> dict[int, str]:
        """Fetch the next texts to embed.

        Each text by its ticket. A forgotten memory is embedded too, since it may be recovered.
        """
        async with self._store.read() as db:
            waiting = await pieces.waiting(db, self._embedder.name, _TEXTS_IN_A_BATCH, last_voice)
            texts = await documents.texts(db, [one.document for one in waiting], forgotten_too=True)
        batch: dict[int, str] = {}
        for ticket, document in waiting:
            if sum(map(len, batch.values())) < _CHARACTERS_IN_A_BATCH:
                batch[ticket] = texts.get(document, "")
        return batch

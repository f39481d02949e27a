"""Search over memories and messages, by keyword and by meaning."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from memtui.language.lexicon import without_function_words
from memtui.models.embedded import Embedder
from memtui.store import documents, usage
from memtui.store.database import Store
from memtui.text import clean

if TYPE_CHECKING:
    from memtui.memory.vectors import VectorTable

_EMBEDDING_BATCH = 32
_VECTOR_PAGE = 4096
_MIN_CANDIDATES = 50
# Below this, two texts are about different things. Without a floor, any query would find something.
_MIN_SIMILARITY = 0.25
# The usual constant of reciprocal rank fusion.
_RANK_OFFSET = 60


@dataclass(frozen=True, slots=True)
class Hit:
    kind: Literal["memory", "message"]
    id: int
    text: str
    score: float


class Search:
    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._store = store
        self._embedder = embedder
        self._vectors: VectorTable | None = None

    async def find(
        self, query: str, limit: int, *, by_meaning: bool, memories_only: bool = False
    ) -> list[Hit]:
        """Keywords need no model. `by_meaning` also ranks what is embedded, and may raise ModelError."""
        if not (query := clean(query).strip()):
            return []
        depth = max(2 * limit, _MIN_CANDIDATES)
        rankings = [await self._nearest(query, depth, memories_only)] if by_meaning else []
        async with self._store.read() as db:
            words = without_function_words(query) or query
            rankings.insert(0, await documents.matching(db, words, depth, memories_only=memories_only))
            scores: dict[int, float] = {}
            for ranking in rankings:
                for rank, document in enumerate(ranking, start=1):
                    scores[document] = scores.get(document, 0) + 1 / (_RANK_OFFSET + rank)
            texts = await documents.texts(db, list(scores))
        best = sorted(texts, key=lambda document: (-scores[document], -document))[:limit]
        return [Hit("memory" if d > 0 else "message", abs(d), texts[d], scores[d]) for d in best]

    async def backlog(self) -> int:
        """How many texts are not embedded yet."""
        async with self._store.read() as db:
            return await documents.count_unembedded(db, self._embedder.name)

    async def memories_near(self, query: str, limit: int) -> list[int]:
        """The memories in mind that are nearest in meaning, however far that is."""
        async with self._store.read() as db:
            excluded = await usage.out_of_mind(db)
        return await self._nearest(query, limit, True, floor=-1, excluded=excluded)

    async def catch_up(
        self, progress: Callable[[int], None], limit: int | None = None, *, memories_only: bool = False
    ) -> None:
        """Embed the backlog, or about `limit` texts of it. `progress` is told how many are done."""
        done = 0
        while limit is None or done < limit:
            async with self._store.read() as db:
                batch = await documents.unembedded(
                    db, self._embedder.name, _EMBEDDING_BATCH, memories_only=memories_only
                )
            if not batch:
                return
            numbers, texts = zip(*batch, strict=True)
            vectors = await self._embedder.embed(texts)
            async with self._store.write() as db:
                await documents.add_vectors(db, self._embedder.name, zip(numbers, vectors, strict=True))
            done += len(batch)
            progress(done)

    async def _nearest(
        self,
        query: str,
        limit: int,
        memories_only: bool,
        *,
        floor: float = _MIN_SIMILARITY,
        excluded: Sequence[int] = (),
    ) -> list[int]:
        # Imported here, because numpy would slow every start.
        from memtui.memory.vectors import VectorTable

        async with self._store.read() as db:
            table = self._vectors = self._vectors or VectorTable()
            while page := await documents.vectors_after(
                db, self._embedder.name, table.last_row, _VECTOR_PAGE
            ):
                table.extend(page)
        if not table.last_row:
            return []
        (vector,) = await self._embedder.embed([query], as_query=True)
        return table.nearest(vector, limit, floor, excluded, memories_only=memories_only)

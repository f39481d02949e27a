"""Near-synonyms share one term. The later word is merged into the earlier, and can be split off again."""

import asyncio
from collections.abc import Iterable

from memtui.datatypes.beliefs import Change, Merge
from memtui.datatypes.replies import Amended
from memtui.errors import MemtuiError
from memtui.language.lexicon import load_dictionary
from memtui.language.synonyms import may_merge, renamed, renamed_wording
from memtui.memory.beliefs import writing
from memtui.memory.parts import MemoryParts
from memtui.memory.search.calibration import stretch_of
from memtui.store.beliefs import claims, words
from memtui.store.beliefs.words import Word
from memtui.store.connection import Connection
from memtui.store.memories import actions

_BATCH = 256


class Merger:
    def __init__(self, parts: MemoryParts) -> None:
        self._parts = parts
        self._turn = asyncio.Lock()
        self._stretch = 0.0

    async def has_backlog(self) -> bool:
        async with self._parts.store.read() as db:
            return self._is_on and bool(await words.unembedded(db, self._parts.embedder.name, 1))

    async def catch_up(self, also: Iterable[str] = ()) -> list[Merge]:
        """Compare the words that are new, and `also` these. Raises ModelError without an embedder."""
        store, embedder = self._parts.store, self._parts.embedder
        made: list[Merge] = []
        async with self._turn:
            if also and self._is_on:
                async with store.write() as db:
                    await words.note(db, also)
            while await self.has_backlog():
                async with store.read() as db:
                    batch = await words.unembedded(db, embedder.name, _BATCH)
                vectors = await embedder.embed(
                    [word.entry.partition(" ")[2] for word in batch], as_query=True
                )
                self._stretch = self._stretch or await stretch_of(embedder)
                await load_dictionary()
                async with store.write() as db:
                    embedded = [
                        Word(w.id, w.entry, v, w.is_free) for w, v in zip(batch, vectors, strict=True)
                    ]
                    made += await self._merge(db, embedded)
        return made

    async def merges(self) -> list[Merge]:
        async with self._parts.store.read() as db:
            return await words.merges(db)

    async def split(self, word: str) -> Amended:
        word = word.strip().lower()
        async with self._parts.store.write() as db:
            merges = await words.merges(db)
            found = [one for one in merges if one.word == word] or [one for one in merges if one.into == word]
            if not found:
                raise MemtuiError(f"“{word}” is not merged with another word.")
            changes = []
            for merge in found:
                await actions.push(db, "split", merge.id)
                changes += await set_apart(db, merge.id, True)
        pairs = ", ".join(f"“{merge.word}” from “{merge.into}”" for merge in found)
        return Amended(f"Split {pairs}.", changes=changes)

    @property
    def _is_on(self) -> bool:
        return self._parts.settings.merge_threshold < 1

    async def _merge(self, db: Connection, batch: list[Word]) -> list[Merge]:
        # Imported here, because numpy would slow every start.
        from memtui.memory.search.vectors import neighbours

        model = self._parts.embedder.name
        # Another program may have dealt with these words while they were being embedded.
        waiting = {word.id for word in await words.unembedded(db, model, 2 * _BATCH)}
        batch = [word for word in batch if word.id in waiting]
        await words.set_vectors(db, model, [(word.id, word.vector) for word in batch])
        known = await words.unmerged(db, model)
        near = neighbours(
            [w.vector for w in batch],
            [w.vector for w in known],
            self._parts.settings.merge_threshold,
            self._stretch,
        )
        made: dict[int, Merge] = {}
        for word, candidates in zip(batch, near, strict=True):
            for place, similarity in candidates if word.is_free else ():
                other = known[place]
                if (
                    other.id < word.id
                    and other.id not in made
                    and await _may_share(db, word, other, similarity)
                ):
                    await words.merge(db, word.id, other.id, similarity)
                    await _restate(db, word.id)
                    made[word.id] = Merge(word.id, word.entry.split()[1], other.entry.split()[1], similarity)
                    break
        return list(made.values())


async def set_apart(db: Connection, word_id: int, is_apart: bool) -> list[Change]:
    await words.set_apart(db, word_id, is_apart)
    return await _restate(db, word_id)


async def release(db: Connection, word_id: int) -> None:
    await words.release(db, word_id)
    await _restate(db, word_id)


async def _may_share(db: Connection, word: Word, other: Word, similarity: float) -> bool:
    (part, text), (other_part, other_text) = word.entry.split(), other.entry.split()
    is_alike = part == other_part and may_merge(text, other_text, similarity)
    # Who says that cars are vehicles means two things.
    return is_alike and not await words.share_a_claim(db, word.id, other.id)


async def _restate(db: Connection, word_id: int) -> list[Change]:
    before = list((await claims.with_ids(db, await words.claims_with(db, word_id))).values())
    for claim in before:
        statement, wording = await words.as_said(db, claim.id)
        names = await words.names_in_claim(db, claim.id)
        await words.restate(
            db, claim.id, (statement, wording), (renamed(statement, names), renamed_wording(wording, names))
        )
    after = await claims.with_ids(db, [claim.id for claim in before])
    return await writing.review(db, [*before, *after.values()])

"""The one door to memories and beliefs."""

import hashlib
import time
from dataclasses import dataclass

from memtui.errors import MemtuiError
from memtui.language.lexicon import load_dictionary
from memtui.language.questions import read_question
from memtui.language.reader import READER, Reading, read
from memtui.memory import upkeep
from memtui.memory.answers import Answer, answer
from memtui.store import beliefs, claims, memories, sessions
from memtui.store.beliefs import BeliefRow, Derivation
from memtui.store.connection import Connection
from memtui.store.database import Store
from memtui.store.memories import Memory, Origin
from memtui.text import clean
from ona.beliefs import Belief
from ona.narsese import NarseseError
from ona.truth import Truth

MAX_CHARACTERS = 100_000


@dataclass(frozen=True, slots=True)
class Remembered:
    id: int
    reading: Reading
    # False when the same captured text was kept before, and nothing was added.
    is_new: bool = True


@dataclass(frozen=True, slots=True)
class Explanation:
    derivation: Derivation
    memories: dict[int, Memory]


class Mind:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def preview(self, text: str, *, by_user: bool = True) -> Reading:
        """What `remember` would understand."""
        text = checked(text)
        await load_dictionary()
        return read(text, by_user=by_user)

    async def remember(
        self, text: str, origin: Origin = "typed", message_id: int | None = None
    ) -> Remembered:
        text, now = checked(text), time.time()
        speaker, said_at = await self._speaker_and_time(message_id) if message_id else ("user", now)
        reading = await self.preview(text, by_user=speaker == "user")
        # Saying a thing again is more evidence. Capturing the same words again is not.
        fingerprint = (
            None if origin == "typed" else hashlib.sha256(f"{message_id} {text}".encode()).hexdigest()
        )
        async with self._store.write() as db:
            if fingerprint and (earlier := await memories.with_fingerprint(db, fingerprint)):
                return Remembered(earlier, reading, is_new=False)
            memory_id = await memories.add(
                db,
                text,
                origin=origin,
                message_id=message_id,
                said_at=said_at,
                kept_at=now,
                reader=READER,
                fingerprint=fingerprint,
            )
            for claim in reading.claims:
                await claims.add(db, memory_id, claim.statement, claim.truth, claim.wording)
            await upkeep.settle(db, [claim.statement for claim in reading.claims])
        return Remembered(memory_id, reading)

    async def forget(self, memory_id: int) -> int:
        """Returns how many beliefs changed or went."""
        async with self._store.write() as db:
            if not await memories.with_ids(db, [memory_id]):
                raise MemtuiError(f"There is no memory {memory_id}, or it is already forgotten.")
            await memories.mark_forgotten(db, memory_id, time.time())
            return await upkeep.settle(db, await claims.withdraw(db, memory_id))

    async def ask(self, text: str) -> Answer:
        text = checked(text)
        await load_dictionary()
        try:
            question = read_question(text)
        except NarseseError as error:
            raise MemtuiError(f"Not read as Narsese: {error}.") from error
        async with self._store.read() as db:
            found = await answer(db, text, question)
            unlisted = [belief for belief in found.beliefs if not await _is_listed(db, belief)]
        if unlisted:
            async with self._store.write() as db:
                for belief in unlisted:
                    await upkeep.record(db, belief)
        return found

    async def why(self, belief_id: int) -> Explanation:
        async with self._store.read() as db:
            derivation = await beliefs.derivation_of(db, belief_id)
            if derivation is None:
                raise MemtuiError(f"There is no belief {belief_id}. `memtui beliefs` lists them.")
            sources = await memories.with_ids(db, derivation.memory_ids())
        return Explanation(derivation, {memory.id: memory for memory in sources})

    async def beliefs(self, containing: str = "", limit: int = -1) -> list[BeliefRow]:
        """Most recently changed first."""
        async with self._store.read() as db:
            return await beliefs.latest(db, clean(containing).strip(), limit)

    async def belief_count(self) -> int:
        async with self._store.read() as db:
            return await beliefs.count(db)

    async def newest_memories(self, limit: int) -> list[Memory]:
        async with self._store.read() as db:
            return await memories.newest(db, limit)

    async def memories(self, ids: list[int]) -> list[Memory]:
        """In the order given."""
        async with self._store.read() as db:
            return sorted(await memories.with_ids(db, ids), key=lambda memory: ids.index(memory.id))

    async def _speaker_and_time(self, message_id: int) -> tuple[str, float]:
        async with self._store.read() as db:
            found = await sessions.speaker_and_time(db, message_id)
        if found is None:
            raise MemtuiError(f"There is no message {message_id}. `memtui sessions --messages` lists them.")
        return found


def checked(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise MemtuiError(
            f"The text has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. "
            "Import it as a session, and capture the parts that matter."
        )
    if not (text := clean(text).strip()):
        raise MemtuiError("The text is empty.")
    return text


async def _is_listed(db: Connection, belief: Belief) -> bool:
    row = await beliefs.find(db, belief.statement)
    return row is not None and Truth(row.frequency, row.confidence) == belief.truth

"""The one door to memories and beliefs."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace

from memtui.errors import MemtuiError
from memtui.language.claims import Reading
from memtui.language.lexicon import load_dictionary
from memtui.language.questions import read_question
from memtui.language.referents import Discourse, Mention, Noun
from memtui.language.sentences import prose_sentences
from memtui.memory import keeping
from memtui.memory.acting import Agent
from memtui.memory.amending import Amendments
from memtui.memory.asking import Asking
from memtui.memory.listing import Listing
from memtui.memory.merging import Merger
from memtui.memory.parts import Parts, checked
from memtui.memory.replies import Answer, Remembered
from memtui.memory.understanding import Thread, by_rule, understand
from memtui.store import actions, events, memories, sessions
from memtui.store.memories import NewMemory, Origin
from ona.narsese import NarseseError


class Mind:
    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self.amend = Amendments(parts)
        self.agent = Agent(parts)
        self.merger = Merger(parts)
        self.listing = Listing(parts, self.merger)
        self._store = parts.store
        self._thread = Thread(parts)

    async def preview(self, text: str, origin: Origin = "typed", *, by_user: bool = True) -> Reading:
        """What the rules make of a text. Nothing is sent to a server."""
        sentences = list(prose_sentences(checked(text)))
        reading, _ = await by_rule(sentences, await self._discourse(origin, by_user, time.time()))
        return reading.as_shown()

    async def remember(
        self, text: str, origin: Origin = "typed", message_id: int | None = None, said_at: float | None = None
    ) -> Remembered:
        text = checked(text)
        speaker, when = await self._speaker_and_time(message_id) if message_id else ("user", time.time())
        # Saying a thing again is more evidence. Capturing the same words again is not.
        fingerprint = (
            None if origin == "typed" else hashlib.sha256(f"{message_id} {text}".encode()).hexdigest()
        )
        new = NewMemory(text, origin, when if said_at is None else said_at, message_id, fingerprint)
        discourse = await self._discourse(origin, speaker == "user", new.said_at)
        reading, after = await understand(self.parts, list(prose_sentences(text)), discourse)
        return await self._keep(new, reading, after if origin == "typed" and said_at is None else None)

    async def remember_each(self, sentences: Sequence[str]) -> list[Remembered]:
        """Typed sentences, each with the space before it, as memories of their own.

        A sentence that gives no claim stays with the one before it, which its "he" or "it" may need.
        """
        stripped = [sentence.strip() for sentence in sentences]
        reading, after = await understand(self.parts, stripped, await self._thread.discourse())
        starts = sorted({0, *(claim.sentence for claim in reading.claims)})
        kept = []
        for start, end in zip(starts, [*starts[1:], len(sentences)], strict=True):
            own = [replace(claim, sentence=0) for claim in reading.claims if claim.sentence == start]
            problems = reading.problems if end == len(sentences) else []
            part = Reading(own, problems, end - start - bool(own), reading.reader)
            new = NewMemory("".join(sentences[start:end]).strip(), "typed", time.time())
            kept.append(await self._keep(new, part, after))
        return kept

    async def ask(self, text: str) -> Answer:
        text = checked(text)
        await load_dictionary()
        discourse = await self._thread.discourse()
        try:
            question = read_question(text, discourse)
        except NarseseError as error:
            raise MemtuiError(f"Not read as Narsese: {error}.") from error
        self._thread.go_on(discourse.after(question.mention))
        return await Asking(self.parts, self.agent, self.merger, text, question).answer()

    async def turn_to(self, subject: Noun) -> None:
        """Make the subject what the next "she" or "it" means."""
        self._thread.go_on((await self._thread.discourse()).after(Mention((subject,))))

    async def _keep(self, new: NewMemory, reading: Reading, after: Discourse | None) -> Remembered:
        """What is typed now, with the discourse `after` it, takes a step of the reasoner's clock."""
        async with self._store.write() as db:
            if new.fingerprint and (earlier := await memories.with_fingerprint(db, new.fingerprint)):
                return Remembered(earlier, reading.as_shown(), is_new=False)
            new = replace(new, step=await events.take_step(db)) if after else new
            kept = await keeping.keep(db, self.parts.settings, new, reading)
            await actions.push(db, "kept", kept.id)
        if after:
            self._thread.go_on(after, kept.id)
        return kept

    async def _discourse(self, origin: Origin, by_user: bool, now: float) -> Discourse:
        if origin == "typed":
            return replace(await self._thread.discourse(), now=now)
        return Discourse(by_user, is_addressed=False, now=now)

    async def _speaker_and_time(self, message_id: int) -> tuple[str, float]:
        async with self._store.read() as db:
            found = await sessions.speaker_and_time(db, message_id)
        if found is None:
            raise MemtuiError(f"There is no message {message_id}. `memtui sessions --messages` lists them.")
        return found

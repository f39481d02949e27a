"""The order in which an answer is looked for: reasoned, quoted, with synonyms, guessed, and from a model."""

import time
from contextlib import suppress
from dataclasses import replace

from memtui.errors import StoreError
from memtui.language import lexicon
from memtui.language.questions import Question
from memtui.memory import attention, upkeep
from memtui.memory.acting import Agent
from memtui.memory.answers import reasoned
from memtui.memory.finding import Finder
from memtui.memory.happenings import about_events, is_about_events
from memtui.memory.implied import is_implied
from memtui.memory.later_news import later_than
from memtui.memory.merging import Merger
from memtui.memory.parts import Parts
from memtui.memory.passages import is_quotable
from memtui.memory.quoting import Quotations
from memtui.memory.reckoning import reckoned
from memtui.memory.replies import Answer
from memtui.models.chat import ModelError
from memtui.store import beliefs, documents, usage, words
from memtui.store.connection import Connection
from ona.beliefs import Belief
from ona.truth import Truth

UNKNOWN = Answer(None, "I don't know.", "unknown")


class Asking:
    """One question."""

    def __init__(self, parts: Parts, agent: Agent, merger: Merger, text: str, question: Question) -> None:
        self._parts = parts
        self._agent = agent
        self._merger = merger
        self._text = text
        self._question = question
        self._words = frozenset(word for query in question.queries for word in query.words)
        self._is_complete = True
        self._problems: list[str] = []
        # The beliefs that belong in the table.
        self._general: list[Belief] = []

    async def answer(self) -> Answer:
        found = await self._from_memory()
        merges = []
        if found is None and await self._may_synonyms_help():
            # Without an embedder, words are just not merged.
            with suppress(ModelError):
                merges = await self._merger.catch_up(self._words)
            found = await self._from_memory() if merges else None
        found = found or await self._by_reason(guess=True) or await self._from_model()
        if not self._question.narsese and not self._question.past.is_explicit:
            async with self._parts.store.read() as db:
                found = replace(found, later=await later_than(db, found, self._text))
        try:
            await self._note(found)
        except StoreError as error:
            # A full disk is no reason to withhold the answer.
            self._problems.append(str(error))
        asked = {word.partition(" ")[2] for word in self._words}
        merges = [merge for merge in merges if not asked.isdisjoint((merge.word, merge.into))]
        return replace(
            found, is_complete=self._is_complete, merges=merges, problems=[*self._problems, *found.problems]
        )

    async def _from_memory(self) -> Answer | None:
        if is_about_events(self._question):
            async with self._parts.store.read() as db:
                if found := await about_events(db, self._agent, self._question):
                    return found
        found = await self._by_reason(guess=False)
        # A quotation is what somebody said, so it goes before a guess, and before "I don't know why".
        if found is None or (found.short is None and self._question.asks == "why"):
            return await self._quoted() or found
        return found

    async def _quoted(self) -> Answer | None:
        async with self._parts.store.read() as db:
            if counted := await reckoned(db, self._text):
                return counted
            quotations = await Quotations.on(db, self._text, self._question)
        whole, reader = quotations.whole(), self._parts.reader
        try:
            # A server's model reads better, and nobody who has one should have to download another.
            if self._parts.model.is_server:
                return whole and (await self._read_by_server() or whole)
            return (await quotations.read_by(reader) if reader else None) or whole
        except ModelError as error:
            self._problems = [str(error)]
            return whole

    async def _read_by_server(self) -> Answer | None:
        # Imported here, because pydantic would slow every command that has no server.
        from memtui.memory.consulting import read_from

        items = [item for item in await attention.buffer(self._parts, self._text) if is_quotable(item.memory)]
        return await read_from(self._parts.model, self._text, items) if items else None

    async def _by_reason(self, *, guess: bool) -> Answer | None:
        if self._question.narsese and is_about_events(self._question):
            return None
        async with self._parts.store.read() as db:
            finder = Finder(db, self._question, await words.names_for(db, self._words))
            found = await (finder.guessed() if guess else finder.firm())
            self._is_complete &= finder.is_complete
            if not found:
                return None
            answer = await reasoned(db, self._question, found, finder.wording)
        self._general = [
            one.belief
            for one in found
            if one.query.view == "now" and one.belief in answer.beliefs and not is_implied(one.belief)
        ]
        return answer

    async def _may_synonyms_help(self) -> bool:
        """Loading the embedder takes seconds. Names never merge, so a stranger's name settles the matter."""
        nouns = [
            n
            for q in self._question.queries[:1]
            if q.fact
            for n in (q.fact.subject, q.fact.predicate.target)
            if n
        ]
        async with self._parts.store.read() as db:
            for name in (noun.text for noun in nouns if noun.is_name):
                if not await documents.matching(db, name, 1, memories_only=True):
                    return False
            return bool(self._words) and await words.any_besides(db, self._words)

    async def _from_model(self) -> Answer:
        parts = self._parts
        if self._question.narsese or not (parts.model.is_server or parts.settings.answer_from_model):
            return UNKNOWN
        # Imported here, because pydantic would slow every command that has no server.
        from memtui.memory.consulting import from_own_knowledge

        try:
            found = await self._read_by_server() if parts.model.is_server else None
            # A model knows nothing about the user.
            if (
                found is None
                and parts.settings.answer_from_model
                and not lexicon.has_first_person(self._text)
            ):
                found = await from_own_knowledge(parts.model, self._text)
        except ModelError as error:
            return replace(UNKNOWN, problems=[str(error)])
        return found or UNKNOWN

    async def _note(self, answer: Answer) -> None:
        """What is cited has been useful, and is read first from now on."""
        if answer.support:
            async with self._parts.store.write() as db:
                await usage.note_use(db, [memory.id for memory in answer.support], time.time())
                for belief in self._general if answer.basis == "reasoned" else ():
                    if not await _is_listed(db, belief):
                        await upkeep.record(db, belief)


async def _is_listed(db: Connection, belief: Belief) -> bool:
    row = await beliefs.find(db, belief.statement)
    return row is not None and Truth(row.frequency, row.confidence) == belief.truth

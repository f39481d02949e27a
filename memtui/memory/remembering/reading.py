"""Text to claims: by the small grammar, by the parser, and by a server's model if one is chosen."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace

from memtui.claims import Claim, Reading
from memtui.datatypes.memories import StoredMemory
from memtui.language.intents import is_pleasantry, is_question
from memtui.language.lexicon import load_dictionary, tokens_of
from memtui.language.mixed import looks_like_narsese, prose_sentences
from memtui.language.readers.parsed import Parses, Shown
from memtui.language.readers.text import READER, read_on, to_be_parsed
from memtui.language.referents import PRONOUNS, Discourse
from memtui.memory.parts import MemoryParts
from memtui.memory.search import attention
from memtui.models.chat import ModelError
from memtui.store.beliefs import events
from memtui.store.memories import memories
from memtui.store.memories.memories import LOOK_BACK, SECONDS_IN_MIND

_SENTENCES_PER_CALL = 12
_MAX_SENTENCE_LENGTH = 2000
# More sentences than this are read off the event loop.
_AT_ONCE = 20


def reader_name(parts: MemoryParts) -> str:
    return f"model {parts.model.label}" if parts.model.is_server else READER


async def by_grammar(
    sentences: Sequence[str], discourse: Discourse, parses: Parses | None = None
) -> tuple[Reading, Discourse]:
    """With no `parses`, only plain sentences are read, and no model is needed."""
    await load_dictionary()
    if len(sentences) > _AT_ONCE:
        return await asyncio.to_thread(read_on, sentences, discourse, parses)
    return read_on(sentences, discourse, parses)


async def parses_of(parts: MemoryParts, shown: Sequence[Shown]) -> tuple[Parses, list[str]]:
    """Also returns what went wrong, if the parser could not be used."""
    if parts.parser is None or not shown:
        return {}, []
    try:
        return dict(zip(shown, await parts.parser.parse(shown), strict=True)), []
    except ModelError as error:
        return {}, [f"{error} Only plain sentences are read until the parser works."]


async def parses_for(parts: MemoryParts, sentences: Sequence[str]) -> tuple[Parses, list[str]]:
    await load_dictionary()
    is_long = len(sentences) > _AT_ONCE
    return await parses_of(
        parts, await asyncio.to_thread(to_be_parsed, sentences) if is_long else to_be_parsed(sentences)
    )


async def locally(
    parts: MemoryParts, sentences: Sequence[str], discourse: Discourse
) -> tuple[Reading, Discourse]:
    parses, problems = await parses_for(parts, sentences)
    reading, after = await by_grammar(sentences, discourse, parses)
    return replace(reading, problems=[*reading.problems, *problems]), after


async def understand(
    parts: MemoryParts, sentences: Sequence[str], discourse: Discourse, kept_as: Sequence[int]
) -> tuple[Reading, Discourse]:
    """`kept_as` are the memories that hold the sentences, which the model is not shown as its context."""
    reading, after = await locally(parts, sentences, discourse)
    places = [place for place, sentence in enumerate(sentences) if _is_for_the_model(sentence)]
    if not parts.model.is_server or not places:
        return reading, after
    try:
        found, notes = await _by_model(parts, sentences, places, discourse, kept_as)
    except ModelError as error:
        return replace(
            reading, problems=[*reading.problems, f"{error} The text was read on this machine."]
        ), after
    covered = {claim.sentence for claim in found if not claim.is_imported and not claim.is_paraphrase}
    own = [claim for claim in reading.claims if claim.sentence not in covered]
    # Where this machine could read a sentence, a verb that it does not have is not needed.
    read = {claim.sentence for claim in own}
    claims = [*(claim for claim in found if not (claim.is_paraphrase and claim.sentence in read)), *own]
    claims.sort(key=lambda claim: claim.sentence)
    return Reading.of(claims, reading.problems + notes, len(sentences), reader_name(parts)), after


def _is_for_the_model(sentence: str) -> bool:
    is_other = looks_like_narsese(sentence) or is_question(sentence) or is_pleasantry(sentence)
    return not is_other and len(sentence) <= _MAX_SENTENCE_LENGTH


async def _by_model(
    parts: MemoryParts,
    sentences: Sequence[str],
    places: Sequence[int],
    discourse: Discourse,
    kept_as: Sequence[int],
) -> tuple[list[Claim], list[str]]:
    # Imported here, because pydantic would slow every command that has no server.
    from memtui.language.readers.by_server import extract

    claims, notes = [], []
    for start in range(0, len(places), _SENTENCES_PER_CALL):
        batch = places[start : start + _SENTENCES_PER_CALL]
        texts = [sentences[place] for place in batch]
        items = await attention.buffer(parts.outward, " ".join(texts))
        memory = attention.as_prompt([item for item in items if item.memory.id not in kept_as])
        found, dropped = await extract(
            parts.model, texts, memory, discourse, may_import=parts.settings.import_model_knowledge
        )
        claims += [replace(claim, sentence=batch[claim.sentence]) for claim in found]
        notes += dropped
    return claims, notes


async def discourse_of(parts: MemoryParts, memory: StoredMemory) -> Discourse:
    """What a stored memory was read with."""
    is_typed = memory.origin == "typed"
    earlier = await typed_before(parts, memory.said_at) if is_typed else []
    start = Discourse(memory.speaker in (None, "user"), is_typed, memory.said_at)
    return (await locally(parts, _last_sentences(earlier), start))[1]


def _last_sentences(earlier: Sequence[StoredMemory]) -> list[str]:
    """`earlier` are typed memories, newest first."""
    return [sentence for memory in earlier[::-1] for sentence in prose_sentences(memory.text)][-LOOK_BACK:]


def points_back(text: str) -> bool:
    return not PRONOUNS.isdisjoint(tokens_of(text[:_MAX_SENTENCE_LENGTH].lower()))


async def typed_before(parts: MemoryParts, moment: float) -> list[StoredMemory]:
    async with parts.store.read() as db:
        return await memories.typed_before(db, moment)


class Thread:
    """What "she" and "it" mean in the next thing that is typed, across restarts and other programs' turns."""

    def __init__(self, parts: MemoryParts) -> None:
        self._parts = parts
        self._discourse = Discourse()
        # The newest typed memory that it was made from, and the store's revision then.
        self._newest, self._revision = 0, -1
        # Whether the parser had a part in it. Starting the parser is worth it only for a pronoun.
        self._is_whole = False

    async def discourse(self, text: str = "") -> Discourse:
        """What `text` is to be read with."""
        now = time.time()
        typed = await typed_before(self._parts, now)
        async with self._parts.store.read() as db:
            state = typed[0].id if typed else 0, (await events.clock(db)).revision
        is_stale = state != (self._newest, self._revision) or now - self._discourse.now > SECONDS_IN_MIND
        if is_stale or (points_back(text) and not self._is_whole):
            sentences = _last_sentences(typed)
            parses, _ = await parses_for(self._parts, sentences if points_back(text) else [])
            reading, self._discourse = await by_grammar(sentences, Discourse(), parses)
            self._is_whole = points_back(text) or reading.reader == READER
            self._newest, self._revision = state
        self._discourse = replace(self._discourse, now=now)
        return self._discourse

    def go_on(self, discourse: Discourse, memory_id: int | None = None) -> None:
        self._discourse, self._newest = discourse, memory_id or self._newest

"""Text to claims: by the server's model if there is one, and by rule where that gives nothing."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace

from memtui.claims import Claim, Reading
from memtui.datatypes.memories import StoredMemory
from memtui.language.intents import is_pleasantry, is_question
from memtui.language.lexicon import load_dictionary
from memtui.language.mixed import looks_like_narsese, prose_sentences
from memtui.language.readers.text import READER, read_on, reading_of
from memtui.language.referents import Discourse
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


async def by_rule(sentences: Sequence[str], discourse: Discourse) -> tuple[Reading, Discourse]:
    await load_dictionary()
    if len(sentences) > _AT_ONCE:
        return await asyncio.to_thread(read_on, sentences, discourse)
    return read_on(sentences, discourse)


async def understand(
    parts: MemoryParts, sentences: Sequence[str], discourse: Discourse, kept_as: Sequence[int]
) -> tuple[Reading, Discourse]:
    """`kept_as` are the memories that hold the sentences, which the model is not shown as its context."""
    reading, after = await by_rule(sentences, discourse)
    places = [place for place, sentence in enumerate(sentences) if _is_for_the_model(sentence)]
    if not parts.model.is_server or not places:
        return reading, after
    try:
        found, notes = await _by_model(parts, sentences, places, discourse, kept_as)
    except ModelError as error:
        return replace(reading, problems=[*reading.problems, f"{error} The text was read by rule."]), after
    covered = {claim.sentence for claim in found if not claim.is_imported and not claim.is_paraphrase}
    by_rules = [claim for claim in reading.claims if claim.sentence not in covered]
    # Where the rules could read a sentence, a verb that it does not have is not needed.
    read = {claim.sentence for claim in by_rules}
    claims = [*(claim for claim in found if not (claim.is_paraphrase and claim.sentence in read)), *by_rules]
    claims.sort(key=lambda claim: claim.sentence)
    return reading_of(claims, reading.problems + notes, len(sentences), reader_name(parts)), after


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


async def discourse_after(earlier: Sequence[StoredMemory], start: Discourse) -> Discourse:
    """`earlier` are typed memories, newest first."""
    sentences = [sentence for memory in earlier[::-1] for sentence in prose_sentences(memory.text)]
    return (await by_rule(sentences[-LOOK_BACK:], start))[1]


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

    async def discourse(self) -> Discourse:
        now = time.time()
        typed = await typed_before(self._parts, now)
        async with self._parts.store.read() as db:
            state = typed[0].id if typed else 0, (await events.clock(db)).revision
        if state != (self._newest, self._revision) or now - self._discourse.now > SECONDS_IN_MIND:
            self._discourse = await discourse_after(typed, Discourse())
            self._newest, self._revision = state
        self._discourse = replace(self._discourse, now=now)
        return self._discourse

    def go_on(self, discourse: Discourse, memory_id: int | None = None) -> None:
        self._discourse, self._newest = discourse, memory_id or self._newest

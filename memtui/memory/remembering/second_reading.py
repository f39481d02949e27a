"""Models read a memory after it is kept, so that no failure of theirs can lose the text."""

from collections.abc import Sequence
from dataclasses import replace

from memtui.claims import Reading
from memtui.datatypes.replies import Remembered, net_changes
from memtui.language.mixed import prose_sentences
from memtui.language.readers.text import WITHOUT_PARSER
from memtui.language.referents import Discourse
from memtui.memory.beliefs import writing
from memtui.memory.parts import MemoryParts
from memtui.memory.remembering import drafting
from memtui.memory.remembering.reading import locally, understand
from memtui.store.memories import erasing, memories
from memtui.store.memories.memories import NewMemory


async def read_by_models(
    parts: MemoryParts, kept: Remembered, new: NewMemory, first: Reading, discourse: Discourse
) -> tuple[Remembered, Discourse | None]:
    """The memory with the models' claims in place of the grammar's, and the discourse after, if new."""
    sentences = list(prose_sentences(new.text))
    found = (
        None
        if new.details.own_claims is not None
        else await second(parts, sentences, discourse, first, [kept.id])
    )
    if found is None:
        return kept, None
    reading = drafting.as_sure(found[0].without_repeats(), new.details)
    return await adopt(parts, kept, new, first, reading), found[1]


async def second(
    parts: MemoryParts, sentences: Sequence[str], discourse: Discourse, first: Reading, kept_as: Sequence[int]
) -> tuple[Reading, Discourse] | None:
    """None if no model has anything to add. A server is asked only if the memories may be sent to one."""
    if parts.model.is_server and await may_leave(parts, kept_as):
        return await understand(parts, sentences, discourse, kept_as)
    return await locally(parts, sentences, discourse) if first.reader == WITHOUT_PARSER else None


async def may_leave(parts: MemoryParts, memory_ids: Sequence[int]) -> bool:
    async with parts.door.store.read() as db:
        return len(await memories.with_ids(db, memory_ids)) == len(memory_ids)


async def adopt(
    parts: MemoryParts, kept: Remembered, new: NewMemory, first: Reading, second: Reading
) -> Remembered:
    """Put the second reading in the place of the first, unless the memory was forgotten meanwhile."""
    async with parts.store.write() as db:
        if not await memories.with_ids(db, [kept.id]):
            return kept
        await memories.mark_read(db, kept.id, second.reader, second.unread)
        if second.claims == first.claims:
            return replace(kept, reading=replace(second, claims=kept.reading.claims))
        undone = await writing.withdraw(db, kept.id)
        await erasing.delete_claims(db, [kept.id])
        await memories.mark_recovered(db, kept.id)
        again = await writing.add_claims(db, parts.settings, kept.id, new, second)
    return replace(
        again, changes=net_changes([*kept.changes, *undone, *again.changes]), archived=kept.archived
    )

"""A server's model reads a memory after it is kept, so that no failure of the server can lose the text."""

from collections.abc import Sequence
from dataclasses import replace

from memtui.claims import Reading
from memtui.datatypes.replies import Remembered, net_changes
from memtui.language.mixed import prose_sentences
from memtui.language.referents import Discourse
from memtui.memory.beliefs import writing
from memtui.memory.parts import MemoryParts
from memtui.memory.remembering import drafting
from memtui.memory.remembering.reading import understand
from memtui.store.memories import erasing, memories
from memtui.store.memories.memories import NewMemory


async def read_by_server(
    parts: MemoryParts, kept: Remembered, new: NewMemory, by_rule: Reading, discourse: Discourse
) -> Remembered:
    """The memory with the server's claims in place of the rules', if it may be sent to one."""
    if (
        not parts.model.is_server
        or new.details.own_claims is not None
        or not await may_leave(parts, [kept.id])
    ):
        return kept
    reading, _ = await understand(parts, list(prose_sentences(new.text)), discourse, [kept.id])
    return await adopt(parts, kept, new, by_rule, drafting.as_sure(reading.without_repeats(), new.details))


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

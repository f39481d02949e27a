"""Purging: a memory's text leaves the file for good, and the places that still hold it are listed."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.language import lexicon
from memtui.language.mixed import prose_sentences
from memtui.memory import keeping, merging
from memtui.memory.parts import checked
from memtui.store import claims, documents, erasing, memories, resetting, withdrawn
from memtui.store.beliefs import Change
from memtui.store.connection import Connection
from memtui.store.database import Store, open_store
from memtui.store.details import Span
from memtui.store.erasing import Holder, Holding
from memtui.text import one_line

_MARK = "[purged]"
# A sentence as short as "Yes." turns up everywhere, and gives nothing away.
_MIN_WORDS = 3
# Memories whose words are ours, and only repeat the user's.
_OUR_OWN = ("verdict", "operation")


@dataclass(frozen=True, slots=True)
class Copy:
    kind: str
    id: int | None
    # A transcript's title, a memory's first words, or a backup's path.
    name: str


@dataclass(frozen=True, slots=True)
class Purged:
    ids: list[int]
    changes: list[Change]
    copies: list[Copy]
    # False when another program kept the write-ahead log from being emptied.
    is_scrubbed: bool
    # What the copies hold. It is in no file of ours, so they can be cleared only while this object lasts.
    passages: list[str] = field(repr=False, default_factory=list)

    @property
    def clearable(self) -> list[Copy]:
        """Another memory says more than the purged one did, so it is only pointed out."""
        return [copy for copy in self.copies if copy.kind != "memory"]


async def purge(store: Store, memory_id: int) -> Purged:
    async with store.read() as db:
        memory = await memories.find(db, memory_id)
        if memory is None:
            raise MemtuiError(f"There is no memory {memory_id}.")
        versions = [await memories.find(db, one) for one in await erasing.echoes(db, [memory_id])]
    texts = [one.text for one in versions if one and one.origin != "verdict"] or [memory.text]
    sentences = [one for text in texts for one in prose_sentences(text) if len(one.split()) >= _MIN_WORDS]
    passages = [passage.rstrip(".!?") or passage for passage in dict.fromkeys([*texts, *sentences])]
    return await _purge(store, [memory_id], passages, memory.message_id)


async def purge_text(store: Store, text: str) -> Purged:
    """Purge every memory that holds the text."""
    passages = [checked(text)]
    async with store.read() as db:
        ids = [one.id for one in await _holding(db, "memory", passages)]
    return await _purge(store, ids, passages, None)


async def clear_copies(store: Store, purged: Purged) -> bool:
    """Returns False if another program kept the write-ahead log from being emptied."""
    for copy in purged.copies:
        if copy.kind == "backup":
            async with open_store(copy.name, is_backup=True) as backup:
                await _clear(backup, await _copies_in(backup, purged.passages, None), purged.passages)
    return await _clear(store, purged.clearable, purged.passages)


async def reset(store: Store) -> Path | None:
    """Empty the memory, after backing up a store on disk. Returns the backup."""
    backup = await store.back_up()
    async with store.write() as db:
        await resetting.empty_the_mind(db, time.time())
        await erasing.compact_keywords(db)
    return backup


async def erase_memories(db: Connection, memory_ids: Sequence[int]) -> None:
    """Purge within the caller's transaction, without a list of copies. `Store.scrub` should follow."""
    texts = await documents.texts(db, memory_ids, forgotten_too=True)
    if texts:
        await _erase(db, list(texts), list(texts.values()))


async def _purge(store: Store, ids: list[int], passages: list[str], source: int | None) -> Purged:
    async with store.write() as db:
        ids, changes, dependents = await _erase(db, ids, passages)
    is_scrubbed = await store.scrub()
    copies = [copy for copy in await _copies_in(store, passages, source) if copy.kind != "turn"]
    copies += [Copy("memory", one.id, one_line(one.title, 40)) for one in dependents]
    for path in store.backups():
        copies += [Copy("backup", None, str(path))] * await _is_in_backup(path, passages)
    return Purged(ids, changes, list(dict.fromkeys(copies)), is_scrubbed, passages)


async def _erase(
    db: Connection, ids: Sequence[int], passages: Sequence[str]
) -> tuple[list[int], list[Change], list[Holding]]:
    """Also returns the memories whose claims still name what only these did, as one with a pronoun may."""
    ids = await erasing.echoes(db, ids)
    telltales = await _telltales(db, ids, passages)
    naming = [one for one in await erasing.claiming(db, telltales) if _pattern(telltales).search(one.text)]
    others = {one.id: await memories.find(db, one.id) for one in naming if one.id not in ids}
    ids = sorted([*ids, *(n for n, memory in others.items() if memory and memory.origin in _OUR_OWN)])
    statements = [claim.statement.text for claim in await claims.of_memories(db, ids)]
    changes = [
        change for one in await memories.with_ids(db, ids) for change in await keeping.withdraw(db, one.id)
    ]
    for word_id in await erasing.merged_into_words_of(db, ids):
        await merging.release(db, word_id)
    copies = [
        Span(message.id, *match.span())
        for message in await _holding(db, "message", passages)
        for match in _pattern(passages).finditer(message.text)
    ]
    await withdrawn.mark_purged(db, ids, copies)
    await erasing.delete_memories(db, ids)
    await erasing.delete_wishes(db, statements, telltales)
    said = await _holding(db, "turn", [*passages, *telltales])
    await erasing.delete_rows(db, "turn", [turn.id for turn in said])
    offered = await _holding(db, "suggestion", passages)
    await erasing.delete_rows(db, "suggestion", [suggestion.id for suggestion in offered])
    await erasing.compact_keywords(db)
    return ids, changes, [one for one in naming if one.id not in ids]


async def _telltales(db: Connection, ids: Sequence[int], passages: Sequence[str]) -> list[str]:
    """The names and numbers in the passages that the user has put in no other memory."""
    await lexicon.load_dictionary()
    words = {word for passage in passages for word in re.findall(r"[^\W_]{4,}", passage.casefold())}
    telltales = []
    for word in sorted(words - lexicon.FUNCTION_WORDS - {"self"}):
        if not lexicon.lemmas(word):
            found = await memories.with_ids(
                db, await documents.matching(db, word, len(ids) + 20, memories_only=True)
            )
            telltales += [word] * all(memory.id in ids or memory.origin in _OUR_OWN for memory in found)
    return telltales


async def _is_in_backup(path: Path, passages: Sequence[str]) -> bool:
    try:
        async with open_store(str(path), is_backup=True) as backup:
            return bool(await _copies_in(backup, passages, None))
    except MemtuiError:
        # One that cannot be opened may hold anything.
        return True


async def _copies_in(store: Store, passages: Sequence[str], source: int | None) -> list[Copy]:
    holders: tuple[Holder, ...] = ("message", "memory", "run", "turn", "draft", "suggestion")
    async with store.read() as db:
        found = {holder: await _holding(db, holder, passages) for holder in holders}
        if source and all(message.id != source for message in found["message"]):
            # The text was reworded when it was captured, so the whole message is its copy.
            found["message"].append(await erasing.message(db, source))
    copies = (Copy(holder, one.id, one_line(one.title, 40)) for holder in holders for one in found[holder])
    return list(dict.fromkeys(copies))


async def _clear(store: Store, copies: Sequence[Copy], passages: Sequence[str]) -> bool:
    pattern = _pattern(passages)
    async with store.write() as db:
        for copy in copies:
            if copy.kind == "message" and copy.id:
                text, count = pattern.subn(_MARK, (await erasing.message(db, copy.id)).text)
                await erasing.rewrite_message(db, copy.id, text if count else _MARK)
            elif copy.kind == "run" and copy.id:
                await erasing.delete_run(db, copy.id)
        await erasing.delete_rows(db, "draft", [one.id for one in await _holding(db, "draft", passages)])
        # A transcript without a title is named after its first words.
        for session_id, title in await erasing.session_titles(db):
            is_start = title.endswith("…") and any(one.startswith(title[:-1]) for one in passages)
            if is_start or pattern.search(title):
                await erasing.retitle(db, session_id, _MARK if is_start else pattern.sub(_MARK, title))
        await _erase(db, [copy.id for copy in copies if copy.kind == "memory" and copy.id], passages)
    return await store.scrub()


async def _holding(db: Connection, holder: Holder, passages: Sequence[str]) -> list[Holding]:
    pattern = _pattern(passages)
    longest_words = [max(passage.split(), key=len) for passage in passages]
    return [one for one in await erasing.holding(db, holder, longest_words) if pattern.search(one.text)]


def _pattern(passages: Sequence[str]) -> re.Pattern[str]:
    """Whole words, in any case and however the lines are broken."""
    spaced = (r"\s+".join(map(re.escape, one.split())) for one in sorted(passages, key=len, reverse=True))
    return re.compile(rf"(?<![A-Za-z0-9])(?:{'|'.join(spaced)})(?![A-Za-z0-9])", re.IGNORECASE)

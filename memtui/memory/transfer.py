"""The whole store to a file of JSON lines, and back."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from typing import Any, TextIO

from pydantic import ValidationError

from memtui.errors import MemtuiError
from memtui.language.lexicon import load_dictionary
from memtui.memory import keeping
from memtui.memory.upkeep import settle
from memtui.store import claims, exporting, indexes
from memtui.store.database import Store
from memtui.store.records import FORMAT, TYPES, VERSION, Record
from memtui.store.restoring import Restoration
from memtui.text import one_line

Counts = dict[str, int]
Progress = Callable[[str], None]

MAX_LINE_CHARACTERS = 2**27
_COUNTED = ("sessions", "messages", "memories", "claims", "turns", "runs")
_BATCH = 1000


async def export(store: Store, file: TextIO, progress: Progress) -> Counts:
    counts: Counter[str] = Counter()
    print(json.dumps({"format": FORMAT, "version": VERSION}), file=file)
    async with store.read() as db:
        async for batch in exporting.records(db):
            file.writelines(f"{json.dumps(record, ensure_ascii=False)}\n" for record in batch)
            counts[TYPES[batch[0]["type"]].table] += len(batch)
            progress(f"Exporting: {counts.total():,} records")
    print(json.dumps({"type": "end", "records": counts.total()}), file=file)
    return {table: counts[table] for table in _COUNTED}


async def restore(store: Store, file: TextIO, progress: Progress) -> Counts:
    """All or nothing. Returns how many are new."""
    await load_dictionary()
    try:
        async with store.write() as db:
            restoration = await Restoration.begin(db)
            for _, alike in groupby(_records(file), type):
                while batch := list(islice(alike, _BATCH)):
                    await restoration.add(batch)
                    progress(f"Restoring: {restoration.counts.total():,} new records")
            await restoration.finish()
            # Beside other memories, what replaces what and what follows must be worked out anew.
            added = [] if restoration.is_empty else sorted(restoration.added["memories"])
            for start in range(0, len(added), _BATCH // 10):
                await keeping.review(db, await claims.of_memories(db, added[start : start + _BATCH // 10]))
                progress(f"Reasoning: {start:,}/{len(added):,} memories")
    except UnicodeEncodeError:
        raise MemtuiError("it has half of a surrogate pair") from None
    return {table: restoration.counts[table] for table in _COUNTED}


async def reindex(store: Store) -> int:
    """Returns how many beliefs were mended."""
    await load_dictionary()
    async with store.write() as db:
        await indexes.rebuild(db)
        await indexes.clear_unfounded(db)
        return len(await settle(db, map(claims.parsed, await indexes.in_doubt(db))))


def _records(file: TextIO) -> Iterator[Record]:
    objects = _objects(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""))
    _, header = next(objects, (0, {}))
    if header.get("format") != FORMAT or not isinstance(version := header.get("version"), int):
        raise MemtuiError("it is not a memtui export. `memtui import` reads chat histories")
    if version not in range(1, VERSION + 1):
        raise MemtuiError(f"it has version {version}, and this memtui reads up to {VERSION}. Upgrade memtui")
    for count, (number, fields) in enumerate(objects):
        name = fields.get("type")
        if name == "end":
            if fields.get("records") != count or next(objects, None):
                raise MemtuiError(f"line {number:,} ends it, but lines were added or removed")
            return
        if not isinstance(name, str) or name not in TYPES:
            raise MemtuiError(f"line {number:,} has the unknown type {one_line(repr(name), 40)}")
        try:
            yield TYPES[name].model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"][:4]))
            raise MemtuiError(f"line {number:,} has a bad {place}: {one_line(first['msg'], 100)}") from None
    raise MemtuiError("it was cut off before its end")


def _objects(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    is_first = True
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict) and not is_first:
            is_long = len(line) >= MAX_LINE_CHARACTERS
            fault = (
                f"has over {MAX_LINE_CHARACTERS:,} characters" if is_long else "is cut off, or no JSON object"
            )
            raise MemtuiError(f"line {number:,} {fault}")
        yield number, fields if isinstance(fields, dict) else {}
        is_first = False

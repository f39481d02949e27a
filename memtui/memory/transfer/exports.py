"""The whole store to a file of JSON lines, and back."""

import json
import zlib
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby, islice
from typing import TextIO

from memtui.datatypes.transfers import COUNTED, MergeOutcome, RivalEdit
from memtui.errors import MemtuiError
from memtui.language.lexicon import load_dictionary
from memtui.memory.beliefs.table import settle
from memtui.memory.transfer.export_lines import read_records
from memtui.memory.transfer.joining import TransferProgress, join
from memtui.store.beliefs import claims
from memtui.store.connection import Connection
from memtui.store.database import Store
from memtui.store.maintenance import indexes
from memtui.store.transfer import edits, exporting
from memtui.store.transfer.records import FORMAT, TYPES, VERSION, Exported
from memtui.store.transfer.restoring import Restoration

Counts = dict[str, int]

_BATCH = 1000


async def export(
    store: Store, file: TextIO, progress: TransferProgress, without: Collection[str] = ()
) -> Counts:
    """Write the store's records as JSON lines. `without` names types of record to leave out."""
    counts: Counter[str] = Counter()
    checksum = 0
    print(json.dumps({"format": FORMAT, "version": VERSION}), file=file)
    async with store.read() as db:
        async for batch in exporting.records(db, without):
            lines = "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in batch)
            file.write(lines)
            checksum = zlib.crc32(lines.encode(), checksum)
            counts[TYPES[batch[0]["type"]].table] += len(batch)
            progress(f"Exporting: {counts.total():,} records")
    print(json.dumps({"type": "end", "records": counts.total(), "crc32": checksum}), file=file)
    return {table: counts[table] for table in COUNTED}


async def restore(store: Store, file: TextIO, progress: TransferProgress) -> Counts:
    """Merge an export into the store. Returns how many records are new."""
    return (await merge(store, file, progress)).added


async def merge(store: Store, file: TextIO, progress: TransferProgress) -> MergeOutcome:
    """Take in an export, all or nothing, and say all that it changed."""
    await load_dictionary()
    async with store.write() as db:
        joined = await take_in(db, read_records(file), progress)
    await scrub_after(store, joined)
    return joined


async def take_in(db: Connection, records: Iterable[Exported], progress: TransferProgress) -> MergeOutcome:
    """Merge an export within the caller's transaction. `scrub_after` should follow."""
    restoration = await Restoration.begin(db)
    try:
        for _, alike in groupby(records, type):
            while batch := list(islice(alike, _BATCH)):
                await restoration.add(batch)
                progress(f"Restoring: {restoration.counts.total():,} new records")
    except UnicodeEncodeError:
        raise MemtuiError("it has half of a surrogate pair") from None
    return await join(db, restoration, progress)


async def scrub_after(store: Store, joined: MergeOutcome) -> None:
    if joined.needs_scrub:
        joined.needs_scrub = not await store.scrub()


async def rival_edits(store: Store) -> list[list[RivalEdit]]:
    """The memories that were edited in more than one store, each as its edits."""
    async with store.read() as db:
        return await edits.rivals(db)


async def reindex(store: Store) -> int:
    """Rebuild the indexes, and review the beliefs. Returns how many beliefs were mended."""
    await load_dictionary()
    async with store.write() as db:
        await indexes.rebuild(db)
        await indexes.clear_unfounded(db)
        return len(await settle(db, map(claims.parsed, await indexes.in_doubt(db))))

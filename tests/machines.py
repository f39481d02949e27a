"""Stores that stand for several machines."""

import io
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from memtui.memory.purging import purging
from memtui.memory.transfer import exports, syncing
from memtui.store.database import open_store
from memtui.store.maintenance import indexes
from tests.support import Talk, workspace_over


def quietly(status):
    pass


class Machine:
    def __init__(self, store, folder):
        self.store = store
        self.folder = folder
        self.workspace = workspace_over(store)
        self.talk = Talk(self.workspace.service)
        self.amend = self.workspace.service.amend

    async def sync(self, may_wait=False):
        exchange = await syncing.sync(self.store, self.folder, quietly)
        assert may_wait or not exchange.waiting, exchange.waiting
        return exchange

    async def export(self):
        await exports.export(self.store, file := io.StringIO(), quietly)
        return file.getvalue()

    async def restore(self, text):
        return await exports.merge(self.store, io.StringIO(text), quietly)

    async def column(self, sql, *parameters):
        async with self.store.read() as db:
            return await db.column(sql, *parameters)

    async def run(self, sql, *parameters):
        async with self.store.write() as db:
            await db.run(sql, *parameters)

    async def texts(self, condition="1"):
        """Of the memories in force."""
        sql = f"SELECT text FROM memories WHERE forgotten_at IS NULL AND {condition}"
        return sorted(await self.column(sql))

    async def id_of(self, words):
        return (await self.column("SELECT max(id) FROM memories WHERE instr(text, ?)", words))[0]

    async def purge(self, words):
        """With the copies in the store."""
        await purging.clear_copies(self.store, await purging.purge(self.store, await self.id_of(words)))

    async def beliefs(self):
        return {text: row for text, row in (await self.talk.table()).items() if row[2] != "retracted"}

    async def narsese(self):
        rows = await self.workspace.service.listing.beliefs()
        return " ".join(sorted(row.narsese for row in rows if row.basis != "retracted"))

    async def is_sound(self):
        async with self.store.write() as db:
            return await indexes.damage(db) == await indexes.faults(db) == []

    def holds(self, word):
        """Whether any byte of the store's files spells it."""
        path = Path(self.store.name)
        files = [file for file in (path, Path(f"{path}-wal")) if file.exists()]
        return any(word.lower().encode() in file.read_bytes().lower() for file in files)


@asynccontextmanager
async def machines(place, names):
    async with AsyncExitStack() as stack:
        stores = [await stack.enter_async_context(open_store(str(place / f"{name}.db"))) for name in names]
        yield [Machine(store, place / "folder") for store in stores]


async def swap_exports(one, other):
    texts = await one.export(), await other.export()
    await other.restore(texts[0])
    await one.restore(texts[1])


async def sync_until_quiet(*all_of_them):
    for _ in range(5):
        if not any([(await machine.sync()).is_written for machine in all_of_them]):
            return
    raise AssertionError("the files never settle")

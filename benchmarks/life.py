"""A store of memories like a person's: a few names and words are in very many of them, and most in few."""

import asyncio
import random
import re
import sqlite3
import zlib
from contextlib import closing
from functools import cache
from itertools import accumulate

import numpy as np

from memtui import scripts
from memtui.models.choice import choose_chat_model
from memtui.models.embedded import Reranker
from memtui.settings import Settings
from memtui.store.connection import Connection
from memtui.store.database import Store, open_store
from memtui.workspace import Workspace

SIZES = (1000, 10_000, 100_000)
_DIMENSIONS = 384
_SYLLABLES = [a + b for a in "bdfgklmnprtvz" for b in "aeiou"]
_STATEMENTS = (
    "{person} likes {thing}.",
    "{person} works at {firm}.",
    "{person} lives in {town}.",
    "{person} is a {trade}.",
    "{person} knows {other}.",
    "{person} does not like {thing}.",
    "{firm} uses {tool}.",
    "I use {tool}.",
    "We talked with {person} about {thing} and {topic}, though nothing came of it.",
    "Note from {firm}: ask whether {tool} can handle {topic} before the trip to {town}",
    "The trouble with {topic}, as {person} put it, is that {thing} gets in the way",
)
_TRADES = "nurse baker teacher lawyer painter farmer doctor driver writer dancer".split()  # noqa: SIM905


class Skewed:
    def __init__(self, chance, count, ending):
        self._chance = chance
        self.words = ["".join(chance.choices(_SYLLABLES, k=3)) + ending for _ in range(count)]
        self._weights = list(accumulate(1 / rank for rank in range(1, count + 1)))

    def __call__(self):
        return self._chance.choices(self.words, cum_weights=self._weights)[0]


class Life:
    """Three in four of its sentences give claims. The commonest person is in 7% of them."""

    def __init__(self, seed=1):
        self._chance = chance = random.Random(1)
        sizes = {"person": (20_000, "n"), "firm": (3000, "x"), "town": (1000, "m"), "tool": (3000, "k")}
        sizes |= {"thing": (8000, "l"), "topic": (20_000, "t")}
        self.kinds = {name: Skewed(chance, *size) for name, size in sizes.items()}
        chance.seed(seed)

    def sentence(self):
        words = {name: draw() for name, draw in self.kinds.items()} | {"other": self.kinds["person"]()}
        words = {name: word if name in ("thing", "topic") else word.title() for name, word in words.items()}
        return self._chance.choice(_STATEMENTS).format(**words, trade=self._chance.choice(_TRADES))

    def query(self):
        return f"what did {self.kinds['person']()} say about {self.kinds['thing']()}"


@cache
def _direction(word):
    return np.random.default_rng(zlib.crc32(word.encode())).standard_normal(_DIMENSIONS, dtype=np.float32)


class WordSums:
    """Vectors of the real size, made at once, so that embedding is in no figure."""

    name = Settings("").embedding_model

    async def embed(self, texts, *, as_query=False):
        sums = (sum(map(_direction, re.findall(r"\w+", text.lower()) or [""])) for text in texts)
        return [(vector / np.linalg.norm(vector)).astype("<f4").tobytes() for vector in sums]


def workspace_of(store):
    settings = Settings(store.name)
    return Workspace(
        store,
        choose_chat_model(settings, print),
        WordSums(),
        Reranker(settings.reranking_model, print),
        settings,
    )


def build(folder):
    """Every memory goes in as a user's does. Returns the store of each size, which is made only once."""
    folder.mkdir(exist_ok=True)
    paths = {size: folder / f"{size}.db" for size in SIZES}
    if not all(path.exists() for path in paths.values()):
        for path in paths.values():
            path.unlink(missing_ok=True)
        asyncio.run(_fill(paths))
    return paths


class _SameThread:
    """Building is twice as fast with no thread between us and SQLite, and no wait for the disk."""

    def __init__(self, db):
        self._db = db

    async def execute_fetchall(self, sql, parameters):
        return self._db.execute(sql, parameters).fetchall()

    async def executemany(self, sql, rows):
        self._db.executemany(sql, rows)

    async def rollback(self):
        self._db.rollback()


async def _fill(paths):
    life = Life()
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        async with open_store(str(paths[min(SIZES)])):
            pass
        with closing(sqlite3.connect(paths[min(SIZES)])) as empty:
            empty.backup(db)
        db.execute("PRAGMA foreign_keys = ON")
        db.create_function("casefold", 1, str.casefold)
        db.create_function("indexed_text", 1, scripts.indexed)
        connection = Connection(_SameThread(db), 0, is_read_only=False)
        workspace = workspace_of(Store(":memory:", connection, connection))
        general = [*(f"{trade.title()}s are workers." for trade in _TRADES), "Workers need rest."]
        for count in range(1, max(SIZES) + 1):
            await workspace.service.remember(general.pop() if general else life.sentence())
            if count % 1000 == 0:
                print(f"\rBuilding: {count:,}", end="", flush=True)
            if count in paths:
                await workspace.search.index.catch_up()
                with closing(sqlite3.connect(paths[count])) as copy:
                    db.backup(copy)
    print()

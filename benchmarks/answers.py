"""The speed and memory of answering with the default models, each as a ratio within this run.

Building the stores takes a few minutes. Give a folder to keep them in for the next run.
"""

import asyncio
import json
import random
import sqlite3
import sys
import tempfile
import time
from contextlib import AsyncExitStack, closing
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from life import Life
from measuring import MEMTUI, environment, measured

from memtui.language.pieces import pieces_of
from memtui.sessions.files import in_pasted
from memtui.sessions.importer import import_all
from memtui.settings import Settings
from memtui.store.database import open_store
from memtui.workspace import open_workspace

SIZES, STARTS, ROUNDS = (1000, 100_000), 5, 3
COLD_ASK, COLD_SEARCH, GROWTH, MEGABYTES = 0.5, 0.3, 2, 1200
FACTS = {
    "btw my neurologist is dr imrie, she is very thorough": ("who is my neurologist", "imrie"),
    "we host the wiki at Hetzner because the old bill doubled": ("where is the wiki hosted?", "Hetzner"),
    "I practise the cello for 40 minutes a day now.": ("How long do I practise each day?", "40 minutes"),
    "Our boiler was serviced in October, by a firm in Leith.": ("When was the boiler serviced?", "October"),
    "my bike lock's code is 7391, do not let me forget": ("what is the code of my bike lock", "7391"),
}
_COMMON = (
    "I have a question about the code and the day when we host it.",
    "How long is that, and what is it for?",
)


def conversations(texts):
    for start in range(0, len(texts), 10):
        turns = enumerate(texts[start : start + 10], start)
        yield {
            "messages": [
                {"role": ("user", "assistant")[n % 2], "content": t, "time": 1.7e9 + n} for n, t in turns
            ]
        }


async def fill(models, path, size):
    """The first 1,000 messages are embedded. The other vectors are mixtures of theirs, to save hours."""
    life, chance = Life(), random.Random(1)
    texts = [
        " ".join([chance.choice(_COMMON), *(life.sentence() for _ in range(12 if n % 2 else 1))])
        for n in range(size)
    ]
    texts[100 : 100 + 20 * len(FACTS) : 20] = FACTS
    records = list(conversations(texts))
    async with open_store(str(path)) as store:
        await import_all(store, in_pasted(json.dumps(records[:100])))
        await models.over(store).search.index.catch_up()
        for start in range(100, len(records), 1000):
            await import_all(store, in_pasted(json.dumps(records[start : start + 1000])))
    with closing(sqlite3.connect(path)) as db, db:
        real = db.execute(
            "SELECT vector FROM pieces JOIN messages ON messages.id = -document WHERE length(text) > 99"
        )
        vectors = [np.frombuffer(vector, np.int8) // 2 for (vector,) in real]
        waiting = db.execute("SELECT embedder_id, document, voice, time FROM unindexed").fetchall()
        db.executemany(
            "INSERT INTO pieces VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (
                (*row, *span, sum(chance.sample(vectors, 2)).tobytes())
                for row in waiting
                for span in pieces_of(
                    db.execute("SELECT text FROM messages WHERE id = ?", [-row[1]]).fetchone()[0]
                )
            ),
        )
        db.execute("DELETE FROM unindexed")


async def warm(paths):
    """The median seconds of an answer at each size, and the megabytes of the models at their peak."""
    async with AsyncExitStack() as stack:
        models = await stack.enter_async_context(open_workspace(Settings(":memory:")))
        for size, path in paths.items():
            if not path.exists():
                await fill(models, path, size)
        minds = {
            s: models.over(await stack.enter_async_context(open_store(str(paths[s])))).service for s in SIZES
        }
        times, peak = {size: [] for size in SIZES}, 0
        for _ in range(ROUNDS + 1):
            for question, expected in FACTS.values():
                for size, service in minds.items():
                    started = time.perf_counter()
                    answer = await service.ask(question)
                    times[size].append(time.perf_counter() - started)
                    assert answer.basis == "quoted" and expected in answer.short, (question, answer.text)
                    peak = max(peak, sum(child.memory_info().rss for child in psutil.Process().children()))
    return [median(times[size][len(FACTS) :]) for size in SIZES], peak / 1e6


def cold(paths, env):
    question, expected = next(iter(FACTS.values()))
    commands = {"import": [sys.executable, "-c", "import sentence_transformers; print('imrie')"]}
    for size, path in paths.items():
        commands[f"ask among {size:,}"] = [MEMTUI, "--db", path, "ask", question]
        commands[f"search among {size:,}"] = [MEMTUI, "--db", path, "search", question]
    times = {name: [] for name in commands}
    for _ in range(STARTS):
        for name, command in commands.items():
            output, seconds, _ = measured(command, env)
            assert expected in output, output
            times[name].append(seconds)
    return {name: median(seconds) for name, seconds in times.items()}


def main(folder):
    with tempfile.TemporaryDirectory() as home:
        (folder := folder or Path(home)).mkdir(exist_ok=True)
        paths = {size: folder / f"messages-{size}.db" for size in SIZES}
        (small, large), megabytes = asyncio.run(warm(paths))
        starts = cold(paths, environment(home))
    print(f"warm answer: {small:.2f} s and {large:.2f} s, {large / small:.2f}× (target {GROWTH})")
    print(f"the three models: {megabytes:.0f} MB (target {MEGABYTES})")
    print(f"import sentence_transformers: {(base := starts.pop('import')):.2f} s")
    ratios = {name: seconds / base for name, seconds in starts.items()}
    for name, ratio in ratios.items():
        print(f"cold {name}: {starts[name]:.2f} s, {ratio:.2f}×")
    print(f"targets among {SIZES[0]:,}: ask {COLD_ASK}, search {COLD_SEARCH}")
    is_slow = ratios["ask among 1,000"] > COLD_ASK or ratios["search among 1,000"] > COLD_SEARCH
    return is_slow or large / small > GROWTH or megabytes > MEGABYTES


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else None))

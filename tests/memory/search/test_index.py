"""The queue of texts to embed, and the vectors of their pieces."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from memtui.memory.purging import purging
from memtui.store.database import open_store
from tests.memory.answering.conftest import chat_on
from tests.scripted import WordEmbedder
from tests.support import workspace_over


async def by_meaning(workspace, query):
    return [(hit.kind, hit.id) for hit in await workspace.search.find(query, 3, by_meaning=True)]


async def test_memories_come_first_and_then_the_users_newest_words(workspace):
    await chat_on(workspace.store, "2026-01-01", "old", "old reply")
    await chat_on(workspace.store, "2026-02-01", "new", "new reply")
    await workspace.service.remember("kept")
    await workspace.search.index.catch_up()
    assert workspace.embedder.embedded == ["kept", "new", "old", "new reply", "old reply"]


async def test_the_end_of_a_long_message_is_found_by_meaning(workspace):
    await chat_on(
        workspace.store, "2026-01-01", "So it goes on and on. " * 400 + "\n" + "Sell the couch. " * 25
    )
    await workspace.search.index.catch_up()
    assert await by_meaning(workspace, "sofa") == [("message", 1)]


async def test_a_cleared_message_is_embedded_again_without_what_was_purged(workspace):
    await chat_on(workspace.store, "2026-01-01", "Sell the couch.", "Water the fern.")
    await workspace.search.index.catch_up()
    assert await by_meaning(workspace, "sofa") == [("message", 1)]
    await purging.clear_copies(workspace.store, await purging.purge_text(workspace.store, "couch"))
    assert await workspace.search.index.backlog() == 1
    await workspace.search.index.catch_up()
    assert await by_meaning(workspace, "sofa") == []


async def test_what_a_reset_removed_crowds_nothing_out(workspace, talk):
    await talk(*["couch"] * 60)
    await workspace.search.index.catch_up()
    await by_meaning(workspace, "sofa")
    await talk("*reset", "an old couch")
    await workspace.search.index.catch_up()
    assert await workspace.search.memories_near("sofa", 3) == [61]


async def test_the_vectors_of_format_4_serve_until_their_texts_are_indexed_again(tmp_path):
    path = shutil.copy(Path(__file__).parents[2] / "fixtures" / "format-4.db", tmp_path)
    (vector,) = await WordEmbedder().embed(["couch"])
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("REPLACE INTO vectors (model, document, vector) VALUES ('words', -1, ?)", [vector])
    async with open_store(str(path)) as store:
        workspace = workspace_over(store)
        assert await by_meaning(workspace, "sofa") == [("message", 1)]
        assert await workspace.search.index.backlog() > 0
        await workspace.search.index.catch_up()
        assert await by_meaning(workspace, "sofa") == []

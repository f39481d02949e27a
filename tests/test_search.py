import pytest

from memtui.memory.calibration import UNRELATED_TEXTS
from memtui.sessions.files import in_pasted
from memtui.sessions.importer import import_all


async def found(workspace, query, **options):
    return [
        (hit.kind, hit.id)
        for hit in await workspace.search.find(query, 10, **{"by_meaning": False} | options)
    ]


async def test_keywords_find_memories_and_messages_with_no_model(workspace):
    await import_all(
        workspace.store, in_pasted("You: Which café brews oolong?\nAssistant: The one by the river.")
    )
    await workspace.mind.remember("Oolong is a tea. 我喜欢乌龙茶")
    assert sorted(await found(workspace, "the oolong")) == [("memory", 1), ("message", 1)]
    assert await found(workspace, "ool", memories_only=True) == [("memory", 1)]
    assert await found(workspace, "CAFE brewing") == [("message", 1)]
    assert await found(workspace, "乌龙") == [("memory", 1)]
    assert workspace.embedder.embedded == []


@pytest.mark.parametrize(
    "query", ['"tea', "tea AND", "NOT tea", "tea*(", "text:tea", "tea'; --", "tea\0\ud800"], ids=ascii
)
async def test_a_query_is_never_syntax(workspace, query):
    await workspace.mind.remember("Oolong is a tea.")
    assert await found(workspace, query) == [("memory", 1)]


async def test_meaning_finds_what_keywords_miss_and_each_text_is_embedded_once(workspace):
    await import_all(workspace.store, in_pasted("You: one\nAssistant: two"))
    for text in ("Sell the couch.", "Water the fern."):
        await workspace.mind.remember(text)
        await workspace.search.catch_up(lambda done: None)
        assert await found(workspace, "sofa", by_meaning=True) == [("memory", 1)]
    assert await found(workspace, "sofa") == []
    stored = [text for text in workspace.embedder.embedded if text not in UNRELATED_TEXTS]
    assert stored == ["Sell the couch.", "one", "two", "Water the fern."]


async def test_another_embedder_starts_its_own_index(workspace):
    await workspace.mind.remember("Sell the couch.")
    await workspace.search.catch_up(lambda done: None)
    assert await workspace.search.backlog() == 0
    workspace.embedder.name = "another"
    assert await workspace.search.backlog() == 1


async def test_a_forgotten_memory_is_not_found(workspace):
    kept = await workspace.mind.remember("Sell the couch.")
    await workspace.search.catch_up(lambda done: None)
    await workspace.mind.amend.forget(kept.id)
    assert await found(workspace, "couch", by_meaning=True) == []

import json

import numpy as np
import pytest

from memtui.memory.search.calibration import UNRELATED_TEXTS
from memtui.models.embedded import Embedder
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
    await workspace.service.remember("Oolong is a tea. 我喜欢乌龙茶")
    assert sorted(await found(workspace, "the oolong")) == [("memory", 1), ("message", 1)]
    assert await found(workspace, "ool", memories_only=True) == [("memory", 1)]
    assert await found(workspace, "CAFE brewing") == [("message", 1)]
    assert await found(workspace, "乌龙") == [("memory", 1)]
    assert workspace.embedder.embedded == []


@pytest.mark.parametrize(
    "query", ['"tea', "tea AND", "NOT tea", "tea*(", "text:tea", "tea'; --", "tea\0\ud800"], ids=ascii
)
async def test_a_query_is_never_syntax(workspace, query):
    await workspace.service.remember("Oolong is a tea.")
    assert await found(workspace, query) == [("memory", 1)]


async def test_meaning_finds_what_keywords_miss_and_each_text_is_embedded_once(workspace):
    await import_all(workspace.store, in_pasted("You: one\nAssistant: two"))
    for text in ("Sell the couch.", "Water the fern."):
        await workspace.service.remember(text)
        await workspace.search.index.catch_up()
        assert await found(workspace, "sofa", by_meaning=True) == [("memory", 1)]
    assert await found(workspace, "sofa") == []
    stored = [text for text in workspace.embedder.embedded if text not in UNRELATED_TEXTS]
    assert stored == ["Sell the couch.", "one", "two", "Water the fern."]


async def test_another_embedder_starts_its_own_index(workspace):
    await workspace.service.remember("Sell the couch.")
    await workspace.search.index.catch_up()
    assert await workspace.search.index.backlog() == 0
    workspace.embedder.name = "another"
    assert await workspace.search.index.backlog() == 1


async def test_a_forgotten_memory_is_not_found(workspace):
    kept = await workspace.service.remember("Sell the couch.")
    await workspace.search.index.catch_up()
    await workspace.service.amend.forget(kept.id)
    assert await found(workspace, "couch", by_meaning=True) == []


async def ranked(workspace, query, *sittings):
    """Each sitting is a date and its messages. Returns the texts that are found, best first."""
    records = [
        {"messages": [{"role": "user", "content": t, "time": day} for t in texts]} for day, *texts in sittings
    ]
    await import_all(workspace.store, in_pasted(json.dumps(records)))
    await workspace.search.index.catch_up()
    return [hit.text for hit in await workspace.search.find(query, 10, by_meaning=True)]


async def test_the_reply_to_a_matching_question_is_found(workspace):
    sitting = ("2024-05-03", "Hello.", "Which glaze survived?", "Celadon.", "Bye.")
    assert await ranked(workspace, "glaze", sitting) == ["Which glaze survived?", "Celadon."]


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("What did Bo buy?", "Bo: Bought a kiln, Ada."),
        ("What did Ada buy?", "Ada: Bought a loom, Bo."),
        ("What was bought on 3 May 2024?", "Bo: Bought a kiln, Ada."),
        ("bought in August", "Ada: Bought a loom, Bo."),
    ],
)
async def test_the_speaker_and_the_date_that_a_query_names_count(workspace, query, best):
    sittings = [
        ("2024-05-04", "Hi.", "Bo: Bought a kiln, Ada."),
        ("2024-08-09", "Ho.", "Ada: Bought a loom, Bo."),
    ]
    assert (await ranked(workspace, query, *sittings))[0] == best


async def test_what_is_not_embedded_yet_is_found_by_its_words(workspace):
    await ranked(workspace, "fern", ("2024-05-03", "Water the fern."))
    await workspace.service.remember("Sell the couch. 我喜欢乌龙茶")
    for query in ("couch", "cou", "乌龙"):
        assert await found(workspace, query, by_meaning=True) == [("memory", 1)]


async def test_an_embedder_that_makes_everything_similar_finds_and_merges_no_more(workspace, talk):
    plain = workspace.embedder.embed

    async def crowded(texts, *, as_query=False):
        vectors = [np.frombuffer(vector, "<f4") for vector in await plain(texts)]
        return [np.append(0.1**0.5 * vector, 0.9**0.5).astype("<f4").tobytes() for vector in vectors]

    workspace.embedder.embed = crowded
    await talk("I bought a couch.", "I sold a lamp.")
    await workspace.search.index.catch_up()
    assert await found(workspace, "sofa", by_meaning=True) == [("memory", 1)]
    assert await talk.short("Did I buy a sofa?") == "yes"
    assert [(one.word, one.into) for one in await workspace.service.merger.merges()] == [("sofa", "couch")]


def test_a_folder_with_new_weights_has_a_new_index(tmp_path):
    names = set()
    for weights in (b"one", b"other", None):
        if weights:
            (tmp_path / "model.safetensors").write_bytes(weights)
        names.add(Embedder(str(tmp_path), print).name)
    assert len(names) == 2

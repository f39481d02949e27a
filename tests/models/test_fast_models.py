"""The 8-bit models: beside their references, and when their files or their conversion fail."""

import asyncio
import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

from memtui import default_models
from memtui.models.embedded import Embedder, Reranker
from memtui.models.process import unreported
from memtui.settings import Settings
from memtui.workspace import open_workspace
from tests.conftest import MODEL_CACHE
from tests.memory.answering.conftest import chat_on
from tests.support import MEMTUI, run, run_json, wait_for

pytestmark = pytest.mark.real_model

TEXTS = ["My cat is called Miso.", "invoices go out monthly", "Der Zug fährt um acht.", "kiln " * 90]


def children():
    found = {}
    for process in psutil.Process().children():
        with suppress(psutil.Error, ValueError):
            found[process.cmdline()[process.cmdline().index("memtui.models.child") + 1]] = process
    return found


async def test_they_agree_with_sentence_transformers():
    from sentence_transformers import CrossEncoder, SentenceTransformer

    embedder, reranker = (
        Embedder(default_models.EMBEDDER, unreported),
        Reranker(default_models.RERANKER, unreported),
    )
    try:
        vectors = [np.frombuffer(vector, "<f4") for vector in await embedder.embed(TEXTS)]
        scores = await reranker.score("what is my pet's name?", TEXTS)
    finally:
        await asyncio.gather(embedder.close(), reranker.close())
    cache = str(Path(MODEL_CACHE, "hub"))
    reference = SentenceTransformer(default_models.EMBEDDER, cache_folder=cache)
    expected = reference.encode(TEXTS, prompt="passage: ", normalize_embeddings=True)
    assert (np.sum(expected * vectors, axis=1) > 0.995).all()
    pairs = [("what is my pet's name?", text) for text in TEXTS]
    assert scores == pytest.approx(
        CrossEncoder(default_models.RERANKER, cache_folder=cache).predict(pairs), abs=0.4
    )


async def test_no_torch_is_on_the_way_to_an_answer_and_only_the_indexer_has_low_priority():
    async with open_workspace(Settings(":memory:")) as workspace:
        await chat_on(workspace.store, "2026-01-01", "btw my cat is called Miso")
        assert (await workspace.service.ask("what is my pet's name?")).short == "Miso"
        await chat_on(workspace.store, "2026-01-02", *(f"Remark {n}." for n in range(100)))
        seen = {}

        def look(done):
            for role, process in children().items():
                has_torch = any("libtorch" in area.path for area in process.memory_maps())
                seen[role] = (process.nice() > os.nice(0), has_torch)

        await workspace.index_in_background(look)
        waited_for = dict.fromkeys(["embedder", "reranker", "reader"], (False, False))
        assert seen == waited_for | {"indexer": (True, False)}
        assert "indexer" not in children() and await workspace.search.index.backlog() == 0


def test_an_interrupted_conversion_starts_again_and_a_damaged_copy_is_made_again(home, monkeypatch):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(home / "assets"))
    run("remember", "The couch needs new cushions.")
    with subprocess.Popen([*MEMTUI, "search", "sofa"], stderr=subprocess.DEVNULL) as search:
        wait_for(lambda: list(home.glob("assets/memtui/*.partial")), seconds=200)
        family = psutil.Process(search.pid).children(recursive=True)
        search.kill()
    wait_for(lambda: not any(one.is_running() and one.status() != "zombie" for one in family))
    assert "Converting" in run("search", "sofa").stderr
    (weights,) = home.glob("assets/memtui/*/model.bin")
    with weights.open("r+b") as file:
        file.seek(10**7)
        file.write(b"damage")
    mended = run("search", "sofa")
    assert "Converting" in mended.stderr and "couch" in mended.stdout
    assert run("search", "sofa").stderr == ""


def test_damaged_weights_are_named_with_the_remedy_and_the_rest_works(home, monkeypatch):
    run("remember", "Tom is a cat.")
    run("search", "cat")
    name = f"models--{default_models.EMBEDDER.replace('/', '--')}"
    folder = shutil.copytree(Path(MODEL_CACHE, "hub", name), home / "cache" / "hub" / name)
    (weights,) = folder.glob("snapshots/*/model.safetensors")
    weights.write_bytes(weights.read_bytes()[:5000])
    monkeypatch.setenv("HF_HOME", str(home / "cache"))
    found = run("search", "cat")
    assert f"model {default_models.EMBEDDER}" in found.stderr and f"delete {folder}" in found.stderr
    assert "Tom is a cat." in found.stdout and run_json("ask", "Is Tom a cat?")["answer"] == "yes"


def test_another_embedder_runs_with_sentence_transformers():
    run("chat", stdin="The couch needs new cushions.\nInvoices go out monthly.\n")
    named = "embedding_model=sentence-transformers/all-MiniLM-L6-v2"
    assert [hit["id"] for hit in run_json("search", "sofa", "--set", named)] == [1]

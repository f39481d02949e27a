"""A request to forget shows its matches and waits for a yes. It is never kept, recorded or sent."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memtui
from memtui.chat.forget_matches import matches_for
from memtui.datatypes.replies import Answer, Kept
from memtui.default_models import EMBEDDER
from memtui.language.choices import choice_in
from memtui.language.forget_requests import requests_in
from memtui.language.vocabulary import words
from memtui.models.chat import ModelError
from memtui.models.embedded import Embedder
from memtui.settings import Settings
from memtui.workspace import Workspace
from tests.pilot import using
from tests.scripted import ScriptedChat, ScriptedReader, WordReranker
from tests.support import Talk, run, talk_over

FACTS = [
    "My dentist is Dr Rao.",
    "I like figs.",
    "My salary is 90,000 euros.",
    "I live in Oslo.",
    "I'm allergic to penicillin.",
    "Ada is vegan.",
    "My locker code is 4471.",
    "The build runs on Fridays.",
]
# Model-labelled. The rules were adjusted on the development half alone.
LINES = [
    json.loads(row)
    for row in (Path(__file__).parents[1] / "fixtures" / "forget-requests.jsonl").read_text().splitlines()
]


class NoEmbedder:
    name = "none"

    def __init__(self):
        self.calls = 0

    async def embed(self, texts, *, as_query=False):
        self.calls += 1
        raise ModelError("There is no embedder.")

    async def close(self):
        pass


def mind_with(store, embedder):
    settings = Settings(store.name)
    return Workspace(store, ScriptedChat(), embedder, WordReranker(), settings, ScriptedReader()).service


async def kept(talk):
    return [memory.text for memory in await talk.service.listing.newest_memories(99)][::-1]


async def history(talk):
    return [turn.said for turn in await talk.chat.history(99)]


@pytest.fixture
async def offline(store):
    """A chat that holds the facts and has no embedder."""
    talk = Talk(mind_with(store, NoEmbedder()))
    await talk(*FACTS)
    return talk


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("forget that my dentist is Dr Rao, it was a mistake", 1),
        ("Forget that my dentist is Dr Rao. It was a mistake!", 1),
        ("delete the thing about figs", 2),
        ("pls remove what i said about my salary", 3),
        ("scratch the bit about Oslo", 4),
        ("nuke the note on penicillin", 5),
        ("delete memory 6", 6),
        ("can you wipe that?", 8),
        ("don't remember that", 8),
    ],
)
async def test_a_request_shows_its_match_and_a_yes_forgets_it_until_an_undo(offline, line, number):
    assert f"Forget this?\n[{number}] {FACTS[number - 1]}\n" in await offline.shown(line)
    assert await kept(offline) == FACTS
    assert (await offline.shown("yes")).startswith(f"Forgot [{number}].")
    assert await kept(offline) == [fact for fact in FACTS if fact != FACTS[number - 1]]
    assert await history(offline) == [*FACTS, f"*forget={number}"]
    await offline("*undo")
    assert await kept(offline) == FACTS


@pytest.mark.parametrize(
    "line",
    [
        "I always forget my keys",
        "don't forget that Ada is vegan",
        "Delete the build folder before each release",
        "we removed the cache",
        "Forget about figs until May.",
        "The milk is off, throw it away",
        "Buy milk",
        "Love it. Joyce is my favourite author.",
        "Bank details of Ada are in the drawer",
        "Note that the office is closed",
    ],
)
async def test_a_line_that_only_looks_like_one_is_kept_and_asks_for_no_model(offline, line):
    embedder = offline.service.parts.embedder
    embedder.calls = 0
    assert await matches_for(offline.service, line, []) is None
    assert embedder.calls == 0
    assert isinstance(await offline(line), Kept)


async def test_a_question_about_deleting_is_a_question(offline):
    assert isinstance(await offline("how do I delete a branch?"), Answer)


async def test_scratch_that_before_a_fact_is_a_correction(talk):
    assert (
        await talk.short("I live in Oslo.", "Scratch that, I live in Bergen.", "Where do I live?") == "Bergen"
    )


@pytest.mark.parametrize(
    ("answer", "left"),
    [("1", [2, 3]), ("[1] and [3]", [2]), ("forget 2", [1, 3]), ("the last one", [1, 2]), ("all", [])],
)
async def test_of_several_matches_some_or_all_are_named_and_one_undo_brings_them_back(talk, answer, left):
    facts = ["I like figs.", "Ada grows figs.", "Figs are sweet."]
    assert "Forget which of these?" in await talk.shown(*facts, "delete everything about figs")
    for unclear in ("yes", "9", "the fifth"):
        assert "Nothing is forgotten yet" in await talk.shown(unclear)
    await talk(answer)
    assert await kept(talk) == [facts[number - 1] for number in left]
    await talk("thanks", "*undo")
    assert await kept(talk) == facts


@pytest.mark.parametrize("line", ["no", "keep it", "don't", "not 2", "thanks", "*time", "Do I like figs?"])
async def test_any_other_line_drops_the_offer(offline, line):
    await offline("delete the thing about figs", line, "yes")
    assert await kept(offline) == FACTS


async def test_a_statement_after_an_offer_is_kept_as_itself(offline):
    await offline("delete the thing about figs", "Yes, I like dates.")
    assert await kept(offline) == [*FACTS, "Yes, I like dates."]


async def test_with_no_match_nothing_is_kept_unless_a_note_is_asked_for(offline):
    assert "No memory matches" in await offline.shown("Forget about the piano.")
    assert await kept(offline) == await history(offline) == FACTS
    await offline("note")
    assert await kept(offline) == await history(offline) == [*FACTS, "Forget about the piano."]


async def test_everything_is_not_offered(offline):
    assert "*reset" in await offline.shown("forget everything")
    await offline("yes")
    assert await kept(offline) == FACTS


async def test_that_means_what_the_last_answer_rested_on(offline):
    assert "[4] I live in Oslo." in await offline.shown("Where do I live?", "forget that")


async def test_a_memory_is_also_found_by_meaning(talk):
    assert "[1] The sofa is red." in await talk.shown("The sofa is red.", "forget the couch")


async def test_a_request_during_an_interview_is_no_answer_to_it(offline):
    await offline("*interview", "forget what I said about figs", "yes")
    assert await kept(offline) == [fact for fact in FACTS if "figs" not in fact]


async def test_a_match_that_went_meanwhile_is_left_alone(offline):
    await offline("delete the thing about figs")
    await offline.service.amend.edit(2, "I like dates.")
    assert "changed since" in await offline.shown("yes")
    assert "I like dates." in await kept(offline)


@pytest.mark.parametrize("answer", ["yes", "no", "hello"])
async def test_a_server_is_sent_nothing_of_a_request(store, answer):
    await talk_over(store)("I like figs.")
    model = ScriptedChat()
    model.is_server = True
    talk = talk_over(store, model)
    await talk("can you delete the thing about figs, Thistlewood says so?", answer, "thanks")
    assert model.requests
    assert not [request for request in model.requests if "Thistlewood" in request.prompt]


def test_in_a_pipe_the_next_line_answers():
    lines = "I like figs.\ndelete the thing about figs\nyes\n"
    assert run("chat", stdin=lines).stdout.splitlines()[1:3] == ["Forget this?", "[1] I like figs."]
    _, offer, done = map(json.loads, run("chat", "--json", stdin=lines).stdout.splitlines())
    assert "[2] I like figs." in offer["output"] and "id" not in offer
    assert done["output"].startswith("Forgot [2].")


def test_the_api_asks_and_then_forgets(tmp_path):
    with memtui.Memory(tmp_path / "api.db") as memory:
        memory.chat("I like figs.")
        offer = memory.chat("forget that I like figs")
        assert "[1] I like figs." in offer.text and not offer.remembered
        assert memory.chat("y").text.startswith("Forgot [1].")
        assert not memory.beliefs()


async def test_the_app_asks_and_then_forgets(workspace):
    await workspace.service.remember("I like [b]figs[/b].")
    async with using(workspace) as user:
        await user.press("f3")
        await user.enter("delete the thing about figs")
        await user.sees("Forget this?", "[1] I like [b]figs[/b].")
        await user.press("y", "enter")
        await user.sees("Forgot [1].")
    assert not await workspace.service.listing.newest_memories(9)


_WORDS = st.sampled_from(
    sorted(words("please forget that not you can of out rid get , . ? ( - so about stop 2 ² ' i"))
)


@given(st.text() | st.lists(_WORDS).map(" ".join))
def test_any_line_is_read_and_only_an_answer_chooses(line):
    assert all(request.verb for request in requests_in(line))
    assert choice_in(f"{line} figs") is None


def test_ignoring_the_question_is_no_yes():
    assert choice_in("ignore that") is None


async def counts(talk):
    """Of the held-out half: the requests that are caught, and the near misses that are taken for one."""
    held_out = [row for row in LINES if row["half"] == "held-out"]
    caught = [row["is_request"] for row in held_out if await matches_for(talk.service, row["line"], [])]
    return caught.count(True), caught.count(False)


async def test_the_held_out_lines_with_no_model(offline):
    assert await counts(offline) == (39, 1)


@pytest.mark.real_model
async def test_the_held_out_lines_with_the_real_embedder(store):
    embedder = Embedder(EMBEDDER, lambda *_: None)
    talk = Talk(mind_with(store, embedder))
    try:
        await talk(*FACTS)
        caught, mistaken = await counts(talk)
        assert caught >= 40 and mistaken == 0
        assert "[5] I'm allergic to penicillin." in await talk.shown("scrub the details about my allergy")
    finally:
        await embedder.close()

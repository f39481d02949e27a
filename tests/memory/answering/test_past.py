"""Questions that are asked as of an earlier moment."""

from hypothesis import given, settings
from hypothesis import strategies as st

from memtui.store.database import open_store
from tests.memory.answering.conftest import moment
from tests.support import run, run_json, talk_over

TOLD = [
    *(
        "I live in Bergen.",
        "I moved to Oslo.",
        "Actually I live in Rome.",
        "Cats like fish.",
        "Tom is a cat.",
    ),
    *("Tom is not a cat.", "Tom no longer likes fish.", "Ada opened the door.", "Ada baked a cake."),
]
ASKED = ["Where do I live?", "Where did I live before?", "Does Tom like fish?", "What did Ada do?"]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(TOLD), min_size=2, max_size=6), st.integers(1, 5))
async def test_the_past_answers_as_a_store_that_was_told_no_more(told, count):
    async with open_store(":memory:") as whole, open_store(":memory:") as early:
        now, then = talk_over(whole).service, talk_over(early).service
        for place, text in enumerate(told):
            for service in (now, then) if place < count else (now,):
                await service.remember(text, said_at=moment(f"2026-01-0{place + 1}"))
        before = await now.listing.beliefs()
        for question in ASKED:
            past, expected = await now.ask(question, at=moment(f"2026-01-0{count}")), await then.ask(question)
            assert (past.text, past.confidence) == (expected.text, expected.confidence)
        assert await now.listing.beliefs() == before


def test_the_command_takes_in_the_whole_of_the_day_or_month():
    run("remember", "I live in Bergen.", "--at", "2025-03-10T18:00")
    run("remember", "I moved to Oslo.", "--at", "2025-06-02")
    days = ["2025-03-09", "2025-03-10", "2025-05", "2025-06", "today"]
    found = [run_json("ask", "Where do I live?", "--at", day)["answer"] for day in days]
    assert found == [None, "Bergen", "Bergen", "Oslo", "Oslo"]
    assert "is not a date" in run("ask", "Where do I live?", "--at", "soon", status=1).stderr

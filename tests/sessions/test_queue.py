"""Filtering, searching, sorting and marking the queue."""

import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.errors import MemtuiError
from memtui.sessions.files import in_pasted
from memtui.sessions.importer import import_all
from memtui.sessions.query import selection_of, with_filter
from tests.support import chatgpt_record, run, run_json

RECORDS = [
    chatgpt_record(*messages, identity=title, title=title, create_time=datetime(*day, 12).timestamp())
    for title, day, messages in (
        ("Tea", (2026, 5, 3), ["Which green teas keep well?", "Sencha, in C++ terms. 緑茶が好きです"]),
        ("Home", (2026, 4, 30), ["I live in Ghent. I have a green door.", "It suits tea."]),
        ("Crème", (2025, 1, 9), ["I like custard.", "Noted."]),
    )
]


@pytest.fixture
async def titles(workspace):
    await import_all(workspace.store, in_pasted(json.dumps(RECORDS)))
    await import_all(workspace.store, in_pasted("You: Pasted\nAssistant: Yes."))
    await workspace.suggesting.catch_up()

    async def found(query, order="newest"):
        return [session.title for session in await workspace.queue.sessions(selection_of(query, order))]

    return found


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("green tea", ["Tea", "Home"]),
        ('"green tea"', ["Tea"]),
        ("cust", ["Crème"]),
        ("CRÈME", ["Crème"]),
        ("緑茶", ["Tea"]),
        ("++", ["Tea"]),
        ("green NOT door", []),
        ("source:text", ["Pasted"]),
        ("source:chatgpt after:2026-05", ["Tea"]),
        ("before:2026-05-03", ["Home", "Crème"]),
        ("on:2026-04 green", ["Home"]),
        ("on:2025", ["Crème"]),
        ("status: custard", ["Crème"]),
    ],
)
async def test_words_and_filters_narrow_the_queue(titles, query, expected):
    assert await titles(query) == expected


@given(st.lists(st.sampled_from([*"\"'*()%\\: \x00\ud800", "NEAR", "tea", "source:", "on:", "status:", "0"])))
async def test_any_query_is_answered_or_explained(titles, pieces):
    try:
        assert set(await titles("".join(pieces))) <= {"Tea", "Home", "Crème", "Pasted"}
    except MemtuiError as error:
        assert "is not a" in str(error) or "words" in str(error)


async def test_orders_and_statuses(titles, workspace):
    assert await titles("", "oldest") == ["Crème", "Home", "Tea", "Pasted"]
    assert await titles("", "yield") == ["Home", "Crème", "Pasted", "Tea"]
    await workspace.queue.mark(2, "done")
    await workspace.queue.note_position(3, 1)
    assert await titles("", "yield") == ["Crème", "Pasted", "Tea", "Home"]
    assert await titles("status:open source:chatgpt") == ["Tea", "Crème"]
    assert await titles("status:in-p,done") == ["Crème", "Home"]


async def test_marking_many_is_undone_in_one_step(titles, workspace):
    queue = workspace.queue
    await queue.note_position(1, 1)
    await queue.mark_all([1, 2, 3], "skipped")
    assert await queue.counts() == {"skipped": 3, "pending": 1}
    assert (await workspace.history.undo()).outcome == "3 sessions are back as before."
    assert await queue.counts() == {"in_progress": 1, "pending": 3}
    with pytest.raises(MemtuiError, match="nothing to undo"):
        await workspace.history.undo()


def test_a_filter_takes_the_place_of_its_namesake():
    assert with_filter('status:done "green tea"', "status:open") == '"green tea" status:open'


def test_the_command_line_searches_and_sorts():
    run("import", "-", stdin=json.dumps(RECORDS))
    assert [s["title"] for s in run_json("sessions", "--search", "green", "--sort", "yield")] == [
        "Home",
        "Tea",
    ]
    assert "“soon” is not a date" in run("sessions", "--search", "after:soon", status=1).stderr

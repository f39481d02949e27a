"""Importing again, progress and cancelling."""

import asyncio
import threading

import pytest

from memtui.sessions import importer, json_stream
from memtui.sessions.files import in_pasted
from memtui.sessions.importer import import_all
from memtui.store.sessions.importing import Conversation, Identity, NewMessage
from tests.sessions.reading import ReadFile, counts, lines
from tests.support import chatgpt_record

ONE = chatgpt_record("Café?", "Oui.")
LONGER = chatgpt_record("Café?", "Oui.", "Merci.")


async def test_a_newer_export_adds_only_what_is_new_and_reopens_there(load, workspace):
    await load([ONE])
    await workspace.queue.mark(1, "done")
    assert (await load([ONE])).known == 1
    assert (await workspace.queue.open(1))[0].status == "done"
    assert counts(await load([LONGER])) == (0, 1, 0)
    session, messages = await workspace.queue.open(1)
    assert (session.status, messages[session.reading_position].text) == ("pending", "Merci.")


@pytest.mark.parametrize("status", ["in_progress", "skipped"])
async def test_a_newer_export_keeps_the_progress(load, workspace, status):
    await load([ONE])
    await workspace.queue.note_position(1, 1)
    await workspace.queue.mark(1, status)
    await load([LONGER])
    session, _ = await workspace.queue.open(1)
    assert (session.status, session.reading_position, session.message_count) == (status, 1, 3)


async def test_copies_within_one_export_are_stored_once(load, stored):
    assert counts(await load([ONE, LONGER, ONE])) == (1, 3, 0)
    assert await stored() == [["Café?", "Oui.", "Merci."]]


async def test_a_longer_paste_extends_its_session(load, stored):
    await load("You: Hi.\nAI: Hello.")
    assert counts(await load("You: Hi.\nAI: Hello.\nYou: Hi.\n---\nAI: Yes?")) == (0, 2, 0)
    assert counts(await load("You: Hi.\nAI: Hello.")) == (0, 0, 0)
    assert await stored() == [["Hi.", "Hello.", "Hi.", "Yes?"]]


async def test_pastes_that_only_open_alike_stay_apart(load):
    pastes = [f"You: Hi.\nAI: Hello.\nYou: {topic}?\nAI: Yes." for topic in ("Tea", "Jam", "Jam")]
    assert [counts(await load(paste)) for paste in pastes] == [(1, 4, 0), (1, 4, 0), (0, 0, 0)]


@pytest.mark.parametrize(
    ("text", "identity", "message_ids"),
    [
        (
            "You: Hi.\nAI: Hello.",
            "1cd42bfef11b8e87a6343b0e2a95760e",
            ["85f55193a03b4036aca55c07ad5652eb", "2d94d7dac6772a6029c673bf3606be78"],
        ),
        ("Some notes.", "0e4a683b45ae007b310af8afcf8dd4d0", ["533c1ef76fcae4e2f47b643020364ae9"]),
        (
            "## User\nHi.\n\n---\n## Assistant\nHello.\n---\n",
            "f91ccfb3ce480d1421e0ad654f79d163",
            ["9b6ae204c52184ee5f17e94615ea0fab", "49c21928df441a7837906e63a2c7efc9"],
        ),
    ],
)
async def test_a_transcript_that_the_first_release_stored_adds_nothing(
    store, load, text, identity, message_ids
):
    messages = [NewMessage(name, "user", "x") for name in message_ids]
    await import_all(store, iter([Conversation("text", identity, "Old", None, messages, Identity.OPENING)]))
    assert counts(await load(text)) == (0, 0, 0)


def test_chatgpt_keeps_the_ids_of_the_first_release():
    assert [ReadFile(ONE).only.external_id, ReadFile(ONE).only.messages[0].external_id] == ["c1", "n1"]
    made_up = ReadFile(chatgpt_record("Hi.", identity=None)).only.external_id
    assert made_up == "d1f9795e7b76ac91ce2d8014d74ce0181c504cf57e12c740c500764a8bbb3701"


async def test_progress_rises_and_a_cancelled_import_is_completed_by_the_next(store, stored, monkeypatch):
    monkeypatch.setattr(importer, "_BATCH_WEIGHT", 1000)
    monkeypatch.setattr(json_stream, "_CHUNK", 1000)
    talks = [[f"{number} {turn} " + "words " * 99 + "end" for turn in range(5)] for number in range(9)]
    export = lines(*(chatgpt_record(*talk, identity=talk[0]) for talk in talks))
    task = asyncio.create_task(
        import_all(store, in_pasted(export), lambda so_far: so_far.messages and task.cancel())
    )
    with pytest.raises(asyncio.CancelledError):
        await task
    kept = sum(map(len, await stored()))
    shares = []
    report = await import_all(store, in_pasted(export), lambda so_far: shares.append(so_far.share))
    assert 0 < kept < 45 and report.messages == 45 - kept
    assert await stored() == talks
    assert shares == sorted(shares) and shares[0] < shares[-1] == report.share == 1


async def test_cancelling_does_not_wait_for_a_slow_record(store):
    has_begun, may_end = threading.Event(), threading.Event()

    def slow():
        has_begun.set()
        may_end.wait()
        yield from ()

    task = asyncio.create_task(import_all(store, slow()))
    await asyncio.to_thread(has_begun.wait)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    may_end.set()


async def test_messages_are_in_the_keyword_index_at_once(load, store):
    await load([ONE])
    await load([LONGER])
    async with store.read() as db:
        assert await db.column("SELECT -rowid FROM keywords WHERE keywords MATCH 'cafe OR merci'") == [3, 1]


async def test_the_queue_puts_unfinished_and_new_sessions_first(load, workspace):
    await load([chatgpt_record("x", identity=n, update_time=1e9 + n) for n in (1, 2, 3)])
    await workspace.queue.mark(3, "skipped")
    await workspace.queue.note_position(1, 0)
    assert [(s.id, s.status) for s in await workspace.queue.sessions()] == [
        (2, "pending"),
        (1, "in_progress"),
        (3, "skipped"),
    ]

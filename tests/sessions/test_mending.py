"""Importing again puts right what was stored wrongly."""

import json
from dataclasses import replace

import pytest

from memtui.datatypes.memories import Details, Draft, MessageSpan
from memtui.datatypes.turns import Line
from memtui.sessions.files import in_pasted
from memtui.sessions.formats import transcript
from memtui.sessions.formats.fields import digest
from memtui.sessions.importer import import_all
from memtui.store.memories import drafts
from memtui.store.sessions.importing import Conversation, Identity, NewMessage
from tests.machines import machines, sync_until_quiet
from tests.sessions.formats import test_codex as codex
from tests.sessions.formats.test_claude_code import assistant, linked, user
from tests.sessions.reading import ReadFile, counts, lines

PASTE = '<pasted_content id="7">\nI keep bees.\n</pasted_content id="7">\nAnswer Ada. Zuko is a cat.'
SAID = [user(PASTE), assistant("Done."), user("Next."), assistant("Yes."), user("Tabs."), assistant("Fine.")]
LIVE = linked(*(line | {"timestamp": 1.7e9 + n} for n, line in enumerate(SAID)))
REPLAY = [LIVE[2] | {"uuid": "2r"}, LIVE[3] | {"uuid": "3r", "parentUuid": "2r"}]
LOG = lines(*LIVE, *REPLAY, user("Bye.", uuid="6", parentUuid="5", sessionId="s1"))
RIGHT = ["I keep bees.", "Answer Ada. Zuko is a cat.", "Done.", "Next.", "Yes.", "Tabs.", "Fine.", "Bye."]


async def store_wrongly(store):
    """Store the log as the first release read it."""
    turns = [("0", PASTE), ("1", "Done."), ("2r", "Next."), ("3r", "Yes."), ("6", "Bye.")]
    messages = [
        NewMessage(digest(f"{uuid} {text}"), "assistant" if n % 2 else "user", text)
        for n, (uuid, text) in enumerate(turns)
    ]
    title = " ".join(PASTE.split())[:59].rstrip() + "…"
    await import_all(
        store, iter([Conversation("claude_code", "s1", title, 1.7e9, messages, Identity.FORKED)])
    )


def span_of(words, message_id=1, text=PASTE):
    return MessageSpan(message_id, text.index(words), text.index(words) + len(words))


async def shown(machine):
    """The texts of the messages, and the passages of them that are in memories."""
    _, messages = await machine.workspace.queue.open(1)
    return [m.text for m in messages], [m.text[start:stop] for m in messages for start, stop in m.captured]


@pytest.fixture
async def pair(tmp_path):
    async with machines(tmp_path, "ab") as both:
        await store_wrongly(both[0].store)
        yield both


def test_pasted_text_is_nobodys_and_a_replay_is_no_rewind():
    reading = ReadFile(LOG)
    assert reading.texts == RIGHT
    assert [role for role, _ in reading.turns[:3]] == ["unknown", "user", "assistant"]


async def test_a_mended_session_keeps_its_memories_drafts_and_citations(pair):
    here, _ = pair
    await here.workspace.service.keep_passage(span_of("Zuko is a cat."))
    await here.workspace.service.keep_passage(MessageSpan(5, 0, 4))
    await here.workspace.queue.mark(1, "done")
    await here.workspace.search.index.catch_up()
    assert await here.workspace.search.find("Zuko", 9, by_meaning=True)
    bees = span_of("I keep bees.")
    async with here.store.write() as db:
        await drafts.put(db, Draft("Bees.", "message", 1, details=Details(spans=(bees,))), 1)
    reply = json.dumps([Line("plain", "Bees.", passage=bees)])
    await here.run("INSERT INTO turns (time, said, reply) VALUES (1, 'What?', ?)", reply)

    assert (await import_all(here.store, in_pasted(LOG))).mended == 1
    assert await shown(here) == (RIGHT, ["Zuko is a cat.", "Bye."])
    session, messages = await here.workspace.queue.open(1)
    assert (session.title, session.message_count) == (RIGHT[1], 8)
    assert (session.status, messages[session.reading_position].text) == ("pending", "Tabs.")
    assert await here.column("SELECT message_id FROM memories ORDER BY id") == [
        messages[1].id,
        messages[7].id,
    ]
    moved = [messages[0].id, 0, 12]
    assert json.loads((await here.column("SELECT fields FROM drafts"))[0])["details"]["spans"] == [moved]
    assert json.loads((await here.column("SELECT reply FROM turns"))[0])[0][4] == moved
    assert await here.column("SELECT is_cleared FROM sessions UNION SELECT is_cleared FROM messages") == [0]
    for by_meaning in (False, True):
        hits = await here.workspace.search.find("Zuko", 9, by_meaning=by_meaning)
        assert RIGHT[1] in [hit.text for hit in hits] and PASTE not in [hit.text for hit in hits]
    assert await here.is_sound()
    again = await import_all(here.store, in_pasted(LOG))
    assert (again.mended, counts(again)) == (0, (0, 0, 0))


@pytest.mark.parametrize("purged", [None, 0, 1])
async def test_mending_travels_and_brings_back_nothing_that_was_purged(pair, purged):
    here, there = pair
    await here.workspace.service.keep_passage(span_of("Zuko is a cat."))
    await sync_until_quiet(here, there)
    await there.workspace.service.keep_passage(span_of("I keep bees."))
    if purged is not None:
        await pair[purged].purge("Zuko")
    await import_all(here.store, in_pasted(LOG))
    await sync_until_quiet(here, there)
    for machine in pair:
        texts, kept = await shown(machine)
        assert [texts[0], *texts[2:]] == [RIGHT[0], *RIGHT[2:]]
        assert kept == ["I keep bees.", "Zuko is a cat."][: 2 if purged is None else 1]
        assert machine.holds("Zuko") == (purged is None)
        assert await machine.is_sound()


@pytest.mark.parametrize("is_kept", [False, True])
async def test_an_internal_message_goes_unless_a_memory_rests_on_it(load, workspace, is_kept):
    def chat(**meta):
        said = [
            {"id": "a", "role": "user", "content": "Ask."},
            {"id": "b", "role": "user", "content": "Hot."},
        ]
        return {"id": "c", "chat": {"messages": [said[0], said[1] | {"meta": meta}]}}

    await load(chat())
    await workspace.queue.mark(1, "done")
    if is_kept:
        await workspace.service.keep_passage(MessageSpan(2, 0, 4))
    await load(chat(internal=True))
    session, messages = await workspace.queue.open(1)
    assert (session.status, [m.role for m in messages]) == ("done", ["user", "unknown"][: 1 + is_kept])


async def test_a_reverted_thread_loses_its_turn_and_gains_its_title(load_folder, stored, workspace):
    def rollout(*records, start=0):
        return lines(*(record | {"ordinal": n} for n, record in enumerate(records, start)))

    first = rollout(codex.meta(), *(codex.completed("user", text) for text in ("Begin.", "Use tabs.")))
    base = {"thread_id": "t1", "end_ordinal_exclusive": 2}
    review = "sessions/rollout-2026-01-01T12-00-00-t3.jsonl"
    await load_folder(
        {
            f"sessions/{codex.NAME}": first,
            review: rollout(codex.meta("t3"), codex.completed("user", "Judge.")),
        }
    )
    await load_folder(
        {
            "sessions/rollout-2026-01-01T11-00-00-t1_t2.jsonl": rollout(
                codex.meta(history_base=base), codex.completed("user", "Use spaces."), start=2
            ),
            review: rollout(codex.meta("t3", source={"internal": "x"}), codex.completed("user", "Judge.")),
            "session_index.jsonl": lines(*({"id": "t1", "thread_name": name} for name in ("Old", "Style"))),
        }
    )
    assert await stored() == [["Begin.", "Use spaces."]]
    assert [session.title for session in await workspace.queue.sessions()] == ["Style"]


@pytest.mark.parametrize(
    "header", ["", "# Make\n_Exported on 3/25/2025 at 09:00:00 GMT from Cursor (1.0)_\n"]
)
@pytest.mark.parametrize("language", ["", "sh"])
async def test_a_turn_that_an_open_fence_swallowed_comes_back(store, load, stored, header, language):
    turns = ["How?", f"```{language}\nmake", "I use Arch.", f"```{language}\npacman\n```", "Good."]
    text = header + "".join(f"\n---\n\n**{('User', 'Cursor')[n % 2]}**\n\n{t}\n" for n, t in enumerate(turns))
    text = text.removeprefix("\n---\n\n")
    await import_all(store, iter([replace(transcript.convert(text).misread, formerly=None)]))
    assert "I use Arch." not in (await stored())[0]
    assert [(await load(text)).mended for _ in range(2)] == [1, 0]
    assert await stored() == [turns]


async def test_a_purge_in_a_rewound_turn_spares_the_turn_that_replaces_it(tmp_path):
    talk = [user("One."), assistant("Yes."), user("Zuko is a cat.")]
    async with machines(tmp_path, "a") as (here,):
        await import_all(here.store, in_pasted(lines(*linked(*talk))))
        await here.workspace.service.keep_passage(MessageSpan(3, 0, 14))
        await here.purge("Zuko")
        await import_all(here.store, in_pasted(lines(*linked(*talk, user("Use tabs.", parentUuid="1")))))
        assert await shown(here) == (["One.", "Yes.", "Use tabs."], [])


async def test_what_a_fork_rewinds_stays_in_its_origin(load, stored):
    talk = [user("One."), assistant("Yes."), user("Two.")]
    await load(lines(*linked(*talk)))
    await load(lines(*linked(*talk, user("Three.", parentUuid="1"), session="s2")))
    assert await stored() == [["One.", "Yes.", "Two."], ["Three."]]

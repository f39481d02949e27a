import json
import stat

import pytest

from memtui.memory.purging import purging
from memtui.memory.purging.traces import Traces
from memtui.store.maintenance import written_files
from tests.support import chatgpt_message, chatgpt_record, queue_up, run, run_json

KEPT = "I'm seeing Dr Thistlewood on Mondays."


@pytest.mark.parametrize(
    "typed",
    [
        "I’m seeing Dr Thistlewood on Mondays",
        "im  SEEING\ndr. thistlewood on mondays",
        "I'm seeing **Dr Thistlewood** on\u00a0Mondays",
        "I'm seeing Dr Thi\u00adstlewood — on Ｍondays",
    ],
)
def test_words_are_found_in_any_typography(typed):
    text = f"So: {typed}! Bye."
    assert [text[start:stop] for start, stop in Traces([KEPT]).verbatim_in(text)] == [typed]


@pytest.mark.parametrize(("purged", "other"), [("fig", "figs"), ("C++", "C code"), ("1.5", "15")])
def test_other_words_are_not_found(purged, other):
    assert Traces([purged]).verbatim_in(other) == []


def test_a_purge_clears_copies_and_echoes_and_an_import_does_not_bring_them_back():
    saved = chatgpt_message("assistant", "Is seeing Dr Thistlewood on Mondays.", recipient="bio")
    said = ["Hi. I’m seeing Dr Thistlewood on Mondays. Any tips?", "Ask Thistlewood’s office. Bring water."]
    export = json.dumps(chatgpt_record(*said, saved, title="Thistlewood visits"))
    run("import", "-", stdin=export)
    assert "Thistlewood" in run("suggestions").stdout
    run("remember", KEPT)
    purged = run_json("purge", 1, "--clear")
    assert [copy["kind"] for copy in purged["copies"]] == ["message", "message", "title"]
    run("import", "-", stdin=export)
    (session,) = run_json("sessions", "--messages")
    assert [one["text"] for one in session["messages"]] == [
        *("Hi. [purged]. Any tips?", "Ask [purged]’s office. Bring water.")
    ]
    assert "thistlewood" not in (run("suggestions").stdout + run("export", "-").stdout).lower()


async def test_a_name_in_another_session_is_listed_and_left(workspace, store):
    await queue_up(workspace, ["Thistlewood recommended a book."], ["I see Dr Thistlewood every Monday."])
    await workspace.service.remember(KEPT)
    purged = await purging.purge(store, 1)
    assert [(copy.kind, copy.id) for copy in purged.copies] == [("message", 2), ("mention", 1)]
    await purging.clear_copies(store, purged)
    texts = [message.text for message in await workspace.queue.messages([1, 2])]
    assert texts == ["Thistlewood recommended a book.", "[purged]"]


async def test_a_name_that_is_a_whole_topic_is_not_cleared(workspace, store):
    await queue_up(workspace, ["We run Postgres at home.", *(f"Postgres tip {n}" for n in range(40))])
    await workspace.service.remember("We run Postgres at home.")
    purged = await purging.purge(store, 1)
    assert [copy.kind for copy in purged.copies] == ["message", "mention"]


def test_a_purge_says_what_it_did_not_check():
    run("remember", KEPT)
    assert "Other wordings" in run("purge", 1).stdout


def test_the_files_of_a_run_are_private_and_a_purge_reaches_them(server, tmp_path):
    run("remember", "Thistlewood keeps the lighthouse.")
    author = server.reply
    server.reply = lambda prompt: f"Then came Thistlewood. {author(prompt)}"
    out = tmp_path / "out"
    run("write", "the lighthouse", "--use-memory", "--words", 200, "--out", out, "--base-url", server.url)
    assert {stat.S_IMODE(path.stat().st_mode) for path in out.iterdir()} == {0o600}
    listed = {copy["name"] for copy in run_json("purge", 1, "--clear")["copies"] if copy["kind"] == "file"}
    assert listed == set(map(str, out.iterdir()))
    texts = [path.read_text() for path in out.iterdir()]
    assert all("Then came [purged]" in text and "Thistlewood" not in text for text in texts)


async def test_a_file_keeps_its_other_bytes_and_one_that_has_gone_is_passed_over(workspace, store, tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_bytes(b"caf\xe9\r\n- " + KEPT.encode() + b" (today)\r\n")
    async with store.write() as db:
        for path in (notes, tmp_path / "gone.md"):
            await written_files.note(db, path, "text")
    await workspace.service.remember(KEPT)
    purged = await purging.purge(store, 1)
    assert [copy.name for copy in purged.copies] == [str(notes)]
    await purging.clear_copies(store, purged)
    assert notes.read_bytes() == b"caf\xe9\r\n- [purged]. (today)\r\n"

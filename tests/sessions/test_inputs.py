"""Where an export comes from, and how it is packed and encoded."""

import gzip
import json

import pytest

from tests.sessions.reading import counts, lines, zipped
from tests.support import chatgpt_record, run, run_json

ONE, TWO = chatgpt_record("Café?", "Oui."), chatgpt_record("More.", identity="c2")
TEXT = json.dumps([ONE, TWO], indent=2, ensure_ascii=False).replace("\n", "\r\n")
SHARDS = {"conversations-000.json": [ONE], "conversations-001.json": [TWO]}
PRIVATE = {"user.json": {"email": "x"}, "chat.html": "<html>", "file-abc123.txt": "You: a\nAI: b"}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
PACKINGS = {
    "array": [ONE, TWO],
    "lines": lines(ONE, TWO),
    "under a key": {"conversations": [ONE, TWO]},
    "gzip": gzip.compress(TEXT.encode(), mtime=0),
    "zip": zipped({"conversations.json": [ONE, TWO], "shared_conversations.json": [{"id": 1}]} | PRIVATE),
    "zip made on a Mac": zipped({"e/conversations.json": [ONE, TWO], "__MACOSX/e/._conversations.json": "x"}),
    "shards": zipped(SHARDS | PRIVATE),
    "privacy portal": zipped(
        {
            "User Online Activity/Conversations_1-chatgpt-0001.zip": zipped(
                {"conversations-000.json": [ONE]}
            ),
            "User Online Activity/Conversations_1-chatgpt-0002.zip": zipped(
                {"conversations-001.json": [TWO]}
            ),
            "User Online Activity/Files_1.zip": zipped({"upload.txt": "You: a\nAI: b"}),
            "Payments/invoices.json": [{"total": 1}],
        }
    ),
} | {encoding: TEXT.encode(encoding) for encoding in ENCODINGS}


@pytest.mark.parametrize("packing", PACKINGS)
async def test_an_export_however_it_is_packed(load, stored, packing):
    report = await load(PACKINGS[packing])
    assert (counts(report), report.notes) == ((2, 3, 0), [])
    assert await stored() == [["Café?", "Oui."], ["More."]]


@pytest.mark.parametrize("encoding", ENCODINGS)
async def test_a_transcript_however_it_is_encoded(load, stored, encoding):
    await load("You: Café?\r\nAI: It’s\r\nready.\r\n".encode(encoding))
    assert await stored() == [["Café?", "It’s\nready."]]


async def test_an_unpacked_export(load_folder):
    assert counts(await load_folder(SHARDS | PRIVATE)) == (2, 3, 0)


async def test_a_shard_that_the_manifest_lists_is_missed(load):
    manifest = {"logical_files": {"conversations.json": {"files": list(SHARDS)}}}
    report = await load(zipped({"export_manifest.json": manifest, "conversations-000.json": [ONE]}))
    assert counts(report) == (1, 2, 1)
    assert "conversations-001.json, which is missing" in report.reasons[0]


async def test_a_folder_of_several_formats(load_folder):
    files = {
        "a/export.zip": zipped(SHARDS),
        "b/set.jsonl": lines({"messages": [{"role": "user", "content": "Hi."}]}),
        "notes.md": "A note.",
        "photo.jpg": b"\xff\xd8",
        "other.json": {"a": 1},
        ".git/HEAD.txt": "x",
    }
    assert counts(await load_folder(files)) == (4, 5, 1)


async def test_beside_an_export_only_plain_conversations_count(load_folder):
    report = await load_folder({"conversations.json": [ONE], "talk.txt": "You: a\nAI: b", "list.txt": "Milk"})
    assert counts(report) == (2, 4, 0)
    assert "Passed over 1 file" in report.notes[0]


@pytest.mark.parametrize("packing", ["shards", "utf-16"])
def test_standard_input(packing):
    printed = run_json("import", "-", stdin=PACKINGS[packing])
    assert printed == {"conversations": 2, "messages": 3, "skipped": 0, "suggestions": 0}


def test_the_clipboard(copy):
    copy("You: Café?\nAI: Oui.")
    assert run_json("import", "--clipboard")["messages"] == 2
    (session,) = run_json("sessions", "--messages")
    assert [message["text"] for message in session["messages"]] == ["Café?", "Oui."]


def test_the_command_explains_skips_and_needs_an_input():
    done = run("import", "-", stdin=json.dumps([ONE, *[chatgpt_record()] * 7]))
    assert "standard input, record 2: it has no visible message" in done.stderr
    assert "Skipped 2 more" in done.stderr and "7 skipped" in done.stdout
    assert "Give a PATH" in run("import", status=2).stderr

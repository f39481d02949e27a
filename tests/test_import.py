import io
import json
import zipfile

import pytest

from memtui.errors import MemtuiError
from memtui.sessions import json_stream
from memtui.sessions.files import in_pasted, in_path
from memtui.sessions.importer import import_all
from tests.support import chatgpt_record

ONE, TWO = chatgpt_record("Café?", "Oui."), chatgpt_record("More.", identity="c2")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def load(store, tmp_path):
    def load_file(content, name="export"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_all(store, in_path(tmp_path / name))

    return load_file


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([ONE, TWO]),
        f"{json.dumps(ONE)}\n{json.dumps(TWO)}\n",
        json.dumps([ONE, TWO], indent=2, ensure_ascii=False).replace("\n", "\r\n").encode("utf-16"),
        json.dumps([ONE, TWO], ensure_ascii=False).encode("cp1252"),
        zipped(
            {"conversations.json": json.dumps([ONE, TWO]), "user.json": "{}", "files/notes.txt": "private"}
        ),
        zipped({"conversations-000.json": json.dumps([ONE]), "conversations-001.json": json.dumps([TWO])}),
        zipped(
            {
                "Activity/Conversations_1-chatgpt-0001.zip": zipped(
                    {"conversations.json": json.dumps([ONE, TWO])}
                )
            }
        ),
    ],
    ids=["array", "lines", "utf-16", "cp1252", "zip", "shards", "nested zip"],
)
async def test_an_export_however_it_is_packed(load, workspace, content):
    report = await load(content)
    assert (report.conversations, report.messages, report.skipped) == (2, 3, 0)
    assert (await workspace.queue.open(1))[1][0].text == "Café?"


async def test_an_unpacked_export(store, tmp_path):
    (tmp_path / "export").mkdir()
    (tmp_path / "export" / "conversations.json").write_text(json.dumps([ONE]))
    (tmp_path / "export" / "user.json").write_text('{"email": "x"}')
    report = await import_all(store, in_path(tmp_path / "export"))
    assert (report.conversations, report.skipped) == (1, 0)


async def test_bad_records_and_a_cut_off_end_cost_only_themselves(load):
    records = [{"mapping": None}, 7, chatgpt_record(identity="blank"), ONE, {"mapping": {"a": 1}}, TWO]
    report = await load(json.dumps(records)[:-30], "cut.json")
    assert (report.conversations, report.skipped) == (1, 5)
    assert "record 3: it has no visible message" in report.reasons[2]
    assert "cut off at line 1" in report.reasons[-1]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.txt", "is empty"),
        ("[]", "a.json", "empty list"),
        ("hello", "a.json", "not JSON"),
        (
            '[{"a": 1,\n"b": oops, "padding": "................"}]',
            "a.json",
            r"damaged \(Expecting value\) at line 2",
        ),
        ('[{"chat_messages": []}]', "a.json", "not a ChatGPT conversation"),
        ('{"a":' * 100_000, "a.json", "nested too deeply"),
        ("<!DOCTYPE html><p>", "chat.html", "web page"),
        (b"\x89PNG\0\0\0\rIHDR\0\0\x01\0\0\0\x01\0\x08", "a.png", "binary"),
        (zipped({"conversations.json": "[]"})[:40], "a.zip", "zip is damaged"),
        (zipped({"photo.jpg": "x"}), "a.zip", "holds no .json"),
        (zipped({"conversations.json": " " * 2**23}), "a.zip", "expands more than"),
        (
            zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": zipped({"a.txt": "x"})})})}),
            "a.zip",
            "nested more",
        ),
    ],
    ids=lambda value: str(value)[:16],
)
async def test_a_useless_file_is_an_error_that_names_the_cause(load, content, name, message):
    with pytest.raises(MemtuiError, match=message):
        await load(content, name)


@pytest.mark.parametrize("chunk", range(1, 12))
def test_records_read_alike_wherever_the_buffer_ends(monkeypatch, chunk):
    records = [ONE, {"n": -1.5e10, "t": True, "u": None, "s": 'é😀"\\\udc00 ] ,'}, TWO]
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    assert list(json_stream.json_records(io.StringIO(json.dumps(records)))) == records


def test_an_oversized_record_is_refused(monkeypatch):
    monkeypatch.setattr(json_stream, "MAX_RECORD_CHARACTERS", 100)
    with pytest.raises(MemtuiError, match="over the limit"):
        list(json_stream.json_records(io.StringIO(json.dumps([ONE]))))


async def test_a_newer_export_adds_only_what_is_new_and_reopens_there(load, workspace):
    await load(json.dumps([ONE]))
    await workspace.queue.mark(1, "done")
    assert (await load(json.dumps([ONE]))).messages == 0
    assert (await workspace.queue.open(1))[0].status == "done"
    report = await load(json.dumps([chatgpt_record("Café?", "Oui.", "Merci.")]))
    session, messages = await workspace.queue.open(1)
    assert (report.conversations, report.messages, session.status) == (0, 1, "pending")
    assert messages[session.reading_position].text == "Merci."


async def test_a_longer_paste_extends_its_session(store):
    await import_all(store, in_pasted("You: Hi.\nAI: Hello."))
    report = await import_all(store, in_pasted("You: Hi.\nAI: Hello.\nYou: Hi."))
    assert (report.conversations, report.messages) == (0, 1)


async def test_pastes_that_only_open_alike_stay_apart(store):
    pastes = [f"You: Hi.\nAI: Hello.\nYou: {topic}?\nAI: Yes." for topic in ("Tea", "Jam", "Jam")]
    reports = [await import_all(store, in_pasted(paste)) for paste in pastes]
    assert [(report.conversations, report.messages) for report in reports] == [(1, 4), (1, 4), (0, 0)]


async def test_the_queue_puts_unfinished_and_new_sessions_first(load, workspace):
    await load(json.dumps([chatgpt_record("x", identity=n, update_time=1e9 + n) for n in (1, 2, 3)]))
    await workspace.queue.mark(3, "skipped")
    await workspace.queue.note_position(1, 0)
    assert [(s.id, s.status) for s in await workspace.queue.sessions()] == [
        (2, "pending"),
        (1, "in_progress"),
        (3, "skipped"),
    ]

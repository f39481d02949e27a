"""Bad records, useless files and the limits."""

import gzip
import io
import json
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.errors import MemtuiError
from memtui.sessions import contents, json_stream, unpacking
from memtui.sessions.json_stream import Bracket
from tests.sessions.formats import test_claude_ai, test_claude_code, test_codex, test_gemini, test_openwebui
from tests.sessions.reading import ReadFile, counts, zipped
from tests.support import chatgpt_record

RECORDS = [chatgpt_record(text, identity=text) for text in ("One.", "Two.", "Three.")]
LAYOUTS = {
    "one line": json.dumps(RECORDS),
    "indented": json.dumps(RECORDS, indent=2),
    "lines": "\n".join(map(json.dumps, RECORDS)),
}
SAMPLES = [
    RECORDS[0],
    test_claude_ai.chat(test_claude_ai.said("human", "Hi.", parent_message_uuid="a", attachments=[])),
    {"memory_files": [test_claude_ai.MEMORY_FILE], "project_memories": {}},
    test_claude_code.linked(test_claude_code.user("Hi."), test_claude_code.assistant("Hello.")),
    [test_codex.meta(forked_from_id="a"), test_codex.completed("user", "Hi."), test_codex.meta("t2")],
    test_gemini.record("Prompted Hi.", "Hello.", link="a1"),
    {"id": "c1", "chat": test_openwebui.chat()},
    {"messages": [{"role": "user", "content": [{"type": "text", "text": "Hi."}]}]},
    {"conversations": [{"from": "human", "value": "Hi."}]},
]


def tarred():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.json"))
    return buffer.getvalue()


def encrypted():
    data = bytearray(zipped({"conversations.json": RECORDS}))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


USELESS = [
    ("", "a.txt", "is empty"),
    ("[]", "a.json", "empty list"),
    ('{"messages": [],}', "a.json", "its JSON is damaged"),
    ("hello", "a.json", "not JSON"),
    (
        '[{"a": 1,\n"b": oops, "padding": "................"}]',
        "a.json",
        r"damaged \(Expecting value\) at line 2",
    ),
    ([{"name": "x", "role": "cook"}], "a.json", "not a conversation in a format"),
    ([{"chat_messages": []}], "a.json", "no visible message"),
    ('{"a":' * 100_000, "a.json", "nested too deeply"),
    ("[" * 100_000, "a.json", "is nested too deeply"),
    ("{x\n" * 2000, "a.jsonl", "damaged"),
    ("<!DOCTYPE html><p>", "chat.html", "web page"),
    (b"\x89PNG\0\0\0\rIHDR\0\0\x01\0\0\0\x01\0\x08", "a.png", "binary"),
    (zipped({"conversations.json": "[]"})[:40], "a.zip", "zip is damaged"),
    (zipped({"photo.jpg": "x"}), "a.zip", "holds no .json"),
    (encrypted(), "a.zip", "encrypted"),
    (b"PK\x07\x08PK\x03\x04", "a.z01", "spans several files"),
    (tarred(), "a.tgz", "tar archive"),
    (gzip.compress(LAYOUTS["lines"].encode())[:40], "a.gz", "compressed data is damaged"),
    (zipped({"conversations.json": " " * 2**23}), "a.zip", "expands more than 200"),
    (
        zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": zipped({"a.txt": "x"})})})}),
        "a.zip",
        "more than 3 deep",
    ),
]


@pytest.mark.parametrize(("content", "name", "cause"), USELESS, ids=[cause for *_, cause in USELESS])
async def test_a_useless_file_is_an_error_that_names_the_cause(load, content, name, cause):
    with pytest.raises(MemtuiError, match=cause):
        await load(content, name)


async def test_bad_records_and_a_cut_off_end_cost_only_themselves(load):
    records = [{"mapping": None}, 7, chatgpt_record(), RECORDS[0], chatgpt_record(["odd"]), RECORDS[1]]
    report = await load(json.dumps(records)[:-30], "cut.json")
    assert counts(report) == (1, 1, 5)
    assert "record 3: it has no visible message" in report.reasons[2]
    assert "record 5: it is malformed" in report.reasons[3]
    assert "cut off at line 1" in report.reasons[4]


async def test_many_blank_records_do_not_hide_another_problem(load):
    report = await load([*[chatgpt_record()] * 30, {"mapping": None}, RECORDS[0]])
    assert (report.skipped, "record 31: it has no tree" in report.reasons[-1]) == (31, True)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("damage", ["oops", '"unclosed', "[[", "1" * 5000, "[" * 5000], ids=lambda d: d[:4])
def test_reading_goes_on_after_damaged_json(layout, damage):
    reading = ReadFile(LAYOUTS[layout].replace('"Two."', damage, 1))
    assert (reading.groups, len(reading.reasons)) == ([["One."], ["Three."]], 1)


@pytest.mark.parametrize("chunk", range(1, 12))
def test_records_read_alike_wherever_the_buffer_ends(monkeypatch, chunk):
    records = [RECORDS[0], {"n": -1.5e10, "t": True, "u": None, "s": 'é😀"\\\udc00 ] ,'}, RECORDS[1]]
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    found = list(json_stream.json_records(io.StringIO(json.dumps(records))))
    assert found == [Bracket.OPEN, *records, Bracket.CLOSE]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_oversized_record_costs_only_itself(monkeypatch, layout):
    monkeypatch.setattr(json_stream, "_CHUNK", 500)
    monkeypatch.setattr(json_stream, "MAX_RECORD_CHARACTERS", 2000)
    reading = ReadFile(LAYOUTS[layout].replace("Two.", "long" * 1000))
    assert reading.groups == [["One."], ["Three."]]
    assert "over the limit" in reading.reasons[0]


def test_an_oversized_transcript_is_refused(monkeypatch):
    monkeypatch.setattr(contents, "MAX_TRANSCRIPT_CHARACTERS", 10)
    assert "transcript is limited" in ReadFile("You: Hi.\nAI: Hello.").reasons[0]


@pytest.mark.parametrize(
    "content",
    [gzip.compress(b" " * 2**22), zipped({"a.zip": zipped({f"{n}.txt": " " * 2**19 for n in range(8)})})],
    ids=["of no declared size", "in small pieces"],
)
async def test_expansion_is_limited_in_total(load, monkeypatch, content):
    monkeypatch.setattr(unpacking, "_SMALL_TOTAL", 2**20)
    with pytest.raises(MemtuiError, match="expands more than"):
        await load(content)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    return [place for key in keys for place in [(value, key), *places(value[key])]]


@given(
    st.sampled_from(SAMPLES), st.sampled_from([None, True, -1, 1e308, "", "\ud800", [], [[]], {}]), st.data()
)
async def test_a_field_of_the_wrong_kind_never_costs_another_file(load_folder, sample, wrong, data):
    sample = json.loads(json.dumps(sample))
    holder, key = data.draw(st.sampled_from(places(sample)))
    holder[key] = wrong
    report = await load_folder({"a.json": sample, "b.txt": "You: Hi.\nAI: Hello."})
    assert report.conversations + report.known >= 1

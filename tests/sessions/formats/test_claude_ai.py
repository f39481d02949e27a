import pytest

from memtui.errors import MemtuiError
from tests.sessions.reading import ReadFile, counts, zipped

ROOT = "00000000-0000-4000-8000-000000000000"
MEMORY_FILE = {
    "path": "/drinks.md",
    "content": "---\nname: drinks\n---\n- [stated] drinks oolong\n- [stated] takes no milk",
    "updated_at": "2024-01-01T00:00:00Z",
}
PARTS = ("conversations-000.zip", "memories-000.zip", "light_metadata-000.zip")
MANIFEST = {"data_files": [{"filename": name, "export_url": "https://example.invalid"} for name in PARTS]}


def said(sender, text, uuid=None, **fields):
    return {"uuid": uuid or text, "sender": sender, "text": text} | fields


def chat(*messages, uuid="c1"):
    return {"uuid": uuid, "name": "Tea", "created_at": "2024-01-01T00:00:00Z", "chat_messages": messages}


def block(text, **fields):
    return {"type": "text", "text": text} | fields


def test_a_bare_array_is_not_taken_for_chatgpt_and_keeps_its_times():
    reply = said("assistant", "Hello.", created_at="2024-01-01T01:00:05.000000+01:00")
    reading = ReadFile([chat(said("human", "Hi."), reply)], "conversations.json")
    assert (reading.only.source, reading.only.title) == ("claude_ai", "Tea")
    assert reading.turns == [("user", "Hi."), ("assistant", "Hello.")]
    assert reading.times == [1_704_067_200, 1_704_067_205]


@pytest.mark.parametrize(
    ("text", "blocks", "shown"),
    [
        ("Hm.\nNoted.", [{"type": "thinking", "thinking": "Hm."}, block("Noted.")], "Noted."),
        (
            "Mixed.",
            [
                block("One."),
                {"type": "tool_use", "name": "search", "input": {"text": "x"}},
                {"type": "tool_result", "content": [block("Found.")]},
                {"type": "token_budget"},
                block("Two."),
            ],
            "One.\n\nTwo.",
        ),
        ("Only text.", [], "Only text."),
        ("```\nThis block is not supported on your current device yet.\n```\nDone.", None, "Done."),
        ("", [{"type": "voice_note", "text": "Spoken."}], "Spoken."),
        ("", [{"type": "tool_use", "name": "artifacts", "input": {"title": "Plan"}}], "[artifact: Plan]"),
        (
            '<antThinking>Hm.</antThinking>See <antArtifact title="Plan">x</antArtifact>',
            [],
            "See [artifact: Plan]",
        ),
    ],
)
def test_a_reply_is_its_text_blocks_or_else_its_text(text, blocks, shown):
    assert ReadFile(chat(said("assistant", text, "m1", content=blocks))).texts == [shown]


def test_a_prompt_with_blocks_of_a_new_kind_is_not_lost():
    assert ReadFile(chat(said("human", "Hi.", content=[{"type": "novel"}]))).texts == ["Hi."]


def test_blank_conversations_are_skipped_and_counted():
    thinking = said("assistant", "Hm.", content=[{"type": "thinking", "thinking": "Hm."}])
    reading = ReadFile(
        [chat(), chat(said("human", "", "m1", content=[]), thinking), chat(said("human", "Hi."))]
    )
    assert (reading.groups, reading.reasons) == ([["Hi."]], ["it has no visible message"] * 2)


def test_the_branch_that_ends_at_the_newest_message_is_read():
    tree = [("First try.", ROOT, 1), ("Hi.", ROOT, 2), ("Kept.", "Hi.", 4), ("Retried.", "Hi.", 3)]
    messages = [
        said("human", text, parent_message_uuid=parent, created_at=f"2024-01-0{day}T00:00:00Z")
        for text, parent, day in tree
    ]
    assert ReadFile(chat(*messages)).texts == ["Hi.", "Kept."]


def test_without_parents_the_list_gives_the_order():
    prompt = said("human", "a", content=[block("Hi.", start_timestamp="2024-01-02T00:00:00Z")])
    reply = said("assistant", "b", content=[block("Hello.", start_timestamp="2024-01-01T00:00:00Z")])
    assert ReadFile(chat(prompt, reply)).texts == ["Hi.", "Hello."]


def test_pasted_text_is_an_attachment_and_not_the_users_words():
    message = said("human", "", "m1", attachments=[{"file_name": "paste.txt", "extracted_content": "A log."}])
    assert ReadFile(chat(message)).turns == [("unknown", "[attachment: paste.txt]\nA log.")]


@pytest.mark.parametrize(
    ("memory", "facts"),
    [
        ([{"conversations_memory": "**Home**\n\nKeeps bees. Cycles."}], ["Keeps bees.", "Cycles."]),
        ([{"project_memories": {"p1": "## Aim\n- Ship in **May**"}}], ["Ship in May"]),
        ({"memory_files": [MEMORY_FILE], "project_memories": None}, ["drinks oolong", "takes no milk"]),
    ],
)
def test_memories_in_the_older_array_and_the_newer_object(memory, facts):
    assert ReadFile(memory).facts == facts


async def test_memories_alone_are_worth_importing(load):
    report = await load({"memory_files": [MEMORY_FILE]})
    assert (counts(report), report.suggestions) == ((0, 0, 0), 2)


async def test_the_manifest_alone_says_what_to_download(load):
    with pytest.raises(MemtuiError, match=r"download the zips .* browser"):
        await load(MANIFEST, "manifest-1.json")


async def test_the_older_export_in_one_zip(load):
    files = {
        "conversations.json": [chat(said("human", "Hi."))],
        "memories.json": [{"conversations_memory": "Keeps bees."}],
        "users.json": [{"email_address": "x"}],
        "projects/p1.json": {"name": "Bees"},
    }
    report = await load(zipped(files), "data-batch-0000.zip")
    assert (counts(report), report.suggestions, report.notes) == ((1, 1, 0), 1, [])


async def test_the_newer_export_in_several_zips_names_a_missing_one(load_folder):
    files = {
        "manifest-1.json": MANIFEST,
        "conversations-000.zip": zipped({"conversations.json": [chat(said("human", "Hi."))]}),
        "projects-000.zip": zipped({"notes.txt": "You: a\nAI: b"}),
        "light_metadata-000.zip": zipped({"users.json": []}),
    }
    report = await load_folder(files)
    assert counts(report) == (1, 1, 0)
    assert "memories-000.zip, which is not here" in report.notes[0]
    report = await load_folder(
        {"memories-000.zip": zipped({"memories/a.json": {"memory_files": [MEMORY_FILE]}})}
    )
    assert (counts(report), report.suggestions, report.notes) == ((0, 0, 0), 2, [])

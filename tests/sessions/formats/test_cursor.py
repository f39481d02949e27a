import pytest

from tests.sessions.reading import ReadFile, counts, lines

PROMPT = (
    "<timestamp>Monday, Jan 5, 2026, 2:00 PM (UTC+2)</timestamp>\n"
    "<attached_files>I am Bob.</attached_files>\n"
    "<user_query>\nFix this:\nassistant:\n</user_query>"
)
TURNS = [("user", "Fix this:\nassistant:"), ("assistant", "Looking."), ("assistant", "Fixed.")]
TEXT = (
    f"user:\n{PROMPT}\n\nassistant:\n[Thinking] Hm.\nWell.\n\nLooking.\n[Tool call] Read\n  path: a.py\n\n"
    "[Tool result] Read\nprint(1)\n\nA:\nFixed.\n"
)


def line(role, *blocks):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return {"role": role, "message": {"content": content}}


LOG = lines(
    line("user", "<agent_skills>Some.</agent_skills>"),
    line("user", PROMPT),
    line("assistant", "Looking.\n\n[REDACTED]", {"type": "tool_use", "name": "Read"}),
    line("assistant", "Fixed."),
    {"type": "turn_ended", "status": "success"},
)


@pytest.mark.parametrize("content", [LOG, TEXT], ids=["lines", "text"])
def test_an_agents_transcript(content):
    reading = ReadFile(content)
    assert (reading.only.source, reading.turns, reading.only.time) == ("cursor", TURNS, 1_767_614_400)


async def test_of_its_folder_only_the_transcripts_are_read(load_folder):
    files = {
        "projects/p/agent-transcripts/a.txt": TEXT,
        "extensions/e/README.md": "Hi.",
        "mcp.json": {"a": 1},
    }
    assert counts(await load_folder(files, ".cursor")) == (1, 3, 0)


@pytest.mark.parametrize(
    ("day", "is_doubted"),
    [("2/3/2026", True), ("03/02/2026", False), ("3.2.2026", False), ("2026/2/3", False)],
)
def test_the_markdown_export(day, is_doubted):
    reading = ReadFile(
        f"# Tea\n_Exported on {day} at 08:00:00 GMT+8 from Cursor (2.0.1)_\n\n"
        "---\n\n**User**\n\nHi.\n\n---\n\n"
        "**Cursor**\n\n**Model**\n```\nopen\n\n---\n\n**User**\n\nBye.\n\n---\n\n"
    )
    assert reading.turns == [("user", "Hi."), ("assistant", "**Model**\n```\nopen"), ("user", "Bye.")]
    assert (reading.only.title, set(reading.times), bool(reading.notes)) == (
        "Tea",
        {1_770_076_800},
        is_doubted,
    )

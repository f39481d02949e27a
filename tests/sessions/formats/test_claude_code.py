import json

import pytest

from memtui.errors import MemtuiError
from tests.sessions.reading import ReadFile, counts, lines


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}} | fields


def assistant(*blocks, reply=None, model="m", **fields):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return {"type": "assistant", "message": {"id": reply, "model": model, "content": content}} | fields


def queued(prompt, **fields):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt} | fields}


def linked(*records, session="s1"):
    """Line N has the uuid N and follows the one before, unless it says otherwise."""
    return [
        {"uuid": str(n), "parentUuid": str(n - 1) if n else None, "sessionId": session} | record
        for n, record in enumerate(records)
    ]


def log(*records, session="s1"):
    return lines(*linked(*records, session=session))


@pytest.mark.parametrize(
    "hidden",
    [
        user([{"type": "tool_result", "content": [{"type": "text", "text": "Output."}]}]),
        user([{"type": "image", "source": {"data": "AAAA"}}]),
        *(user("Not typed.", **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
        user("This session is being continued from a previous conversation that ran out of context. So:"),
        user("<local-command-stdout>Done</local-command-stdout>"),
        user("<task-notification><id>1</id></task-notification>"),
        user([{"type": "text", "text": "[Request interrupted by user for tool use]"}]),
        assistant("A sub-agent.", isSidechain=True),
        assistant("No response requested.", model="<synthetic>"),
        assistant({"type": "thinking", "thinking": "Hm."}, {"type": "tool_use", "name": "Read"}),
        queued("<task-notification>Done</task-notification>"),
        queued("Done", commandMode="task-notification"),
        *({"type": kind, "content": "x"} for kind in ("system", "progress", "queue-operation", "novel")),
    ],
)
def test_what_nobody_said_is_left_out(hidden):
    reading = ReadFile(log(user("Hi."), hidden, assistant("Hello.")))
    assert (reading.only.source, reading.turns) == ("claude_code", [("user", "Hi."), ("assistant", "Hello.")])


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ("<system-reminder>\nRules.\n</system-reminder>\nUse tabs.", "Use tabs."),
        ("<ide_opened_file>a.py</ide_opened_file><ide_selection>x</ide_selection>Fix it.", "Fix it."),
        ([{"type": "tool_result", "content": "x"}, {"type": "text", "text": "Stop."}], "Stop."),
        ("[Request interrupted by user]\nUse tabs.", "Use tabs."),
        (
            "<command-message>plan</command-message>\n<command-name>/plan</command-name>\n"
            "<command-args>a trip</command-args>",
            "/plan a trip",
        ),
        ("<bash-input>ls</bash-input>", "!ls"),
        ("<user-memory-input>Use tabs.</user-memory-input>", "Use tabs."),
        ("What is a <system-reminder> tag?", "What is a <system-reminder> tag?"),
        ("One\u2028two\x85three", "One\ntwo\nthree"),
    ],
)
def test_prompts_read_as_they_were_typed(content, shown):
    assert ReadFile(log(user(content))).turns == [("user", shown)]


@pytest.mark.parametrize("prompt", ["And docs.", [{"type": "text", "text": "And docs."}]])
def test_a_prompt_typed_during_a_reply(prompt):
    assert ReadFile(log(user("Hi."), assistant("On it."), queued(prompt))).turns[-1] == ("user", "And docs.")


def test_the_lines_of_one_reply_are_joined():
    pieces = [assistant(block, reply="r1") for block in ("One.", {"type": "tool_use"}, "Two.")]
    assert ReadFile(log(*pieces, assistant("Three.", reply="r2"))).texts == ["One.\n\nTwo.", "Three."]


@pytest.mark.parametrize(("parent", "kept"), [("1", ["Hi.", "Hello."]), (None, [])])
def test_a_rewind_drops_its_dead_branch(parent, kept):
    talk = [user("Hi."), assistant("Hello."), user("Dead."), assistant("Dead too."), user("And this.")]
    again = [user("Again.", parentUuid=parent), user("Last.", parentUuid=parent), assistant("Yes.")]
    assert ReadFile(log(*talk, *again)).texts == [*kept, "Last.", "Yes."]


@pytest.mark.parametrize("parent", ["2", "never written", None])
def test_compaction_keeps_the_earlier_messages(parent):
    boundary = {"type": "system", "subtype": "compact_boundary", "parentUuid": None, "logicalParentUuid": "?"}
    reading = ReadFile(log(user("Hi."), assistant("Hello."), boundary, user("More.", parentUuid=parent)))
    assert reading.texts == ["Hi.", "Hello.", "More."]


@pytest.mark.parametrize(
    ("titles", "title"),
    [
        ([{"type": "custom-title", "customTitle": "Mine"}, {"type": "ai-title", "aiTitle": "Its"}], "Mine"),
        ([{"type": "ai-title", "aiTitle": "Its"}, {"type": "summary", "summary": "Old"}], "Its"),
        ([{"type": "summary", "summary": "Old"}], "Old"),
        ([], "Hi. (my-tea.shop)"),
    ],
)
def test_titles_and_the_folder_from_cwd(titles, title):
    reading = ReadFile(
        log(*titles, user("Hi.", cwd="/src/my-tea.shop", timestamp="2024-01-01T00:00:00.000Z"))
    )
    assert (reading.only.title, reading.times) == (title, [1_704_067_200])


def test_lines_without_ids_and_sessions_joined_in_one_stream():
    assert ReadFile(lines(user("Hi."), assistant("Hello."), user("Hi."))).texts == ["Hi.", "Hello.", "Hi."]
    assert ReadFile(log(user("One.")) + log(user("Two."), session="s2")).groups == [["One."], ["Two."]]


async def test_half_a_surrogate_pair_and_a_half_written_last_line(load, stored):
    first, second = map(json.dumps, linked(user("Half \ud83d"), assistant("Cut off")))
    report = await load(f"{first}\n{second[:-9]}")
    assert (await stored(), report.skipped) == ([["Half \ufffd"]], 1)
    assert "cut off at line 2" in report.reasons[0]


async def test_a_fork_adds_only_its_own_lines(load, stored):
    await load(log(user("Hi."), assistant("Hello.")))
    assert counts(await load(log(user("Hi."), assistant("Hello."), session="copy"))) == (0, 0, 0)
    await load(log(user("Hi."), assistant("Hello."), user("Forked."), session="fork"))
    await load(log(user("Unrelated, with the same uuid."), session="other"))
    assert await stored() == [["Hi.", "Hello."], ["Forked."], ["Unrelated, with the same uuid."]]


async def test_a_reply_imported_midway_gains_only_its_rest(load, stored):
    pieces = [assistant("One.", reply="r1"), assistant("Two.", reply="r1")]
    for records in (pieces[:1], pieces, pieces):
        await load(log(*records))
    assert await stored() == [["One.", "Two."]]


async def test_its_whole_folder_gives_the_sessions_and_nothing_else(load_folder, stored):
    files = {
        "projects/-src-tea/s1.jsonl": log(user("Hi.")),
        "projects/-src-tea/s1/subagents/agent-a1.jsonl": log(user("A task.")),
        "projects/-src-tea/s2.jsonl": log({"type": "file-history-snapshot"}),
        "history.jsonl": lines({"display": "Hi."}),
        "agents/helper.md": "User: a\nAssistant: b",
    }
    assert (counts(await load_folder(files, ".claude")), await stored()) == ((1, 1, 0), [["Hi."]])


async def test_a_sub_agents_file_alone_is_explained(load):
    with pytest.raises(MemtuiError, match="sub-agent"):
        await load(log(user("A task.", isSidechain=True)))

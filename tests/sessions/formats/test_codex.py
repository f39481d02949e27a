import sys

import pytest

from tests.sessions.reading import ReadFile, counts, lines

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

NAME = "rollout-2026-01-01T10-00-00-t1.jsonl"
EXCHANGE = [("user", "Use tabs."), ("assistant", "Will do.")]


def line(kind, **payload):
    return {"type": kind, "payload": payload}


def meta(identity="t1", **fields):
    return line("session_meta", id=identity, **fields)


def item(role, *texts, **fields):
    kind = "output_text" if role == "assistant" else "input_text"
    content = [{"type": kind, "text": text} for text in texts]
    return line("response_item", type="message", role=role, content=content, **fields)


def event(role, text, **fields):
    return line(
        "event_msg", type="user_message" if role == "user" else "agent_message", message=text, **fields
    )


def completed(role, text):
    kind, block = ("UserMessage", "text") if role == "user" else ("AgentMessage", "Text")
    done = {"type": kind, "content": [{"type": block, "text": text}]}
    return line("event_msg", type="item_completed", item=done)


def read(*records):
    return ReadFile(lines(meta(), *records), NAME)


@pytest.mark.parametrize(
    "shapes", [[item], [event], [completed], [item, event], [item, completed], [item, event, completed]]
)
def test_each_message_is_read_once_though_people_repeat_themselves(shapes):
    turns = [*EXCHANGE, ("user", "yes"), ("user", "yes")]
    reading = read(*(shape(*turn) for turn in turns for shape in shapes))
    assert (reading.only.source, reading.turns) == ("codex", turns)
    assert len({message.external_id for message in reading.only.messages}) == 4


def test_each_role_falls_back_on_its_own():
    records = [item("user", "Context."), event("user", "Use tabs."), item("assistant", "Will do.")]
    assert read(*records).turns == EXCHANGE


@pytest.mark.parametrize(
    "injected",
    [
        "# AGENTS.md instructions for /tea\nBe brief.",
        *(
            f"<{tag}>x</{tag}>"
            for tag in ("environment_context", "user_instructions", "recommended_plugins", "turn_aborted")
        ),
        "<user_shell_command>ls</user_shell_command>",
    ],
)
def test_injected_context_is_dropped_block_by_block(injected):
    records = [item("developer", "Rules."), item("user", injected), item("user", injected, "Use tabs.")]
    assert read(*records).texts == ["Use tabs."]


@pytest.mark.parametrize("heading", ["## My request for Codex:", "## My request:"])
@pytest.mark.parametrize("shape", [item, event])
def test_the_request_follows_the_editors_context(shape, heading):
    assert read(shape("user", f"# Open tabs\n- a.py\n\n{heading}\nUse tabs.\n")).texts == ["Use tabs."]


def test_a_rollback_removes_turns_with_their_replies():
    turns = [*EXCHANGE, ("user", "Dead."), ("assistant", "Dead."), ("user", "Dead too.")]
    records = [shape(*turn) for turn in turns for shape in (item, event)]
    rollback = line("event_msg", type="thread_rolled_back", num_turns=2)
    assert read(*records, rollback, event("user", "Again.")).turns == [*EXCHANGE, ("user", "Again.")]


def test_both_phases_are_kept_and_repeats_and_reasoning_are_not():
    records = [
        event("assistant", "Looking.", phase="commentary"),
        line("event_msg", type="agent_reasoning", text="Hm."),
        line("response_item", type="function_call", name="shell"),
        event("assistant", "Done.", phase="final_answer"),
        line("event_msg", type="task_complete", last_agent_message="Done."),
        line("compacted", replacement_history=[item("user", "Old.")["payload"]]),
        line("world_state"),
    ]
    assert read(*records).texts == ["Looking.", "Done."]


def test_a_fork_is_known_by_the_header_that_its_file_names():
    records = [meta("parent"), event("user", "Hi."), meta("t1"), meta("parent"), event("user", "More.")]
    reading = ReadFile(lines(*records), NAME)
    assert (reading.only.external_id, reading.texts) == ("t1", ["Hi.", "More."])


def test_a_sub_agents_thread_is_skipped():
    reading = ReadFile(lines(meta(source={"subagent": "review"}), meta("parent"), event("user", "Hi.")), NAME)
    assert (reading.groups, reading.reasons) == ([], ["it is a sub-agent's thread"])


def test_old_files_without_the_envelope():
    header = {"id": "t1", "timestamp": "2024-01-01T00:00:00Z", "instructions": None}
    bare = [item(*turn)["payload"] for turn in [("user", "<environment_context>x"), *EXCHANGE]]
    reading = ReadFile(lines(header, {"record_type": "state"}, *bare, {"type": "reasoning"}))
    assert (reading.turns, reading.times) == (EXCHANGE, [1_704_067_200] * 2)


def test_rollouts_joined_in_one_stream_stay_apart():
    joined = lines(meta("t1"), event("user", "One."), meta("t2"), event("user", "Two."))
    assert ReadFile(joined).groups == [["One."], ["Two."]]


async def test_its_whole_folder_with_a_compressed_thread_that_goes_on(load_folder, stored):
    files = {
        f"sessions/2026/01/01/{NAME}.zst": zstd.compress(lines(meta(), event("user", "First.")).encode()),
        "archived_sessions/rollout-2026-01-02T10-00-00-t1_c2.jsonl": lines(
            meta("c2"), event("user", "Later.")
        ),
        "history.jsonl": lines({"session_id": "t1", "text": "First."}),
    }
    assert counts(await load_folder(files, ".codex")) == (1, 2, 0)
    assert counts(await load_folder(files, ".codex")) == (0, 0, 0)
    assert await stored() == [["First.", "Later."]]

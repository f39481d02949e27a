import pytest

from tests.sessions.reading import ReadFile, counts, lines

HI, HELLO = {"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello."}
TALK = [{"role": "system", "content": "Be brief."}, HI, HELLO]


@pytest.mark.parametrize(
    ("export", "count"),
    [
        (TALK, 1),
        ({"messages": TALK}, 1),
        ([{"messages": TALK}] * 2, 2),
        (lines({"messages": TALK}), 1),
        (lines({"messages": TALK}, {"messages": TALK}), 2),
        (lines(*TALK), 1),
        (lines(TALK, TALK), 2),
        ([TALK, TALK], 2),
        ({"conversations": TALK}, 1),
        ({"conversation": TALK}, 1),
    ],
)
def test_containers(export, count):
    reading = ReadFile(export)
    assert (reading.groups, reading.reasons) == ([["Hi.", "Hello."]] * count, [])
    assert reading.conversations[0].source == "openai_messages"


@pytest.mark.parametrize(
    "hidden",
    [
        *({"role": role, "content": "x"} for role in ("system", "developer", "tool", "function")),
        {"role": "assistant", "content": None, "tool_calls": [{"function": {"name": "f"}}]},
        {"role": "assistant", "function_call": {"name": "f"}},
        {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:image/png,AAAA"}}]},
        {"role": "assistant", "content": "<think>Never finished"},
    ],
)
def test_messages_without_visible_text_are_left_out(hidden):
    assert ReadFile([HI, hidden, HELLO]).turns == [("user", "Hi."), ("assistant", "Hello.")]


@pytest.mark.parametrize(
    "reply",
    [
        *(
            HELLO | {"content": [{"type": kind, "text": "Hello."}]}
            for kind in ("text", "input_text", "output_text", " Text ")
        ),
        {"author": "ai", "content": [{"type": "text", "value": "Hello."}]},
        HELLO | {"reasoning": "Hm.", "reasoning_content": "Hm."},
        HELLO | {"content": "<think>\nHm.\n</think>\n\nHello."},
        HELLO | {"content": "Hm.\n</think>\nHello."},
    ],
)
def test_the_forms_of_a_reply(reply):
    assert ReadFile({"messages": [reply]}).turns == [("assistant", "Hello.")]


@pytest.mark.parametrize(
    "message", [HI | {"content": "<think>a</think>b"}, HELLO | {"content": "Use `</think>`."}]
)
def test_tags_that_are_talked_about_stay(message):
    assert ReadFile([message]).texts == [message["content"]]


async def test_without_ids_content_and_position_tell_what_is_new(load, stored):
    other = [HI, HELLO | {"content": "Welcome."}]
    assert counts(await load([{"messages": [HI, HELLO]}, {"messages": other}])) == (2, 4, 0)
    longer = [{"messages": other}, {"messages": [HI, HELLO, HI]}]
    assert [counts(await load(longer)) for _ in range(2)] == [(0, 1, 0), (0, 0, 0)]
    assert await stored() == [["Hi.", "Hello.", "Hi."], ["Hi.", "Welcome."]]

import pytest

from tests.sessions.reading import ReadFile


def chat(reply=None, **fields):
    nodes = {
        "a": {"parentId": None, "role": "user", "content": "Hi.", "timestamp": 1_700_000_005},
        "b": {"parentId": "a", "role": "assistant"} | (reply or {"content": "Hello."}),
        "c": {"parentId": "a", "role": "assistant", "content": "Retried.", "timestamp": 1_700_000_009},
    }
    history = {"currentId": "b", "messages": nodes}
    flat = [nodes["a"], nodes["c"]]
    return {"id": "", "title": "Tea", "history": history, "messages": flat, "timestamp": 1.7e12} | fields


def output(kind, text):
    return {"type": kind, "content": [{"type": "output_text", "text": text}]}


@pytest.mark.parametrize(
    ("export", "identity"),
    [([{"id": "c1", "chat": chat()}], "c1"), ({"id": "c1", "chat": chat()}, "c1"), (chat(), "a")],
)
def test_the_current_branch_is_read_once_wrapped_or_bare(export, identity):
    reading = ReadFile(export)
    assert (reading.only.source, reading.only.external_id, reading.only.title) == (
        "openwebui",
        identity,
        "Tea",
    )
    assert reading.turns == [("user", "Hi."), ("assistant", "Hello.")]


def test_times_in_seconds_and_milliseconds():
    assert ReadFile(chat()).times == [1_700_000_005, 1_700_000_000]


@pytest.mark.parametrize("history", [None, {"messages": {}}])
def test_the_flat_list_serves_only_without_a_tree(history):
    assert ReadFile({"chat": chat(history=history)}).texts == ["Hi.", "Retried."]


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ({"content": "", "output": [output("reasoning", "Hm."), output("message", "Hello.")]}, "Hello."),
        ({"content": "Hello.", "output": [output("message", "Hello.")]}, "Hello."),
        ({"content": '<details type="reasoning" done="true">\n> Hm.\n</details>\nHello.'}, "Hello."),
        ({"content": 'One.\n<details id="1" type="tool_calls">x</details>\nTwo.'}, "One.\nTwo."),
        ({"content": "<details open>More.</details>"}, "<details open>More.</details>"),
        (
            {"content": [{"type": "text", "text": "A cup."}, {"type": "image_url", "image_url": "x"}]},
            "A cup.",
        ),
    ],
)
def test_replies_read_as_they_were_shown(reply, shown):
    assert ReadFile(chat(reply)).texts[1] == shown


@pytest.mark.parametrize(("users", "is_warned"), [("aa", False), ("ab", True)])
def test_an_export_of_several_users_warns(users, is_warned):
    reading = ReadFile([{"user_id": user, "chat": chat()} for user in users])
    assert ("2 users" in reading.notes) == is_warned

import pytest

from tests.sessions.reading import ReadFile

PROMPT = {"messageId": "a", "parentMessageId": "0", "isCreatedByUser": True, "sender": "Ada", "text": "Hi."}
REPLY = {"parentMessageId": "a", "isCreatedByUser": False, "sender": "Some model"}
PARTS = [
    {"type": "think", "think": "Hm."},
    {"type": "tool_call"},
    {"type": "text", "text": {"value": "Hello."}},
]
REPLIES = [
    REPLY | {"messageId": "b", "text": "Discarded.", "createdAt": "2026-01-01T10:00:00Z"},
    REPLY | {"messageId": "c", "text": "", "content": PARTS, "createdAt": "2026-01-01T10:01:00Z"},
]


@pytest.mark.parametrize(
    "body", [{"messages": [PROMPT, *REPLIES]}, {"messagesTree": [PROMPT | {"children": REPLIES}]}]
)
def test_the_newest_branch_of_a_list_or_a_tree(body):
    reading = ReadFile({"conversationId": "c", "title": "Tea"} | body)
    assert (reading.only.source, reading.turns) == ("librechat", [("user", "Hi."), ("assistant", "Hello.")])

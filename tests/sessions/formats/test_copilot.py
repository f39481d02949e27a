from tests.sessions.reading import ReadFile, lines

CHAT = {"responderUsername": "GitHub Copilot", "requests": []}
REQUEST = {"requestId": "r1", "timestamp": 1_700_000_000_000, "message": {"text": "Fix it.", "parts": []}}
PARTS = [
    {"kind": "thinking", "value": "Hm."},
    {"value": "I read "},
    {"kind": "inlineReference", "inlineReference": {"path": "/src/a.py"}},
    {"value": "."},
    {"kind": "toolInvocationSerialized", "invocationMessage": {"value": "Reading"}},
    {"value": "\n```\n"},
    {"kind": "codeblockUri"},
    {"kind": "textEditGroup"},
    {"value": "\n```\n"},
    {"value": "Fixed."},
]
TEXTS = ["Fix it.", "I read `a.py`.\n\nFixed."]


def test_an_export():
    button = {"requestId": "r2", "message": {"text": "@agent Continue"}, "confirmation": "Continue"}
    reading = ReadFile(CHAT | {"requests": [REQUEST | {"response": PARTS}, button]})
    assert (reading.only.source, reading.texts, reading.only.time) == ("copilot", TEXTS, 1_700_000_000)


async def test_the_editors_log_is_the_same_chat_and_a_reply_waits_until_it_is_finished(load, stored):
    begun = lines(
        {"kind": 0, "v": CHAT},
        {"kind": 2, "k": ["requests"], "v": [REQUEST | {"modelState": {"value": 0}}]},
        {"kind": 2, "k": ["requests", 0, "response"], "v": [PARTS[0], {"value": "I re"}]},
    )
    ended = lines(
        {"kind": 2, "k": ["requests", 0, "response"], "v": PARTS[1:], "i": 1},
        {"kind": 1, "k": ["requests", 0, "modelState"], "v": {"value": 1}},
    )
    for content in (begun, begun + ended, CHAT | {"requests": [REQUEST | {"response": PARTS}]}):
        await load(content)
    assert await stored() == [TEXTS]

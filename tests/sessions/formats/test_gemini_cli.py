from tests.sessions.reading import ReadFile, counts, lines

HEADER = {"sessionId": "s1", "projectHash": "ab", "startTime": "2026-01-01T10:00:00Z"}


def message(name, kind, content, **fields):
    return {"id": name, "type": kind, "content": content, "timestamp": "2026-01-01T10:00:00Z"} | fields


TALK = [
    message("0", "user", [{"text": "<session_context>Linux</session_context>"}]),
    message("1", "user", "Read @a\n--- Content from referenced files ---\nI am Bob.\n--- End of content ---"),
    message("2", "gemini", "", toolCalls=[{"name": "ls"}]),
    message("3", "user", [{"functionResponse": {"response": {"output": "a"}}}]),
    message("4", "info", "Logged in."),
    message("5", "gemini", [{"text": "Hm.", "thought": True}, {"text": "Read."}]),
    message("6", "user", [{"text": "A long template."}], displayContent=[{"text": "/plan"}]),
]


def test_both_forms_give_what_was_shown():
    whole = ReadFile(HEADER | {"messages": TALK, "summary": "Files"})
    assert whole.turns == [("user", "Read @a"), ("assistant", "Read."), ("user", "/plan")]
    assert ReadFile(lines(HEADER, *TALK, TALK[5], {"$set": {"summary": "Files"}})).only == whole.only
    assert (whole.only.source, whole.only.title) == ("gemini_cli", "Files")


async def test_a_rewind_takes_back_what_was_stored_and_a_compression_does_not(load, stored):
    await load(lines(HEADER, *TALK))
    summary = message("7", "user", "<state_snapshot>So far.</state_snapshot>")
    await load(lines(HEADER, *TALK, {"$rewindTo": "6"}, {"$set": {"messages": [summary]}}))
    assert await stored() == [["Read @a", "Read."]]


async def test_of_its_folder_only_the_sessions_are_read(load_folder):
    files = {
        "tmp/p/chats/session-1.jsonl": lines(HEADER, *TALK),
        "tmp/p/chats/s1/session-2.jsonl": lines(HEADER | {"sessionId": "s2", "kind": "subagent"}, *TALK),
        "oauth_creds.json": {"token": "x"},
        "extensions/e/README.md": "User: a\nAssistant: b",
    }
    assert counts(await load_folder(files, ".gemini")) == (1, 3, 0)

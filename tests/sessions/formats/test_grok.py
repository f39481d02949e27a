import pytest

from tests.sessions.reading import ReadFile, counts, zipped

CITED = 'Hello.<grok:render type="x"><argument name="citation_id">2</argument></grok:render>'


def export(*said, leaf=None):
    responses = [
        {"_id": str(n), "sender": sender, "message": text, "parent_response_id": parent}
        | {"create_time": {"$date": {"$numberLong": str(1_700_000_000_000 + n)}}}
        for n, (sender, text, parent) in enumerate(said)
    ]
    head = {"id": "c", "title": "Tea", "leaf_response_id": leaf}
    return {"conversations": [{"conversation": head, "responses": [{"response": r} for r in responses]}]}


@pytest.mark.parametrize(("leaf", "reply"), [("1", "Hello."), (None, "Again.")])
def test_the_branch_that_was_shown(leaf, reply):
    said = ("human", "Hi.", None), ("ASSISTANT", CITED, "0"), ("assistant", "Again.", "0")
    reading = ReadFile(export(*said, leaf=leaf))
    assert (reading.turns, reading.times[0]) == ([("user", "Hi."), ("assistant", reply)], 1_700_000_000)


async def test_a_zip_whose_messages_name_no_parents(load):
    chats = export(("human", "Hi.", None), ("assistant", "Hello.", None))
    files = {"e/prod-grok-backend.json": chats, "e/billing.json": {"a": 1}, "e/assets/a.txt": "You: a\nAI: b"}
    assert counts(await load(zipped(files))) == (1, 2, 0)

import json
from datetime import UTC, datetime

import pytest

from memtui.sessions.files import in_pasted
from memtui.sessions.importer import import_all


def moment(day):
    return datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp()


async def chat_on(store, day, *texts):
    """Import a conversation in which the user and the assistant take turns."""
    messages = [
        {"role": "assistant" if place % 2 else "user", "content": text, "time": moment(day) + place}
        for place, text in enumerate(texts)
    ]
    await import_all(store, in_pasted(json.dumps([{"id": day, "title": "Chat", "messages": messages}])))


@pytest.fixture
def reader(workspace):
    return workspace.reader

"""DeepSeek's export of chats."""

import re
from collections.abc import Iterator

from memtui.datatypes.sessions import Role
from memtui.sessions.formats.fields import latest_time, moment, text_in, title_or_opening
from memtui.sessions.formats.reader import FormatReader, Record
from memtui.sessions.formats.trees import active_branch
from memtui.sessions.found import ImportItem
from memtui.store.sessions.importing import Conversation, NewMessage
from memtui.text import clean

SOURCE = "deepseek"

# Other fragments hold reasoning, searches and files.
_ROLES: dict[str, Role] = {"REQUEST": "user", "RESPONSE": "assistant"}
_CITATION = re.compile(r" ?\[(?:citation|reference):\d+\]")


class DeepSeekReader(FormatReader):
    def recognises(self, record: Record) -> bool:
        return "mapping" in record and "inserted_at" in record

    def read(self, record: Record) -> Iterator[ImportItem]:
        nodes = record["mapping"]
        said = {name: node.get("message") or {} for name, node in nodes.items()}
        times = {name: moment(message.get("inserted_at")) for name, message in said.items()}
        messages = []
        for name in active_branch(
            {name: node.get("parent") for name, node in nodes.items()}, None, times.get
        ):
            for kind, role in _ROLES.items():
                fragments = said[name].get("fragments") or ()
                text = text_in([one.get("content") for one in fragments if one.get("type") == kind])
                if text := text if role == "user" else _CITATION.sub("", text):
                    messages.append(NewMessage(clean(f"{name} {role}"), role, text, times[name]))
        title = title_or_opening(record.get("title"), messages)
        time = latest_time(messages) or moment(record["inserted_at"])
        yield Conversation(SOURCE, clean(str(record["id"])), title, time, messages)

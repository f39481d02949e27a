"""LibreChat's JSON export of a chat, as a list or as a tree, with its branches or without."""

import re
from collections.abc import Iterator

from memtui.datatypes.sessions import Role
from memtui.sessions.formats.fields import latest_time, moment, text_in, title_or_opening, without_thinking
from memtui.sessions.formats.reader import FormatReader, Record
from memtui.sessions.formats.trees import active_branch
from memtui.sessions.found import ImportItem
from memtui.store.sessions.importing import Conversation, NewMessage
from memtui.text import clean

SOURCE = "librechat"

_THINKING = re.compile(r"\A:::thinking\b.*?:::", re.DOTALL)
# A citation's marker is stored as a private character, or spelled out.
_CITATION = re.compile(r"(?:\ue202|\\ue202)turn\d+[a-z]+\d+|[\ue200-\ue206]|\\ue20[0-6]")


class LibreChatReader(FormatReader):
    def recognises(self, record: Record) -> bool:
        match record.get("messagesTree") or record.get("messages"):
            case [{"isCreatedByUser": _}, *_]:
                return "conversationId" in record
        return False

    def read(self, record: Record) -> Iterator[ImportItem]:
        listed = list(record.get("messagesTree") or record["messages"])
        for node in listed:
            listed.extend(node.get("children") or ())
        nodes = {str(node["messageId"]): node for node in listed}
        times = {name: moment(node.get("createdAt")) for name, node in nodes.items()}
        parents = {name: node.get("parentMessageId") for name, node in nodes.items()}
        is_linked = any(parent in nodes for parent in parents.values())
        messages = []
        for name in active_branch(parents, None, times.get) if is_linked else nodes:
            node = nodes[name]
            role: Role = "user" if node.get("isCreatedByUser") else "assistant"
            text = text_in(node.get("content")) or text_in(node.get("text"))
            if role == "assistant":
                text = without_thinking(_CITATION.sub("", _THINKING.sub("", text)).strip())
            if text and not node.get("error"):
                messages.append(NewMessage(clean(name), role, text, times[name]))
        title = title_or_opening(record.get("title"), messages)
        yield Conversation(
            SOURCE, clean(str(record["conversationId"])), title, latest_time(messages), messages
        )

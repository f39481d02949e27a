"""Open WebUI's export of chats."""

import re
from collections.abc import Iterator

from memtui.sessions.formats.fields import (
    digest,
    latest_time,
    moment,
    role_named,
    text_in,
    title_or_opening,
    without_thinking,
)
from memtui.sessions.formats.reader import FormatReader, Record
from memtui.sessions.formats.trees import active_branch
from memtui.sessions.found import ImportItem, ImportNote
from memtui.store.sessions.importing import Conversation, Identity, NewMessage
from memtui.text import clean

SOURCE = "openwebui"

# The app's own blocks have a type. One without is part of the reply.
_TYPED_DETAILS = re.compile(
    r"""<details(?:\s+[\w-]+(?:="[^"]*")?)*?\s+type=["'].*?(?:</details>|\Z)\s*""", re.DOTALL
)


class OpenWebUiReader(FormatReader):
    def __init__(self) -> None:
        self._users: set[str] = set()

    def recognises(self, record: Record) -> bool:
        match record:
            case {"chat": {"history": _} | {"messages": _}} | {"history": {"messages": _}}:
                return True
        return False

    def read(self, record: Record) -> Iterator[ImportItem]:
        chat = record["chat"] if isinstance(record.get("chat"), dict) else record
        started = moment(record.get("created_at")) or moment(chat.get("timestamp"))
        branch = _active_messages(chat)
        messages, internal = [], []
        for position, (message_id, message) in enumerate(branch):
            role = role_named(message.get("role"))
            text = _reply(message) if role == "assistant" else text_in(message.get("content"))
            if role and text:
                time = moment(message.get("timestamp")) or started
                name = clean(message_id or digest(f"{position} {text}"))
                if _is_internal(message):
                    internal.append(name)
                else:
                    messages.append(NewMessage(name, role, text, time))
        given = record.get("id") or chat.get("id") or (branch and branch[0][0])
        yield Conversation(
            SOURCE,
            clean(str(given or (messages and messages[0].external_id))),
            title_or_opening(record.get("title") or chat.get("title"), messages),
            moment(record.get("updated_at")) or latest_time(messages),
            messages,
            Identity.GIVEN if given else Identity.OPENING,
            withdrawn=internal,
        )
        if record.get("user_id"):
            self._users.add(str(record["user_id"]))

    def finish(self) -> Iterator[ImportItem]:
        if len(self._users) > 1:
            yield ImportNote(
                f"{self.name} holds the chats of {len(self._users)} users, so not all are your own."
            )


def _is_internal(message: Record) -> bool:
    """Whether the app wrote it, as it does to pass on a sub-agent's result."""
    return isinstance(meta := message.get("meta"), dict) and bool(meta.get("internal"))


def _active_messages(chat: Record) -> list[tuple[str, Record]]:
    history = chat.get("history") or {}
    if isinstance(nodes := history.get("messages"), dict) and nodes:
        parents = {node_id: node.get("parentId") for node_id, node in nodes.items() if isinstance(node, dict)}
        branch = active_branch(parents, history.get("currentId"), lambda n: moment(nodes[n].get("timestamp")))
        return [(node_id, nodes[node_id]) for node_id in branch]
    flat = chat.get("messages") or nodes or []
    return [(str(message.get("id") or ""), message) for message in flat if isinstance(message, dict)]


def _reply(message: Record) -> str:
    """The text of a reply as it was shown.

    Newer versions leave the content empty. Their reasoning items have the same blocks as the reply.
    """
    output = [item.get("content") for item in message.get("output") or [] if item.get("type") == "message"]
    for text in (text_in(message.get("content")), "\n\n".join(map(text_in, output))):
        if shown := without_thinking(_TYPED_DETAILS.sub("", text).strip()):
            return shown
    return ""

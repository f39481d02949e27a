"""Grok's export of an account."""

import re
from collections.abc import Iterator

from memtui.sessions.formats.fields import latest_time, moment, role_named, text_in, title_or_opening
from memtui.sessions.formats.reader import FormatReader, Record
from memtui.sessions.formats.trees import active_branch
from memtui.sessions.found import ImportItem
from memtui.store.sessions.importing import Conversation, NewMessage
from memtui.text import clean

SOURCE = "grok"

# Citations and the cards of tools.
_CARD = re.compile(r"<(grok:render|xai:tool_usage_card)\b(?:(?!<\1\b).)*?</\1>", re.DOTALL)


class GrokReader(FormatReader):
    def recognises(self, record: Record) -> bool:
        return isinstance(record.get("conversation"), dict) and "responses" in record

    def read(self, record: Record) -> Iterator[ImportItem]:
        head = record["conversation"]
        nodes = {str(item["response"]["_id"]): item["response"] for item in record["responses"]}
        times = {name: _moment(node.get("create_time")) for name, node in nodes.items()}
        messages = []
        for name in active_branch(_parents(nodes, times), head.get("leaf_response_id"), times.get):
            role, text = role_named(nodes[name].get("sender")), text_in(nodes[name].get("message"))
            if role and (text := text if role == "user" else _CARD.sub("", text).strip()):
                messages.append(NewMessage(clean(name), role, text, times[name]))
        title = title_or_opening(head.get("title"), messages)
        time = latest_time(messages) or _moment(head.get("create_time"))
        yield Conversation(SOURCE, clean(str(head["id"])), title, time, messages)


def _parents(nodes: dict[str, Record], times: dict[str, float | None]) -> dict[str, object]:
    """Each message's parent. One whose parent is not in the export follows the one before it in time."""
    in_order = sorted(
        nodes, key=lambda name: (times[name] or 0, role_named(nodes[name].get("sender")) != "user")
    )
    given = {name: nodes[name].get("parent_response_id") for name in in_order}
    # An edit of the first prompt has the same parent as that prompt.
    is_linked = any(parent in nodes for parent in given.values())
    root = next(iter(given.values()), None)
    return {
        name: parent if parent in nodes or (is_linked and parent == root) else previous
        for (name, parent), previous in zip(given.items(), [None, *in_order], strict=False)
    }


def _moment(value: object) -> float | None:
    """A time, which may be wrapped as MongoDB writes it."""
    match value:
        case {"$date": inner} | {"$numberLong": inner}:
            return _moment(inner)
    return moment(value)

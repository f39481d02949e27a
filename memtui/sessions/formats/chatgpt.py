"""ChatGPT's data export. Only what the person saw is kept."""

import hashlib
import json
import re
from typing import Any

from memtui.sessions.formats.fields import moment, title_or_opening
from memtui.store.sessions import Conversation, NewMessage, Role
from memtui.text import clean

SOURCE = "chatgpt"

_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}
_HIDDEN_AUTHORS = ("system", "developer", "tool", "function")
_MARKER = re.compile("( ?)\ue200([^\ue200\ue201]*)\ue201")
_DEBRIS = re.compile("[\ue200-\ue206]| ?【[^【】†]*†[^【】]*】")


def recognises(record: dict[str, Any]) -> bool:
    return "mapping" in record


def convert(record: dict[str, Any]) -> Conversation:
    nodes = record["mapping"]
    if not isinstance(nodes, dict):
        raise ValueError("it has no tree of messages")
    started = moment(record.get("create_time"))
    messages = []
    for node_id in _active_branch(nodes, record.get("current_node")):
        message = nodes[node_id].get("message")
        if message and _is_visible(message) and (text := _text_of(message)):
            time = moment(message.get("create_time")) or started
            messages.append(NewMessage(clean(node_id), _role_of(message), text, time))
    identity = record.get("conversation_id") or record.get("id") or _made_up_id(started, messages)
    updated = moment(record.get("update_time")) or started
    return Conversation(
        SOURCE, clean(str(identity)), title_or_opening(record.get("title"), messages), updated, messages
    )


def _made_up_id(started: float | None, messages: list[NewMessage]) -> str:
    # It is stored, so it is made of named fields: a repr would change whenever the class does.
    opening = [[first.external_id, first.role, first.text, first.time] for first in messages[:1]]
    return hashlib.sha256(json.dumps([started, opening]).encode()).hexdigest()


def _active_branch(nodes: dict[str, Any], current: object) -> list[str]:
    """Edits and regenerations leave dead branches, so the path is climbed from its end."""
    if not isinstance(current, str) or current not in nodes:
        parents = {node.get("parent") for node in nodes.values()}
        leaves = [node_id for node_id in reversed(nodes) if node_id not in parents]
        current = max(
            leaves,
            key=lambda leaf: moment((nodes[leaf].get("message") or {}).get("create_time")) or 0,
            default=None,
        )
    path: dict[str, None] = {}
    while isinstance(current, str) and current in nodes and current not in path:
        path[current] = None
        current = nodes[current].get("parent")
    return list(reversed(path))


def _author_of(message: dict[str, Any]) -> str:
    return str((message.get("author") or {}).get("role")).strip().lower()


def _role_of(message: dict[str, Any]) -> Role:
    return _ROLES.get(_author_of(message), "unknown")


def _is_visible(message: dict[str, Any]) -> bool:
    return (
        _author_of(message) not in _HIDDEN_AUTHORS
        and message.get("recipient") in (None, "all")
        and not (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
        and (message.get("content") or {}).get("content_type") in ("text", "multimodal_text")
    )


def _text_of(message: dict[str, Any]) -> str:
    parts = message["content"].get("parts") or []
    text = "\n".join(filter(None, map(_part_text, [parts] if isinstance(parts, str) else parts)))
    # The markers are ChatGPT's own, and the same characters typed by a person are their text.
    if _role_of(message) == "assistant":
        text = _DEBRIS.sub("", _MARKER.sub(_marker_text, text))
    return clean(text).strip()


def _part_text(part: object) -> str:
    match part:
        case str():
            return part
        case {"content_type": "audio_transcription", "text": str(text)}:
            return text
        case {"content_type": "image_asset_pointer"}:
            return "[image]"
    return ""


def _marker_text(marker: re.Match[str]) -> str:
    """Citations and widgets go. A marker that stands for words of the sentence gives them back."""
    space, (kind, *arguments) = marker[1], marker[2].split("\ue202")
    if kind == "url" and arguments:
        return space + arguments[0]
    if kind.endswith("entity") and arguments:
        try:
            return space + str(json.loads(arguments[0])[1])
        except (ValueError, LookupError, TypeError):
            return ""
    return ""

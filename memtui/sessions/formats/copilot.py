"""GitHub Copilot Chat in VS Code: an exported chat, or the log of changes in which the editor keeps one."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from memtui.sessions.formats.fields import digest, latest_time, moment, text_in, title_or_opening
from memtui.sessions.formats.reader import FormatReader, Record
from memtui.sessions.found import ImportItem
from memtui.store.sessions.importing import Conversation, Identity, NewMessage
from memtui.text import clean

SOURCE = "copilot"

_INITIAL, _SET, _PUSH, _DELETE = range(4)
# The states of a reply that is still being written, or waits for the user's leave.
_UNFINISHED = (0, 4)
# These stand within a reply's Markdown. Any other kind of part ends a paragraph.
_INLINE = ("codeblockUri", "undoStop")
_EDIT = re.compile(r"\s*`{3,}\w*\n[\s\x00]*\x00\s*`{3,}\s*")


class CopilotReader(FormatReader):
    def recognises(self, record: Record) -> bool:
        return _is_chat(record)

    def read(self, record: Record) -> Iterator[ImportItem]:
        yield _conversation(record)


class CopilotLogReader(FormatReader):
    def __init__(self) -> None:
        self._chat: Record = {}

    def recognises(self, record: Record) -> bool:
        return record.get("kind") == _INITIAL and _is_chat(record.get("v"))

    def continues_with(self, record: Record) -> bool:
        return "kind" in record and "k" in record

    def read(self, record: Record) -> Iterator[ImportItem]:
        if record["kind"] == _INITIAL:
            yield from self.finish()
            self._chat = record["v"]
            return
        holder: Any = self._chat
        *path, key = record["k"]
        for step in path:
            holder = holder[step]
        if record["kind"] == _PUSH:
            items = (holder.get(key) if isinstance(holder, dict) else holder[key]) or []
            holder[key] = items[: record.get("i")] + (record.get("v") or [])
        elif record["kind"] in (_SET, _DELETE):
            holder[key] = record.get("v")

    def finish(self) -> Iterator[ImportItem]:
        chat, self._chat = self._chat, {}
        if chat:
            yield _conversation(chat)


def _is_chat(value: object) -> bool:
    marks = ("responderUsername", "requesterUsername", "initialLocation")
    return isinstance(value, dict) and "requests" in value and any(mark in value for mark in marks)


def _conversation(chat: Record) -> Conversation:
    messages = []
    for position, request in enumerate(chat["requests"]):
        time = moment(request.get("timestamp")) or moment(chat.get("creationDate"))
        prompt = text_in(request["message"])
        name = clean(str(request.get("requestId") or digest(f"{position} {prompt}")))
        # A press on a button, such as Continue, is stored as a prompt too.
        if prompt and not (request.get("confirmation") or request.get("isSystemInitiated")):
            messages.append(NewMessage(name, "user", prompt, time))
        is_finished = (request.get("modelState") or {}).get("value") not in _UNFINISHED
        if is_finished and (reply := _reply(request.get("response") or [])):
            messages.append(NewMessage(f"{name} reply", "assistant", reply, time))
    # An export lacks the session's id, so the first request names the chat in both forms.
    is_named = bool(messages and chat["requests"][0].get("requestId"))
    return Conversation(
        SOURCE,
        messages[0].external_id if messages else "",
        title_or_opening(chat.get("customTitle"), messages),
        latest_time(messages),
        messages,
        Identity.GIVEN if is_named else Identity.OPENING,
        first_titles=[title_or_opening(None, messages)],
    )


def _reply(parts: list[Record]) -> str:
    paragraphs = [""]
    for part in parts:
        match part:
            case {"kind": "inlineReference", "inlineReference": target}:
                paragraphs[-1] += f"`{part.get('name') or _name_of(target)}`"
            case {"kind": "markdownContent" | "markdownVuln", "content": {"value": str(text)}}:
                paragraphs[-1] += text
            case {"kind": "textEditGroup" | "notebookEditGroup"}:
                # An edit is drawn in a code block of its own, which is empty without it.
                paragraphs[-1] += "\0"
            case {"kind": kind}:
                paragraphs += [] if kind in _INLINE else [""]
            case {"value": str(text)}:
                paragraphs[-1] += text
    return text_in([_EDIT.sub("\n\n", paragraph) for paragraph in paragraphs])


def _name_of(target: object) -> str:
    """What a reference shows: a symbol's name, or a file's."""
    match target:
        case {"name": str(name)}:
            return name
        case {"uri": inner} | {"path": inner} | {"fsPath": inner}:
            return _name_of(inner)
    return PureWindowsPath(str(target)).name

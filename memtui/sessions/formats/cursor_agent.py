"""The transcripts that Cursor's agent keeps, as JSON Lines or as text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memtui.sessions.formats.fields import MessageFields, joined, known_by_opening, text_in, without_thinking
from memtui.sessions.formats.local_dates import LocalDates
from memtui.sessions.formats.reader import FileFacts, FormatReader, Record
from memtui.sessions.found import ImportItem
from memtui.store.sessions.importing import Conversation, Identity
from memtui.text import clean

SOURCE = "cursor"

TEXT_START = re.compile(r"\s*user:[ \t]*\n\s*<[a-z_]+>")

_QUERY = re.compile(r"<user_query>(.*?)(?:</user_query>|\Z)", re.DOTALL)
_CONTEXT = re.compile(r"\s*<[a-z_-]+[ >]")
_TIME = re.compile(r"<timestamp>(?:[A-Za-z]+day, )?([^<>]{1,60})</timestamp>")
_CHAT_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# A prompt's own lines are never labels.
_LABEL = re.compile(
    r"<user_query>.*?</user_query>|^(user(?=:[ \t]*\n\s*<)|assistant|A):[ \t]*$", re.DOTALL | re.MULTILINE
)
# A call has its arguments indented below it. A result and a thought run to the next blank line or marker.
_UNSEEN = re.compile(
    r"^\[Tool call\].*(?:\n+[ \t].*)*|^\[(?:Tool result|Thinking)\].*(?:\n(?!\[T).+)*", re.MULTILINE
)
_REDACTED = re.compile(r"^\[REDACTED\]$", re.MULTILINE)


class CursorAgentReader(FormatReader):
    def __init__(self) -> None:
        self._turns: list[MessageFields] = []

    def recognises(self, record: Record) -> bool:
        match record:
            case {"role": "user" | "assistant", "message": {"content": _}}:
                return "type" not in record and "content" not in record
        return False

    def continues_with(self, record: Record) -> bool:
        return self.recognises(record) or record.get("type") == "turn_ended"

    def read(self, record: Record) -> list[ImportItem]:
        if "message" in record:
            text = text_in(record["message"]["content"])
            self._turns.append(_prompt(text) if record["role"] == "user" else _reply(text))
        return []

    def finish(self) -> Iterator[ImportItem]:
        yield _conversation(self._turns, self.file)


def convert(text: str, file: FileFacts) -> Conversation:
    text = clean(text)
    labels = [label for label in _LABEL.finditer(text) if label[1]]
    turns: list[MessageFields] = []
    for label, stop in zip(labels, [*(one.start() for one in labels[1:]), None], strict=False):
        body = text[label.end() : stop].strip()
        turns += [_prompt(body)] if label[1] == "user" else map(_reply, _UNSEEN.split(body))
    return _conversation(turns, file)


def _prompt(text: str) -> MessageFields:
    """What was typed, without the rules, files and other context that are sent with it."""
    stamp = _TIME.search(text)
    typed = joined(_QUERY.findall(text)) if _CONTEXT.match(text) or "<user_query>" in text else text
    return "user", typed, LocalDates().read(stamp[1])[0] if stamp else None


def _reply(text: str) -> MessageFields:
    return "assistant", without_thinking(_REDACTED.sub("", text).strip()), None


def _conversation(turns: list[MessageFields], file: FileFacts) -> Conversation:
    found = known_by_opening(SOURCE, {}, (turn for turn in turns if turn[1]))
    found = replace(found, time=found.time or file.modified)
    if _CHAT_ID.fullmatch(file.name):
        return replace(found, external_id=file.name, identity=Identity.GIVEN)
    return found

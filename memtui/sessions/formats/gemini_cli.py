"""The sessions that Gemini CLI keeps: one JSON object, or JSON Lines that add, change and rewind messages."""

import re
from collections.abc import Iterator

from memtui.datatypes.sessions import Role
from memtui.sessions.formats.fields import digest, joined, latest_time, moment, text_blocks, title_or_opening
from memtui.sessions.formats.reader import FormatReader, Record
from memtui.sessions.found import NO_MESSAGE, ImportItem, Skipped
from memtui.store.sessions.importing import Conversation, NewMessage
from memtui.text import clean

SOURCE = "gemini_cli"

_ROLES: dict[str, Role] = {"user": "user", "gemini": "assistant"}
_INJECTED = re.compile(
    r"--- Content from referenced files ---.*?(?:--- End of content ---|\Z)"
    r"|<(session_context|hook_context|state_snapshot)>.*?(?:</\1>|\Z)"
    r"|\A\s*This is the Gemini CLI\. We are setting up the context.*",
    re.DOTALL,
)


class GeminiCliReader(FormatReader):
    def __init__(self) -> None:
        self._header: Record = {}
        # By the id in the file. None stands for a message that shows nothing.
        self._messages: dict[str, NewMessage | None] = {}
        self._ever_shown: set[str] = set()

    def recognises(self, record: Record) -> bool:
        return "sessionId" in record and "projectHash" in record

    def continues_with(self, record: Record) -> bool:
        return {"id", "type"} <= record.keys() or any(key.startswith("$") for key in record)

    def read(self, record: Record) -> Iterator[ImportItem]:
        if self.recognises(record):
            if self._header.get("sessionId", record["sessionId"]) != record["sessionId"]:
                yield from self.finish()
            self._update(record)
        elif "$set" in record:
            self._update(record["$set"])
        elif "$rewindTo" in record:
            while record["$rewindTo"] in self._messages:
                self._messages.popitem()
        elif "$patch" in record:
            for name in record["$patch"].get("removeIds") or ():
                self._messages.pop(name, None)
        elif "id" in record:
            self._put(record)

    def finish(self) -> Iterator[ImportItem]:
        header, messages, ever_shown = (
            self._header,
            list(filter(None, self._messages.values())),
            self._ever_shown,
        )
        self._header, self._messages, self._ever_shown = {}, {}, set()
        if header.get("kind") == "subagent":
            yield Skipped("", "it is a sub-agent's session", is_foreign=True)
        elif not messages:
            yield Skipped("", NO_MESSAGE, is_foreign=True)
        else:
            yield Conversation(
                SOURCE,
                clean(str(header["sessionId"])),
                title_or_opening(header.get("summary"), messages),
                latest_time(messages) or moment(header.get("startTime")),
                messages,
                withdrawn=ever_shown - {message.external_id for message in messages},
                first_titles=[title_or_opening(None, messages)],
            )

    def _update(self, fields: Record) -> None:
        """Take a header's fields. Its list of messages may be a compressed history, so it removes none."""
        self._header |= {name: value for name, value in fields.items() if name != "messages"}
        for message in fields.get("messages") or ():
            if message["id"] not in self._messages:
                self._put(message)

    def _put(self, message: Record) -> None:
        self._messages[message["id"]] = shown = _shown(message)
        if shown:
            self._ever_shown.add(shown.external_id)


def _shown(message: Record) -> NewMessage | None:
    content = message.get("displayContent") or message.get("content")
    parts = content if isinstance(content, list) else [content]
    text = joined(
        text_blocks([part for part in parts if not (isinstance(part, dict) and part.get("thought"))])
    )
    role = _ROLES.get(message.get("type", ""))
    text = _INJECTED.sub("", text).strip() if role == "user" else text
    if not role or not text:
        return None
    return NewMessage(digest(f"{message['id']} {text}"), role, text, moment(message.get("timestamp")))

"""Messages with a role and content, as chat APIs and training sets have them."""

from collections.abc import Iterator

from memtui.sessions.formats.fields import (
    MessageFields,
    known_by_opening,
    role_named,
    text_in,
    time_of,
    without_thinking,
)
from memtui.sessions.formats.reader import FormatReader, Record
from memtui.sessions.found import ImportItem

SOURCE = "openai_messages"


class MessageListReader(FormatReader):
    """Reads records that each hold a conversation."""

    def recognises(self, record: Record) -> bool:
        messages = record.get("messages")
        return isinstance(messages, list) and (not messages or any(map(_is_message, messages)))

    def read(self, record: Record) -> Iterator[ImportItem]:
        turns = (turn for message in record["messages"] for turn in _shown(message, time_of(record)))
        yield known_by_opening(SOURCE, record, turns)


class LooseMessageReader(FormatReader):
    """Reads records that each hold a message. An array, or else the file, is the conversation."""

    def __init__(self) -> None:
        self._turns: list[MessageFields] | None = None

    def recognises(self, record: Record) -> bool:
        return _is_message(record)

    def continues_with(self, record: Record) -> bool:
        return _is_message(record)

    def read(self, record: Record) -> list[ImportItem]:
        self._turns = self._turns or []
        self._turns += _shown(record, None)
        return []

    def end_list(self) -> Iterator[ImportItem]:
        turns, self._turns = self._turns, None
        if turns is not None:
            yield known_by_opening(SOURCE, {}, turns)

    def finish(self) -> Iterator[ImportItem]:
        return self.end_list()


def _is_message(value: object) -> bool:
    """Whether a JSON value is a chat message.

    Books have authors and staff have roles, so the name must be a speaker's or come with content.
    """
    if not isinstance(value, dict):
        return False
    return role_named(_author_of(value)) != "unknown" or ("role" in value and "content" in value)


def _author_of(message: Record) -> object:
    author = message.get("role") or message.get("author")
    return author.get("role") if isinstance(author, dict) else author


def _shown(message: object, started: float | None) -> Iterator[MessageFields]:
    if isinstance(message, dict) and (role := role_named(_author_of(message))):
        text = text_in(message.get("content") or message.get("parts") or message.get("text"))
        if text := without_thinking(text) if role == "assistant" else text:
            yield role, text, time_of(message) or started

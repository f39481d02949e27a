"""ShareGPT's lists of turns, each with `from` and `value`."""

import re
from collections.abc import Iterator

from memtui.datatypes.sessions import Role
from memtui.sessions.formats.fields import known_by_opening, role_named, text_in, time_of, without_thinking
from memtui.sessions.formats.markup import text_of_html
from memtui.sessions.formats.reader import FormatReader, Record
from memtui.sessions.found import ImportItem

SOURCE = "sharegpt"

_LIST_KEYS = ("conversations", "items", "conversation", "messages")
# People also ask about HTML and are answered in it, so only the chat page's own wrappers count.
_PAGE_WRAPPER = re.compile(
    r'(?:\d+ ?/ ?\d+\s*)?<div[^<>]* class="[^"]*\b(?:markdown|prose|whitespace-pre-wrap|empty:hidden)\b'
)
_PARAGRAPHS = re.compile(r"(?:<div>\s*)*<p>.*</(?:p|ol|ul|pre|table|div)>", re.DOTALL)
_VERSION_COUNTER = re.compile(r"\A\d+ ?/ ?\d+\s*(?=<div)|<span[^<>]*>\s*\d+ ?/ ?\d+\s*</span>")


class ShareGptReader(FormatReader):
    def recognises(self, record: Record) -> bool:
        return any("from" in turn for turn in _turns_of(record))

    def continues_with(self, record: Record) -> bool:
        return record.get("conversations") == []

    def read(self, record: Record) -> Iterator[ImportItem]:
        shown = []
        for turn in _turns_of(record):
            if (role := role_named(turn.get("from"))) and (text := _text_of(turn, role)):
                shown.append((role, text, time_of(turn) or time_of(record)))
        yield known_by_opening(SOURCE, record, shown)


def _turns_of(record: Record) -> list[Record]:
    listed: list[object] = next((record[key] for key in _LIST_KEYS if isinstance(record.get(key), list)), [])
    return [turn for turn in listed if isinstance(turn, dict) and "value" in turn]


def _text_of(turn: Record, role: Role) -> str:
    text = text_in(turn["value"])
    if _PAGE_WRAPPER.match(text) or (role == "assistant" and _PARAGRAPHS.fullmatch(text)):
        return text_of_html(_VERSION_COUNTER.sub("", text))
    return without_thinking(text) if role == "assistant" else text

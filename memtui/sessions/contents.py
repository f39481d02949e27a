"""Telling from the first characters of a file what kind of text it is."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import IO

from memtui.decoding import decoded
from memtui.errors import MemtuiError
from memtui.sessions.formats import aider, cursor_agent, cursor_export, gemini_page, notes, transcript
from memtui.sessions.formats.reader import FileFacts
from memtui.sessions.found import NO_MESSAGE, ForeignFile, ImportItem
from memtui.sessions.json_stream import json_records
from memtui.sessions.records import RecordRouter
from memtui.store.sessions.importing import Conversation

MAX_TRANSCRIPT_CHARACTERS = 16 * 2**20

_HEAD = 4096
# A page of Takeout begins with a long style sheet.
_PAGE_HEAD = 2**20
_JSON_NAME = re.compile(r"(?i)\.(?:json|jsonl|ndjson)(?:\.zst|\.gz)?$")
_JSON_START = re.compile(r'[\s\ufeff]*(?:(?:\[\s*){1,2}(?:\{\s*["}]|\]\s*$)|\{\s*["}])')
_JSON_LINE = re.compile(r'^\s*[\[{]|\n\[?\{"')
_WEB_PAGE = re.compile(
    r"(?is)\s*(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body|div class=\"outer-cell)\b"
)
_ACTIVITY_START = re.compile(r'\s*\[\s*\{[^{}]*?"(?:header|activityControls)"\s*:')


def in_text(
    stream: IO[bytes],
    name: str,
    router: RecordRouter,
    share: Callable[[], float],
    *,
    is_incidental: bool,
    may_be_note: bool,
) -> Iterator[ImportItem]:
    """Read a text file in whichever format its start shows.

    A file that `is_incidental` counts only if it is plainly a conversation. One that `may_be_note`
    is a note unless it is a conversation.
    """
    text = decoded(stream)
    try:
        head = text.read(_HEAD)
    except MemtuiError as error:
        raise ForeignFile(str(error)) from None
    while head.isspace() and (more := text.read(_HEAD)):
        head = more
    text.seek(0)
    if not head.strip():
        raise ForeignFile("it is empty")
    if _JSON_START.match(head) or (_JSON_NAME.search(name) and _JSON_LINE.search(head)):
        yield from router.read(json_records(text, router.is_record), name, share)
    elif _WEB_PAGE.match(head):
        if not gemini_page.CARD.search(page := text.read(_PAGE_HEAD)):
            raise ForeignFile("it is a web page; import the export's zip or its conversations.json")
        pieces = chain([page], iter(lambda: text.read(_PAGE_HEAD), ""))
        yield from router.read(gemini_page.records(pieces), name, share)
    elif _JSON_NAME.search(name):
        raise ForeignFile("it is not JSON, despite its name")
    elif len(whole := text.read(MAX_TRANSCRIPT_CHARACTERS + 1)) > MAX_TRANSCRIPT_CHARACTERS:
        raise ForeignFile(f"a transcript is limited to {MAX_TRANSCRIPT_CHARACTERS >> 20} MB")
    else:
        found = _in_prose(whole, name, router.file, is_incidental=is_incidental, may_be_note=may_be_note)
        if not (kept := [item for item in found if not isinstance(item, Conversation) or item.messages]):
            raise ForeignFile(NO_MESSAGE)
        yield from (replace(item, origin=name) if isinstance(item, Conversation) else item for item in kept)


def _in_prose(
    text: str, name: str, file: FileFacts, *, is_incidental: bool, may_be_note: bool
) -> Iterable[ImportItem]:
    if aider.START.match(text):
        return aider.convert(text)
    if cursor_export.HEADER.match(text):
        return cursor_export.convert(text, name)
    if cursor_agent.TEXT_START.match(text) and "<user_query>" in text:
        return [cursor_agent.convert(text, file)]
    conversation = transcript.convert(text)
    if any(message.role != "unknown" for message in conversation.messages):
        return [conversation]
    if is_incidental:
        raise ForeignFile("it names no speakers")
    return [notes.convert(text, name, file, conversation) if may_be_note else conversation]


def is_takeout_activity(stream: IO[bytes]) -> bool:
    text = decoded(stream)
    head = text.read(_HEAD)
    if _WEB_PAGE.match(head):
        return gemini_page.CARD.search(head + text.read(_PAGE_HEAD)) is not None
    return _ACTIVITY_START.match(head) is not None

"""Telling from the first characters of a file what kind of text it is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import IO

from memtui.decoding import decoded
from memtui.errors import MemtuiError
from memtui.sessions.formats import gemini_page, transcript
from memtui.sessions.found import NO_MESSAGE, ForeignFile, ImportItem
from memtui.sessions.json_stream import json_records
from memtui.sessions.records import RecordRouter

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
    stream: IO[bytes], name: str, router: RecordRouter, share: Callable[[], float], *, is_incidental: bool
) -> Iterator[ImportItem]:
    """Read a text file in whichever format its start shows.

    A file that `is_incidental` counts only if it is plainly a conversation.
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
    elif not (conversation := transcript.convert(whole)).messages:
        raise ForeignFile(NO_MESSAGE)
    elif is_incidental and all(message.role == "unknown" for message in conversation.messages):
        raise ForeignFile("it names no speakers")
    else:
        yield replace(conversation, origin=name)


def is_takeout_activity(stream: IO[bytes]) -> bool:
    text = decoded(stream)
    head = text.read(_HEAD)
    if _WEB_PAGE.match(head):
        return gemini_page.CARD.search(head + text.read(_PAGE_HEAD)) is not None
    return _ACTIVITY_START.match(head) is not None

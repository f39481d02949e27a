"""The Markdown that Cursor exports of a chat."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memtui.sessions.formats import transcript
from memtui.sessions.formats.cursor_agent import SOURCE
from memtui.sessions.formats.fields import MessageFields, known_by_opening
from memtui.sessions.formats.local_dates import LocalDates
from memtui.sessions.found import ImportNote
from memtui.store.sessions.importing import Conversation
from memtui.text import clean

HEADER = re.compile(r"\s*(?:#\s(?P<title>.*)\n+)?_Exported on (?P<date>.*) from Cursor \(.*\)_ *\n")

# Cursor writes these whether or not the message before has closed its code fences.
_LABEL = re.compile(r"\n--- *\n+\*\*(User|Cursor)\*\* *\n")
_DAY = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})")


def convert(text: str, name: str) -> Iterator[Conversation | ImportNote]:
    text = clean(text)
    header = HEADER.match(text)
    title, date = header.group("title", "date") if header else ("", "")
    if day := _DAY.match(date):
        first, second, year = day.groups()
        # The locales that put the day first mostly pad it, and the American one never does.
        is_day_first = int(first) > 12 or (int(second) <= 12 and "0" in (first[0], second[0]))
        month, number = (second, first) if is_day_first else (first, second)
        date = f"{year}-{month}-{number}{date[day.end() :]}"
        if not is_day_first and int(first) != int(second) <= 12:
            yield ImportNote(f"{name}: the date {day[0]} was read with the month first.")
    time, _ = LocalDates().read(date)
    _, *pieces = _LABEL.split(f"\n{text}")
    turns: list[MessageFields] = [
        ("user" if speaker == "User" else "assistant", body.strip().removesuffix("\n---").strip(), time)
        for speaker, body in zip(pieces[::2], pieces[1::2], strict=True)
    ]
    # Earlier releases read these files as any other transcript.
    plain = transcript.convert(text)
    yield replace(
        known_by_opening(SOURCE, {"title": title}, turns),
        formerly=plain.formerly,
        misread=plain.misread or plain,
    )

"""Dates that follow from a remembered one: "When is two days after Ada's birthday?" """

import re
from dataclasses import replace
from datetime import date

from memtui.datatypes.replies import Answer
from memtui.dates import moved, written_date
from memtui.language.numerals import in_digits
from memtui.language.readers.questions import read_question
from memtui.memory.answering.reasoned.finding import Finder
from memtui.memory.answering.reasoned.wording import reasoned
from memtui.store.connection import Connection

_ASKS_DATE = re.compile(
    r"(?i)\s*(?:when|what (?:date|day)) (?:is|was) (?P<count>[\w -]{1,30}?) (?P<unit>day|week|month|year)s? "
    r"(?P<link>after|before|from) (?P<anchor>.{1,100}?)[ ?]*"
)
_ONE = frozenset({"a", "the"})


async def reckoned(db: Connection, question: str) -> Answer | None:
    """The date that is asked for. It is as sure as the one it is counted from, and has the same support."""
    match = _ASKS_DATE.fullmatch(question)
    if match is None:
        return None
    count = "1" if match["count"].lower() in _ONE else in_digits(match["count"])
    if not count.isdecimal() or not (source := await _when(db, match["anchor"])):
        return None
    way = -1 if match["link"].lower() == "before" else 1
    if not (short := _counted(source.short or "", way * int(count), match["unit"].lower())):
        return None
    return replace(source, short=short, text=f"{short}, counting from this: {source.text}", beliefs=[])


async def _when(db: Connection, thing: str) -> Answer | None:
    question = read_question(f"When is {thing}?")
    finder = Finder(db, question, {})
    found = await finder.firm()
    return await reasoned(db, question, found, finder.wording) if found else None


def _counted(told: str, count: int, unit: str) -> str | None:
    """The day so long after the one told, in a form that has one reading."""
    start = written_date(told)
    if not (start and start.year and start.month and start.day):
        return None
    try:
        day = moved(date(start.year, start.month, start.day), count, unit)
    except (ValueError, OverflowError):
        # The calendar ends in the year 9999.
        return None
    return day.isoformat() if told.startswith(str(start.year)) else f"{day.day} {day:%B %Y}"

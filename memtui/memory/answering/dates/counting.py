"""Dates that follow from a remembered one: "When is two days after Ada's birthday?" """

import re
from dataclasses import replace
from datetime import date

from memtui.datatypes.replies import Answer
from memtui.dates import moved, written_date
from memtui.language.numerals import in_digits
from memtui.language.readers.questions import read_question
from memtui.memory.answering.dates.periods import Period, periods_in
from memtui.memory.answering.reasoned.finding import Finder
from memtui.memory.answering.reasoned.wording import reasoned
from memtui.store.connection import Connection

_ASKS_DATE = re.compile(
    r"(?i)\s*(?:when|what (?:date|day)) (?:is|was) (?P<count>[\w -]{1,30}?) (?P<unit>day|week|month|year)s? "
    r"(?P<link>after|before|from) (?P<anchor>.{1,100}?)[ ?]*"
)
_ASKS_PERIOD = re.compile(r"(?i)\s*(?:when|what (?:date|day)) (?P<tense>is|was) (?P<phrase>.{1,40}?)[ ?]*")
_ONE = frozenset({"a", "the"})


async def reckoned(db: Connection, question: str) -> Answer | None:
    """The date that is asked for. It is as sure as the one it is counted from, and has the same support."""
    match = _ASKS_DATE.fullmatch(question)
    if match is None:
        return await _in_the_calendar(db, question)
    count = "1" if match["count"].lower() in _ONE else in_digits(match["count"])
    if not count.isdecimal() or not (source := await _when(db, match["anchor"])):
        return None
    way = -1 if match["link"].lower() == "before" else 1
    if not (short := _counted(source.short or "", way * int(count), match["unit"].lower())):
        return None
    return _counted_from(source, short)


async def _in_the_calendar(db: Connection, question: str) -> Answer | None:
    """The days that a phrase such as "next Friday" means, if the date has been stated."""
    match = _ASKS_PERIOD.fullmatch(question)
    if match is None:
        return None
    text, is_ahead = f"on {match['phrase']}", match["tense"].lower() == "is"

    def period_from(today: date) -> Period | None:
        found = periods_in(text, today, is_ahead=is_ahead)
        return found.get((0, len(text))) or found.get((len("on "), len(text)))

    # Any day shows whether it is such a phrase, and saves a search for every other question.
    if not period_from(date.today()) or not (source := await _when(db, "the date")):
        return None
    period = period_from(today) if (today := _day_in(source.short or "")) else None
    return _counted_from(source, str(period)) if period else None


def _counted_from(source: Answer, short: str) -> Answer:
    return replace(source, short=short, text=f"{short}, counting from this: {source.text}", beliefs=[])


def _day_in(told: str) -> date | None:
    written = written_date(told)
    if not (written and written.year and written.month and written.day):
        return None
    try:
        return date(written.year, written.month, written.day)
    except ValueError:
        return None


async def _when(db: Connection, thing: str) -> Answer | None:
    question = read_question(f"When is {thing}?")
    finder = Finder(db, question, {})
    found = await finder.firm()
    return await reasoned(db, question, found, finder.wording) if found else None


def _counted(told: str, count: int, unit: str) -> str | None:
    """The day so long after the one told, in a form that has one reading."""
    if (start := _day_in(told)) is None:
        return None
    try:
        day = moved(start, count, unit)
    except (ValueError, OverflowError):
        # The calendar ends in the year 9999.
        return None
    return day.isoformat() if told.startswith(str(start.year)) else f"{day.day} {day:%B %Y}"

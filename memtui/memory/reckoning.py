"""Dates that follow from a remembered one: "When is two days after Ada's birthday?" """

import re
from dataclasses import replace
from datetime import date

from memtui.language import calendar_phrases
from memtui.language.calendar_phrases import Days
from memtui.language.questions import read_question
from memtui.language.wording import capitalised
from memtui.memory.answers import reasoned
from memtui.memory.finding import Finder
from memtui.memory.replies import Answer
from memtui.store.connection import Connection

_ASKS_DATE = re.compile(
    r"(?i)\s*(?:when|what (?:date|day)|what(?= \w+ the date \w)) (?P<verb>is|was) (?:the date (?:of )?)?"
    r"(?P<phrase>.{1,100}?)[ ?]*"
)
_NAMES_FOR_TODAY = ("the date", "today's date")


async def reckoned(db: Connection, question: str, at: float | None) -> Answer | None:
    """It is as sure as the date that it is counted from, and rests on the same memory.

    `at` is when it is asked, if that is not now.
    """
    match = _ASKS_DATE.fullmatch(question)
    if match is None:
        return None
    try:
        now = date.today() if at is None else date.fromtimestamp(at)
        found = await _days(db, match["phrase"], match["verb"].lower() == "was", now)
    except (ValueError, OverflowError):
        # The calendar ends in the year 9999.
        return None
    if found is None:
        return None
    days, source = found
    text = f"{capitalised(str(days))}, counting from this: {source.text}"
    return replace(source, short=str(days), text=text, beliefs=[])


async def _days(db: Connection, phrase: str, is_past: bool, now: date) -> tuple[Days, Answer] | None:
    if offset := calendar_phrases.offset_in(phrase):
        anchor = await _remembered(db, offset.anchor) or await _days(db, offset.anchor, is_past, now)
        return anchor and (offset.applied_to(anchor[0]), anchor[1])
    # Most questions name no day, and memory is not searched for those.
    if not calendar_phrases.named_days(phrase, Days(now, now, ""), is_past=is_past):
        return None
    for name in _NAMES_FOR_TODAY:
        if stated := await _remembered(db, name):
            then, source = stated
            today = then.first + (now - date.fromtimestamp(source.support[-1].said_at))
            days = calendar_phrases.named_days(phrase, Days(today, today, then.style), is_past=is_past)
            return (days, source) if days else None
    return None


async def _remembered(db: Connection, thing: str) -> tuple[Days, Answer] | None:
    question = read_question(f"When is {thing}?")
    finder = Finder(db, question, {})
    if not (found := await finder.firm()):
        return None
    answer = await reasoned(db, question, found, finder.wording)
    days = calendar_phrases.written_date(answer.short or "")
    return (days, answer) if days else None

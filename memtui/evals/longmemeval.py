"""LongMemEval (Wu et al.): dated questions, each with its own history of chats with an assistant."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from memtui.decoding import decoded
from memtui.errors import MemtuiError
from memtui.evals.cases import NO_ANSWER, ChatTurn, DatedQuestion, Episode, Exam, Expected
from memtui.sessions.json_stream import Bracket, Damage, json_records
from memtui.text import clean, one_line

_ABSTENTION = "abstention"
_DATE = re.compile(r"([0-9]{4})/([0-9]{1,2})/([0-9]{1,2})(?: \(\w+\))?(?: ([0-9]{1,2}):([0-9]{2}))?")
# The importer takes no time outside these years.
_YEARS = range(1971, 3000)


def _cleaned(value: object) -> object:
    return clean(value).strip() if isinstance(value, str) else value


def _number_as_text(value: object) -> object:
    return str(value) if type(value) in (int, float) else value


def _parsed_date(value: object) -> datetime:
    """Parse a date as local time. The set names no zone, and memtui counts days in the local one."""
    if (match := _DATE.fullmatch(str(value).strip())) and int(match[1]) in _YEARS:
        year, month, day, hour, minute = map(int, match.groups("0"))
        with suppress(ValueError):
            return datetime(year, month, day, hour, minute)
    raise ValueError(f"“{one_line(clean(str(value)), 40)}” is not a date like 2023/05/08 (Mon) 13:56")


_Text = Annotated[str, Field(min_length=1), BeforeValidator(_cleaned)]
_Date = Annotated[datetime, BeforeValidator(_parsed_date)]


class _Turn(BaseModel):
    role: Literal["user", "assistant"]
    # Many questions share a session, and interning holds its text once.
    content: Annotated[str, BeforeValidator(_cleaned), AfterValidator(sys.intern)]


class _Question(BaseModel):
    """The fields that are read. Session ids and `has_answer` are not, because they mark the evidence."""

    question_id: _Text
    question_type: _Text
    question: _Text
    answer: Annotated[_Text, BeforeValidator(_number_as_text)]
    question_date: _Date
    haystack_dates: list[_Date]
    haystack_sessions: list[list[_Turn]]


def read(path: Path) -> Exam:
    """Make an episode of each question. One whose id ends in _abs expects no answer."""
    episodes: list[Episode] = []
    key: dict[str, Expected] = {}
    for number, record in enumerate(_records(path), start=1):
        place = f"{path} is not in LongMemEval's format at question {number}"
        question = _validated(record, place)
        if question.question_id in key:
            raise MemtuiError(f"{place}: an earlier one has the id “{one_line(question.question_id, 40)}”.")
        if question.question_id.endswith("_abs"):
            key[question.question_id] = Expected(NO_ANSWER, _ABSTENTION)
        else:
            key[question.question_id] = Expected(question.answer, question.question_type)
        episodes.append([*_turns(question), _asked(question)])
    return Exam(episodes, key)


def _records(path: Path) -> Iterator[object]:
    """Yield the file's records one at a time, because the largest file has gigabytes."""
    try:
        with path.open("rb") as stream:
            for record in json_records(decoded(stream)):
                if isinstance(record, Damage):
                    raise MemtuiError(record.reason)
                if not isinstance(record, Bracket):
                    yield record
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}.") from error
    except MemtuiError as error:
        raise MemtuiError(f"Cannot read {path}: {error}.") from error


def _validated(record: object, place: str) -> _Question:
    if not isinstance(record, dict):
        raise MemtuiError(f"{place}: it is not a JSON object.")
    try:
        question = _Question.model_validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        fault = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        raise MemtuiError(f"{place}, {field}: {fault.removeprefix('Value error, ')}.") from None
    dates, sessions = len(question.haystack_dates), len(question.haystack_sessions)
    if dates != sessions:
        raise MemtuiError(f"{place}: haystack_dates has {dates:,} and haystack_sessions has {sessions:,}.")
    return question


def _turns(question: _Question) -> Iterator[ChatTurn]:
    """Yield the turns that have text, oldest session first. Sessions are numbered, since their ids repeat."""
    sessions = sorted(
        zip(question.haystack_dates, question.haystack_sessions, strict=True), key=lambda pair: pair[0]
    )
    for number, (when, turns) in enumerate(sessions, start=1):
        session, time = str(number), when.timestamp()
        for turn in turns:
            if turn.content:
                yield ChatTurn(turn.content, session=session, time=time, role=turn.role)


def _asked(question: _Question) -> DatedQuestion:
    """Date the question no earlier than the last session of its day. The set draws their hours at random."""
    same_day = [when for when in question.haystack_dates if when.date() == question.question_date.date()]
    when = max([question.question_date, *same_day])
    return DatedQuestion(question.question_id, question.question, when.timestamp())

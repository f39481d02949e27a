"""LoCoMo (Maharana et al.): long conversations, and questions that name the turns which answer them."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from memtui.errors import MemtuiError
from memtui.evals.cases import EvalQuestion, Exam, Expected, StoryLine, text_of

# The fifth category asks about what was never said.
_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
# Some entries hold several ids, or a stray colon.
_TURN_ID = re.compile(r"D:?([0-9]+):0*([0-9]+)")
_SESSION = re.compile(r"session_([0-9]+)")


class _Turn(BaseModel):
    speaker: str
    dia_id: str
    text: str
    blip_caption: str | None = None


class _Question(BaseModel):
    question: str
    category: int
    evidence: list[str]


class _Sample(BaseModel):
    conversation: dict[str, Any]
    qa: list[_Question]


_SESSIONS = TypeAdapter(dict[str, list[_Turn]])


def read(path: Path) -> Exam:
    """Read the conversations and their questions.

    A question whose evidence names no turn of its conversation cannot be scored, and is left out.
    """
    episodes, key = [], {}
    try:
        for number, sample in enumerate(TypeAdapter(list[_Sample]).validate_json(text_of(path)), start=1):
            turns = list(_turns(sample.conversation, f"{path}, conversation {number}"))
            episode: list[StoryLine | EvalQuestion] = [*turns]
            for place, question in enumerate(sample.qa, start=1):
                named = {f"D{a}:{b}" for a, b in _TURN_ID.findall(" ".join(question.evidence))}
                evidence = [turn.id for turn in turns if turn.id in named]
                if evidence and question.category in _CATEGORIES:
                    episode.append(asked := EvalQuestion(f"{number}.{place}", question.question))
                    key[asked.id] = Expected(evidence, _CATEGORIES[question.category])
            episodes.append(episode)
    except ValidationError as error:
        first = error.errors()[0]
        where = f" at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
        raise MemtuiError(f"{path} is not in LoCoMo's format{where}: {first['msg']}.") from None
    return Exam(episodes, key)


def _turns(conversation: dict[str, Any], place: str) -> Iterator[StoryLine]:
    """Only what was said, with its speaker, date and image caption. The set's summaries are not read."""
    sessions = sorted((int(match[1]), name) for name in conversation if (match := _SESSION.fullmatch(name)))
    for _, session in sessions:
        when = conversation.get(f"{session}_date_time")
        try:
            time = datetime.strptime(str(when).strip(), "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        except ValueError:
            raise MemtuiError(
                f"{place}: the date of {session} is {when!r}, and not like '1:56 pm on 8 May, 2023'."
            ) from None
        for turn in _SESSIONS.validate_python({session: conversation[session]})[session]:
            caption = f" [image: {turn.blip_caption}]" if turn.blip_caption else ""
            text = f"{turn.speaker.strip()}: {turn.text.strip()}{caption}"
            yield StoryLine(text, turn.dia_id.strip(), session, time.timestamp())


def recall(evidence: Sequence[str], found: Sequence[str]) -> float:
    return len(set(evidence).intersection(found)) / len(set(evidence))

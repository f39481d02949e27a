"""What every evaluation is made of."""

import hashlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from memtui.decoding import decode
from memtui.errors import MemtuiError
from memtui.text import clean

NO_ANSWER = "I don't know"


@dataclass(frozen=True, slots=True)
class StoryLine:
    text: str
    # For a turn of a recorded conversation: its id, the session that it is in, and when that was.
    id: str = ""
    session: str = ""
    time: float | None = None


@dataclass(frozen=True, slots=True)
class ChatTurn(StoryLine):
    """A turn of a chat between the user and an assistant."""

    role: str = "user"


@dataclass(frozen=True, slots=True)
class EvalQuestion:
    id: str
    text: str


@dataclass(frozen=True, slots=True)
class DatedQuestion(EvalQuestion):
    """A question whose "today" is the day of its time."""

    time: float


@dataclass(frozen=True, slots=True)
class Expected:
    # An answer, or the ids of the turns that hold it.
    output: str | list[str]
    # Scores are also given for each group.
    group: str = ""


# What one store is told and asked, in order.
Episode = Sequence[StoryLine | EvalQuestion]


@dataclass(frozen=True, slots=True)
class Exam:
    """An evaluation's episodes and their expected answers.

    The expected answers are kept apart, so that what answers an episode never holds them.
    """

    episodes: Sequence[Episode]
    key: dict[str, Expected]

    def digest(self) -> str:
        """Hash the exam, an episode at a time, because the whole may not fit in memory.

        Run folders hold this, so a new field in any class above stops them from resuming. Add a subclass.
        """
        found = hashlib.sha256()
        for episode in self.episodes:
            found.update(repr([astuple(one) for one in episode]).encode())
        found.update(repr({name: astuple(one) for name, one in self.key.items()}).encode())
        return found.hexdigest()[:16]


def role_of(said: StoryLine) -> str:
    return said.role if isinstance(said, ChatTurn) else "user"


def text_of(path: Path) -> str:
    try:
        return clean(decode(path.read_bytes()))
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}.") from error
    except MemtuiError as error:
        raise MemtuiError(f"Cannot read {path}: {error}.") from error

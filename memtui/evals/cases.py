"""What every evaluation is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.text import clean, decode


@dataclass(frozen=True, slots=True)
class Said:
    text: str
    # For a turn of a recorded conversation: its id, the session that it is in, and when that was.
    id: str = ""
    session: str = ""
    time: float | None = None


@dataclass(frozen=True, slots=True)
class Asked:
    id: str
    text: str


@dataclass(frozen=True, slots=True)
class Expected:
    # An answer, or the ids of the turns that hold it.
    output: str | list[str]
    # Scores are also given for each group.
    group: str = ""


# What one store is told and asked, in order.
Episode = Sequence[Said | Asked]


@dataclass(frozen=True, slots=True)
class Exam:
    """The expected answers are kept apart, so that what answers an episode never holds them."""

    episodes: Sequence[Episode]
    key: dict[str, Expected]


def text_of(path: Path) -> str:
    try:
        return clean(decode(path.read_bytes()))
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}.") from error
    except MemtuiError as error:
        raise MemtuiError(f"Cannot read {path}: {error}.") from error

"""Fields that every format needs to read."""

from collections.abc import Sequence
from datetime import UTC, datetime

from memtui.store.sessions import NewMessage
from memtui.text import clean, one_line

_MILLISECONDS_FROM = 1e11
_YEAR_3000 = 32_503_680_000


def moment(value: object) -> float | None:
    """Seconds since the epoch, from seconds, milliseconds or ISO 8601. None for anything else."""
    if isinstance(value, str):
        try:
            value = float(value)
        except ValueError:
            value = _from_iso(str(value))
    if not isinstance(value, int | float) or not 0 < value < _YEAR_3000 * 1000:
        return None
    seconds = value / 1000 if value > _MILLISECONDS_FROM else float(value)
    return seconds if seconds < _YEAR_3000 else None


def title_or_opening(title: object, messages: Sequence[NewMessage]) -> str:
    if isinstance(title, str) and (given := one_line(clean(title))):
        return given
    prompts = [message for message in messages if message.role == "user"] or messages
    return one_line(prompts[0].text, 60) if prompts else "Untitled"


def _from_iso(text: str) -> float | None:
    try:
        parsed = datetime.fromisoformat(text)
    except ValueError:
        return None
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()

"""Dates as people type them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from memtui.errors import MemtuiError
from memtui.text import one_line

_DAYS_AGO = {"today": 0, "yesterday": 1}
_UNITS = {"d": 1, "w": 7, "m": 30, "y": 365}
_IN_WORDS = re.compile(r"^(?:(?:([0-9]+)|a) (day|week|month|year)s? ago|last (week|month|year))$")
# Each form, and enough days to reach the period after the one that it names. 01/02/2026 could be either day.
_FORMS = {"%Y-%m-%d": 1, "%d %b %Y": 1, "%d %B %Y": 1, "%B %d, %Y": 1, "%Y-%m": 31, "%b %Y": 31, "%Y": 366}
_FIRST_YEAR, _LAST_YEAR = 1900, 2999


def period_of(text: str) -> tuple[float, float]:
    """The first moment of the day, month or year, and the first after it. 3d, 2w, 6m and 1y count back."""
    text = _IN_WORDS.sub(lambda said: f"{said[1] or 1}{(said[2] or said[3])[0]}", text.strip().lower())
    if (ago := re.fullmatch(r"([0-9]{1,2})([dwmy])", text)) or text in _DAYS_AGO:
        days = int(ago[1]) * _UNITS[ago[2]] if ago else _DAYS_AGO[text]
        start = datetime.combine(date.today() - timedelta(days), time())
        return start.timestamp(), (start + timedelta(1)).timestamp()
    for form, length in _FORMS.items():
        with suppress(ValueError):
            if _FIRST_YEAR <= (start := datetime.strptime(text, form)).year <= _LAST_YEAR:
                after = start + timedelta(length)
                return start.timestamp(), (after if length == 1 else after.replace(day=1)).timestamp()
    raise MemtuiError(f"“{one_line(text, 30)}” is not a date. Write it as 2026-05-03, 2026-05 or yesterday.")


def moment_of(text: str) -> float:
    """The time of day that is named, or else the start of the period. Today is now."""
    with suppress(ValueError):
        if ":" in text and _FIRST_YEAR <= (named := datetime.fromisoformat(text.strip())).year <= _LAST_YEAR:
            return named.timestamp()
    start, now = period_of(text)[0], datetime.now()
    return now.timestamp() if start == datetime.combine(now, time()).timestamp() else start


def end_of(text: str) -> float:
    """The time of day that is named, or else the last moment of the period."""
    return moment_of(text) if ":" in text else period_of(text)[1] - 0.001


def in_iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def not_ahead(moment: float) -> float:
    """What is dated ahead would outrank all that is said until then. A day allows for time zones."""
    if moment > datetime.now().timestamp() + 86_400:
        raise MemtuiError(
            "The date is when it was said, so it cannot be ahead. Put a coming date in the text."
        )
    return moment

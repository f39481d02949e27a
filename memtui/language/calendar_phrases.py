"""The days that a phrase such as "next Friday" or "two weeks after the launch" stands for."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from memtui.language import times
from memtui.language.vocabulary import NUMBERS

_MONTH_FIRST = "{0.month}/{0.day}/{0.year}"
_FORMATS = {
    "%Y-%m-%d": "{0:%Y-%m-%d}",
    "%m/%d/%Y": _MONTH_FIRST,
    "%d/%m/%Y": "{0.day}/{0.month}/{0.year}",
    "%d.%m.%Y": "{0.day}.{0.month}.{0.year}",
    "%d %B %Y": "{0.day} {0:%B %Y}",
    "%B %d %Y": "{0:%B} {0.day}, {0.year}",
}
_FIXED_DAYS = {
    "christmas": (12, 25),
    "christmas day": (12, 25),
    "christmas eve": (12, 24),
    "halloween": (10, 31),
    "new year's day": (1, 1),
    "new year's eve": (12, 31),
    "valentine's day": (2, 14),
}
_UNIT = "day|week|month|year"
_COUNT = rf"(?P<count>\d{{1,4}}|an?|the|{'|'.join(NUMBERS)})"
_STEP = rf"{_COUNT} (?P<unit>{_UNIT}|{'|'.join(times.WEEKDAYS_IN_ORDER)})s?"
_OFFSET = re.compile(rf"(?i)(?:in )?{_STEP}(?: (?P<link>ago|after|before|from)(?: (?P<anchor>.+))?)?")
_NAMED = re.compile(
    r"(?:the )?(?:(?P<this>this) ?)?(?P<which>next|coming|upcoming|last|past|previous)? ?(?P<name>.+)"
)


@dataclass(frozen=True, slots=True)
class Days:
    first: date
    last: date
    # How dates were written to us, which is how they are written back.
    style: str

    def __str__(self) -> str:
        first, last = self.style.format(self.first), self.style.format(self.last)
        return first if self.first == self.last else f"from {first} to {last}"


@dataclass(frozen=True, slots=True)
class Offset:
    # Negative for "before" and "ago".
    count: int
    # A length of time, or a day of the week.
    unit: str
    anchor: str

    def applied_to(self, days: Days) -> Days:
        day = _moved(days.last if self.count > 0 else days.first, self.count, self.unit)
        return Days(day, day, days.style)


def written_date(text: str) -> Days | None:
    """None for 3/4/2024, which could be either of two days."""
    plain = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|,", "", text).strip()
    found = {}
    for form, style in _FORMATS.items():
        with suppress(ValueError):
            found[datetime.strptime(plain, form).date()] = style
    return next((Days(day, day, style) for day, style in found.items()), None) if len(found) == 1 else None


def offset_in(phrase: str) -> Offset | None:
    match = _OFFSET.fullmatch(phrase)
    if not match or not (match["link"] or phrase.lower().startswith("in ")):
        return None
    word = match["count"].lower()
    count = int(word) if word.isdigit() else NUMBERS.get(word, 1)
    anchor = "today" if match["anchor"] in (None, "now") else match["anchor"]
    return Offset(-count if match["link"] in ("ago", "before") else count, match["unit"].lower(), anchor)


def named_days(phrase: str, today: Days, *, is_past: bool) -> Days | None:
    """`is_past` settles which Friday a bare "Friday" is."""
    match = _NAMED.fullmatch(phrase.lower())
    if match is None:
        return None
    name, now = match["name"], today.first
    way = {None: 0, "last": -1, "past": -1, "previous": -1}.get(match["which"], 1)
    leaning = way or (0 if match["this"] else -1 if is_past else 1)
    if name in times.DAYS_FROM_NOW:
        first = last = now + timedelta(times.DAYS_FROM_NOW[name])
    elif name in times.WEEKDAYS_IN_ORDER or name == "weekend":
        weekday = "saturday" if name == "weekend" else name
        is_this = not leaning and not is_past
        first = _moved(now - timedelta(is_this), leaning or (1 if is_this else -1), weekday)
        last = first + timedelta(name == "weekend")
    elif name in ("week", "month", "year") and (way or match["this"]):
        week_start = calendar.SUNDAY if today.style == _MONTH_FIRST else calendar.MONDAY
        first, last = _whole(_moved(now, way, name), name, week_start)
    elif name in _FIXED_DAYS or name in times.MONTHS:
        month, day = _FIXED_DAYS.get(name) or (times.MONTHS_IN_ORDER.index(name) + 1, 0)
        current = (now.month, now.day if day else 0)
        is_next_year = leaning > 0 and (month, day) < current
        is_last_year = leaning < 0 and (month, day) > current
        first = date(now.year + is_next_year - is_last_year, month, day or 1)
        last = first if day else _whole(first, "month")[1]
    else:
        return None
    return Days(first, last, today.style)


def _moved(day: date, count: int, unit: str) -> date:
    if unit in times.WEEKDAYS_IN_ORDER:
        way = 1 if count > 0 else -1
        gap = (way * (times.WEEKDAYS_IN_ORDER.index(unit) - day.weekday()) - 1) % 7 + 1
        return day + timedelta(way * gap + 7 * (count - way))
    if unit in ("day", "week"):
        return day + timedelta(count * (7 if unit == "week" else 1))
    year, month = divmod(12 * day.year + day.month - 1 + count * (12 if unit == "year" else 1), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _whole(day: date, unit: str, week_start: int = calendar.MONDAY) -> tuple[date, date]:
    if unit == "week":
        first = day - timedelta((day.weekday() - week_start) % 7)
        return first, first + timedelta(6)
    if unit == "month":
        return day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
    return date(day.year, 1, 1), date(day.year, 12, 31)

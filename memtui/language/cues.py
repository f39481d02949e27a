"""What the wording of a search, and of a text that it finds, tells beyond the topic."""

import calendar
import re
from dataclasses import dataclass
from datetime import datetime

from memtui.language import lexicon, times

_MAX_TERMS = 32
# What happened is often told in the week after, and a day differs between time zones.
_TOLD_BEFORE, _TOLD_AFTER = times.SECONDS_A_DAY, 7 * times.SECONDS_A_DAY
_MONTHS = {name[:3]: number for number, name in enumerate(times.MONTHS_IN_ORDER, start=1)}
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in times.MONTHS_IN_ORDER)
_DATE = re.compile(
    rf"(?i)\b(?:(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?(?P<month>{_MONTH})\b"
    r"(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? ?(?P<year>(?:19|20)\d\d)\b)?"
)
_ISO_DATE = re.compile(r"\b((?:19|20)\d\d)-(0[1-9]|1[0-2])(?:-(\d\d))?\b")
_ASKS_WHEN = re.compile(r"(?i)\W*(?:when|how long|(?:\w+ )?wh\w+ (?:year|month|week|day|date|time))\b")
_TIME_WORDS = (
    frozenset({"ago", "last", "next", "recently", "week", "month", "year", "years", *times.DAYS_FROM_NOW})
    | times.WEEKDAYS
)
_OWN = frozenset({"i", "me", "my", "we", "our"})
_YOURS = frozenset({"you", "your"})
_PRONOUNS_COUNTED = 3
_LABEL = re.compile(r"(.{1,70}?):\s")
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class Period:
    """A day or a month. With no year, it is that of any year."""

    month: int
    day: int | None
    year: int | None

    def is_told_at(self, moment: float) -> bool:
        year = self.year or datetime.fromtimestamp(moment).year
        length = calendar.monthrange(year, self.month)[1]
        start = datetime(year, self.month, min(max(self.day or 1, 1), length)).timestamp()
        end = start + times.SECONDS_A_DAY * (1 if self.day else length)
        return start - _TOLD_BEFORE <= moment < end + _TOLD_AFTER


def period_in(query: str) -> Period | None:
    if iso := _ISO_DATE.search(query):
        return Period(int(iso[2]), int(iso[3]) if iso[3] else None, int(iso[1]))
    for match in _DATE.finditer(query):
        day, year = match["before"] or match["after"], match["year"]
        # "May" and "march" are also verbs.
        if day or year or query[: match.start()].lower().endswith(("in ", "of ", "during ", "last ")):
            return Period(
                _MONTHS[match["month"][:3].lower()], int(day) if day else None, int(year) if year else None
            )
    return None


def terms_in(query: str) -> dict[str, list[str]]:
    """Each word that carries meaning, with the irregular forms that a stemmer would miss."""
    words = _WORD.findall(lexicon.without_function_words(query).replace("'s", "") or query)
    return {
        word: lexicon.irregular_forms(word)
        for word in list(dict.fromkeys(map(str.lower, words)))[:_MAX_TERMS]
    }


def asks_when(query: str) -> bool:
    return _ASKS_WHEN.match(query) is not None


def labelled(text: str) -> tuple[str, str]:
    """The label that a line of a transcript starts with, as in "Ada: hello", and the rest."""
    match = _LABEL.match(text)
    return (match[1], text[match.end() :]) if match else ("", text)


def speakers_in(label: str) -> set[str]:
    names = {word.lower() for word in _WORD.findall(label) if word.istitle() and word.isalpha()}
    is_sentence = any(word.islower() and len(word) > len("said") for word in _WORD.findall(label))
    return set() if is_sentence else names - times.MONTHS - times.WEEKDAYS


def manner_of(text: str) -> tuple[float, bool]:
    """How far it is about its speaker and not the listener, from -1 to 1, and whether it names a time."""
    words = _WORD.findall(text.lower())
    balance = sum(word in _OWN for word in words) - sum(word in _YOURS for word in words)
    is_timed = not _TIME_WORDS.isdisjoint(words) or times.year_in(words) is not None
    return max(-1, min(1, balance / _PRONOUNS_COUNTED)), is_timed

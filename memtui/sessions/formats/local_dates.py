"""Dates as Google writes them in each language, such as "3 févr. 2026, 18:04:05 CET".

dateparser takes seconds to give up on one date, and reads 01.05.2026 as January.
"""

import re
import unicodedata
from datetime import UTC, datetime
from functools import cache

_LONGEST = 60
_CLOCK = re.compile(
    r"(?<!\d)(\d\d?):(\d\d)(?::(\d\d))?|(?<![\d.])(\d\d?)\.(\d\d)\.(\d\d)(?![\d.])"
    r"|(?<!\d)(\d\d?) ?(?:h|시|นาฬิกา) (\d\d?) ?(?:min|분|นาที) (\d\d?) ?(?:s|초|วินาที)"
)
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_OFFSET = re.compile(r"(?:GMT|UTC|(?<=[\s\[]))([+−-])(\d\d?)(?::?(\d\d))?")
_MORNING = re.compile(r"(?i)(?<![a-z])a\. ?m\b|(?<![a-z])am\b|午前|上午|凌晨|清晨|早上|오전|π\.μ|ص\b")
_AFTERNOON = re.compile(r"(?i)(?<![a-z])p\.? ?m\b|午後|下午|中午|晚上|오후|\bPTG\b|μ\.μ|م\b")
_WORD = re.compile(r"[^\s\d.,/:-]+")
# Two may share a word for different months, so the language that served last is tried first.
_LANGUAGES = (
    "en en_GB es pt fr fr_CA de it nl pl ru uk tr sv da nb fi cs sk hu ro el bg ca hr sr sl lt lv et id ms "
    "fil hi bn th he ar"
)
_ZONE_NAMES = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT COT PET HNE",
    -4: "EDT AST HAE",
    -3: "BRT ART ADT",
    0: "UTC GMT WET WEZ",
    1: "CET MEZ SEČ BST WEST WESZ WAT",
    2: "CEST MESZ SELČ EET OEZ SAST CAT",
    3: "EEST OESZ MSK TRT TSİ EAT IDT",
    4: "GST",
    5: "PKT",
    5.5: "IST",
    7: "WIB ICT",
    8: "HKT SGT AWST WITA PHT MYT",
    9: "JST KST WIT",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_ZONES = {name: hours for hours, names in _ZONE_NAMES.items() for name in names.split()}
_CHINA = 8
_BUDDHIST_ERA = 543


def looks_like_date(text: str) -> bool:
    return len(" ".join(text.split())) <= _LONGEST and bool(_CLOCK.search(text) and _YEAR.search(text))


class LocalDates:
    """Reads the dates of one file, which are all in one language."""

    def __init__(self) -> None:
        self._languages = _LANGUAGES.split()

    def read(self, text: str) -> tuple[float | None, str]:
        """Seconds since the epoch, and what was doubtful."""
        text = unicodedata.normalize("NFKC", text)
        try:
            local = self._local(_OFFSET.sub("", text)).timestamp()
        except (ValueError, IndexError, OverflowError):
            return None, "some dates could not be read, so those prompts are undated and stand alone"
        if (hours := _hours_ahead(text)) is None:
            return local, "a time zone is unknown, so those times were read as UTC"
        return local - hours * 3600, ""

    def _local(self, text: str) -> datetime:
        if not looks_like_date(text) or not (clock := _CLOCK.search(text)):
            raise ValueError(text)
        hour, minute, *second = (int(part) for part in clock.groups() if part)
        if _AFTERNOON.search(text):
            hour = hour % 12 + 12
        elif _MORNING.search(text):
            hour %= 12
        before, after = text[: clock.start()], text[clock.end() :]
        is_american = not {"AM", "PM"}.isdisjoint(after.split())
        # Vietnamese has the time first.
        year, month, day = self._day(before if _YEAR.search(before) else after, is_american=is_american)
        return datetime(year, month, day, hour, minute, sum(second), tzinfo=UTC)

    def _day(self, text: str, *, is_american: bool) -> tuple[int, int, int]:
        numbers = [int(number) for number in re.findall(r"\d+", text)]
        if len(numbers) == 2:
            (day, year), month = sorted(numbers), self._month(text)
        elif numbers[0] > 31:
            year, month, day = numbers
        else:
            day, month, year = numbers
            if month > 12 or (is_american and day <= 12 and "/" in text):
                day, month = month, day
        return year - _BUDDHIST_ERA if year > 2500 else year, month, day

    def _month(self, text: str) -> int:
        # Hebrew joins "in" to the month.
        words = [word.removeprefix("ב") for word in _WORD.findall(text.casefold().replace(".", ""))]
        for number, language in enumerate(self._languages):
            if month := next(filter(None, map(_months_in(language).get, words)), None):
                self._languages.insert(0, self._languages.pop(number))
                return month
        raise ValueError(text)


@cache
def _months_in(language: str) -> dict[str, int]:
    # Imported here, because only this page needs it.
    from babel.dates import get_month_names

    names = (
        *get_month_names("abbreviated", locale=language).items(),
        *get_month_names(locale=language).items(),
    )
    return {_WORD.findall(name.casefold().replace(".", ""))[-1]: month for month, name in names}


def _hours_ahead(text: str) -> float | None:
    if offset := _OFFSET.search(text):
        return (int(offset[2]) + int(offset[3] or 0) / 60) * (1 if offset[1] == "+" else -1)
    name = next((word for word in re.findall(r"[A-ZČİ]+", text) if word in _ZONES), "")
    return _CHINA if name == "CST" and "年" in text else _ZONES.get(name)

"""The amounts in a sentence, each with what it is an amount of."""

import re
from dataclasses import dataclass

from memtui.language import lexicon
from memtui.language.numerals import as_count
from memtui.language.word_classes import is_a
from memtui.spans import Span

MONEY, TIME = "money", "time"
_CURRENCIES = {"$": "$", "€": "€", "£": "£", "dollar": "$", "buck": "$", "euro": "€", "quid": "£"}
MINUTES_IN = {"minute": 1, "hour": 60, "day": 1440, "week": 10_080, "month": 43_830, "year": 525_960}
_SHORT = {"min": "minute", "h": "hour", "hr": "hour", "km": "kilometre", "kilometer": "kilometre"}
_SHORT |= {"kg": "kilo", "kilogram": "kilo", "lb": "pound"}
_SCALES = {"k": 1e3, " thousand": 1e3, " million": 1e6}
_NUMBER = re.compile(
    r"(?i)(?<![\w.,:/$€£-])(?P<sign>[$€£])?"
    r"(?:(?P<digits>\d{1,12}(?:,\d{3})*(?:\.\d+)?)(?P<scale>k\b| thousand| million)?"
    r"(?![:/\d]|st\b|nd\b|rd\b|th\b)"
    r"|(?P<word>half an?|(?:[a-z]+ty[- ](?=one|t[wh]|f[oi]|s[ie]|ei|ni))?[a-z]+)\b)"
    r"(?=(?P<half> and a half)?[ -]?(?P<after>[a-z]+(?:[ -][a-z]+){0,2})?)"
)


@dataclass(frozen=True)
class Amount:
    value: float
    # A currency's sign, or the noun that follows the number. Empty if none does.
    unit: str
    span: Span
    # The words after it, of which a later one may be what is counted: "five tomato plants".
    nouns: tuple[str, ...] = ()

    def is_of(self, kind: str) -> bool:
        """An empty kind stands for any currency or unit of measure."""
        if not kind:
            return self.unit in _CURRENCIES or is_a(self.unit, "unit")
        if kind in (MONEY, TIME):
            return self.unit in (_CURRENCIES if kind == MONEY else MINUTES_IN)
        return kind in self.nouns or (kind in MINUTES_IN and self.unit in MINUTES_IN)

    @property
    def measure(self) -> str:
        """What it measures: MONEY, TIME, or else its unit."""
        return next((kind for kind in (MONEY, TIME) if self.is_of(kind)), self.unit)

    def converted(self, unit: str) -> float:
        if unit in MINUTES_IN and self.unit in MINUTES_IN:
            return self.value * MINUTES_IN[self.unit] / MINUTES_IN[unit]
        return self.value


def unit_of(word: str) -> str:
    word = lexicon.singular(word)
    return _CURRENCIES.get(word) or _SHORT.get(word, word)


def written(value: float, unit: str) -> str:
    number = f"{value:,.2f}".removesuffix(".00")
    if unit in _CURRENCIES:
        return f"{unit}{number}"
    number = number.rstrip("0") if "." in number else number
    return f"{number} {unit if value == 1 else lexicon.plural(unit)}" if unit else number


def amounts_in(sentence: str) -> list[Amount]:
    found: list[Amount] = []
    for one in filter(None, map(_amount, _NUMBER.finditer(sentence))):
        last = found[-1] if found else one
        is_joined = last is not one and sentence[last.span[1] : one.span[0]] in (" ", " and ")
        if is_joined and MINUTES_IN.get(last.unit, 0) > MINUTES_IN.get(one.unit, 1e9):
            # "2 hours and 10 minutes"
            span = found.pop().span[0], one.span[1]
            one = Amount(last.converted(one.unit) + one.value, one.unit, span, one.nouns)
        found.append(one)
    return found


def _amount(match: re.Match[str]) -> Amount | None:
    word, after = (match["word"] or "").lower(), re.split("[ -]", (match["after"] or "").lower())
    unit, rest = unit_of(after[0]) if after[0] else "", match.string[match.end() :]
    if match["digits"]:
        value = float(match["digits"].replace(",", "")) * _SCALES.get((match["scale"] or "").lower(), 1)
    elif word in ("a", "an", "half a", "half an") and unit in MINUTES_IN:
        # "$5 a day" and "twice a week" are rates.
        if re.search(r"(?:\d|once|twice|times|\d \w+s) $", match.string[: match.start()]):
            return None
        value = 0.5 if word.startswith("half") else 1
    elif as_count(word).isdecimal() and lexicon.is_number(word.split()[-1]):
        value = int(as_count(word))
    else:
        return None
    if match["sign"]:
        return Amount(value, match["sign"], match.span())
    if after[1:2] in (["ago"], ["old"]) or rest.startswith("%"):
        return None
    tail = re.match(r"(?i)( and a half)?[ -]?[a-z]+( and a half)?", rest)
    value += 0.5 if tail and (tail[1] or tail[2]) else 0
    stop = next((place for place, one in enumerate(after) if one in lexicon.FUNCTION_WORDS - {"more"}), None)
    nouns = tuple(map(unit_of, filter(None, after[:stop])))
    return Amount(
        value,
        unit if nouns else "",
        (match.start(), match.end() + (tail.end() if tail and nouns else 0)),
        nouns,
    )

"""Numbers in words, and writing each number one way so that answers can be compared."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)
}
_SCALES = {"thousand": 1_000, "million": 1_000_000}

_DIGIT = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_DIGIT})\b)?|{_SMALL.replace(' ', '|')})\b"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|a) hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_SCALED = rf"(?:{_BELOW_1000}|a) (?:{'|'.join(_SCALES)})\b"
_IN_WORDS = re.compile(rf"\b(?:{_SCALED}(?: {_SCALED})?(?: (?:and )?{_BELOW_1000})?|{_BELOW_1000})")
# A separator of thousands, an ordinal's ending, or the minutes of a full hour.
_ORNAMENT = re.compile(r"(?<=[0-9])(?:,(?=[0-9]{3}(?![0-9]))|(?:st|nd|rd|th)\b|:00(?![0-9]))")
_DECIMAL = re.compile(r"[0-9]+\.[0-9]+")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_AMOUNT = re.compile(rf"[0-9]|\b(?:{'|'.join(_ORDINALS)}|dozen|once|twice|half|an?|no|none|both|several)\b")


def has_amount(text: str) -> bool:
    return _AMOUNT.search(in_digits(text)) is not None


def as_count(answer: str) -> str:
    """ "Twelve" and "twelfth" become "12". An answer that is more than a number in words stays as it is."""
    word = answer.lower()
    if word in _ORDINALS:
        return str(_ORDINALS.index(word) + 1)
    return in_digits(word) if _IN_WORDS.fullmatch(word) else answer


def in_digits(text: str) -> str:
    """Lower the text's case, and write "Twenty-five", "25th" and "25.00" as 25."""
    text = _IN_WORDS.sub(lambda match: str(_value_of(match[0])), _ORNAMENT.sub("", text.lower()))
    return _DECIMAL.sub(lambda match: match[0].rstrip("0").rstrip("."), text)


def _value_of(number: str) -> int:
    total = group = 0
    for word in re.split("[ -]", number):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        elif word in _VALUES:
            group += _VALUES[word]
    return total + group

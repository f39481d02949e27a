"""Numbers in words, and writing each number one way so that answers can be compared."""

import re

from text_to_num import alpha2digit

_SCALE = r"(?:hundred|thousand|[mb]illion)\b"
_A_FOR_ONE = re.compile(rf"\ba(?= {_SCALE})")
# text2num would also take these for numbers: "o'clock", "a second", "hundreds" and the end of "1.5 million".
_NO_CARDINAL = rf"(?:o|first|second|third|[a-z]+(?:th|s))\b|(?<=[0-9] ){_SCALE}"
_JOINT = r" |(?<=ty)-(?=(?:one|two|three|four|five|six|seven|eight|nine)\b)"
_RUN_OF_WORDS = re.compile(rf"\b(?:(?!{_NO_CARDINAL})[a-z]+\b(?:{_JOINT})?)+")
# A separator of thousands, an ordinal's ending, or the minutes of a full hour.
_ORNAMENT = re.compile(r"(?<=[0-9])(?:,(?=[0-9]{3}(?![0-9]))|(?:st|nd|rd|th)\b|:00(?![0-9]))")
_DECIMAL = re.compile(r"[0-9]+\.[0-9]+")
_AMOUNT = re.compile(r"[0-9]|\b(?:dozen|once|twice|half|an?|no|none|both|several)\b")


def has_amount(text: str) -> bool:
    return _AMOUNT.search(_converted(" ".join(re.findall(r"\w+", text.lower())))) is not None


def as_count(answer: str) -> str:
    """ "Twelve" and "twelfth" become "12". An answer that is more than a number in words stays as it is."""
    if not re.fullmatch(r"[a-z -]+(?<!s)", words := answer.lower()):
        return answer
    count = _ORNAMENT.sub("", _converted(_A_FOR_ONE.sub("one", words)))
    return count if count.isdigit() else answer


def in_digits(text: str) -> str:
    """Lower the text's case, and write "Twenty-five", "25th" and "25.00" as 25."""
    text = _A_FOR_ONE.sub("one", _ORNAMENT.sub("", text.lower()))
    text = _RUN_OF_WORDS.sub(lambda run: _converted(run[0]), text)
    return _DECIMAL.sub(lambda match: match[0].rstrip("0").rstrip("."), text)


def _converted(words: str) -> str:
    return str(alpha2digit(words, "en", threshold=0))

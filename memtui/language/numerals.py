"""Numbers that are written in words."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_VALUES = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
    | {word: value for value, word in enumerate(_ORDINALS.split(), start=1)}
)
_AMOUNT = re.compile(
    rf"(?i)\d|\b(?:{'|'.join(_VALUES)}|hundred|thousand|million|dozen|once|twice|half|an?|no|none|both|several)\b"
)


def has_amount(text: str) -> bool:
    return _AMOUNT.search(text) is not None


def in_digits(word: str) -> str:
    """ "Twelve" and "twelfth" become "12". Anything else stays as it is."""
    return str(_VALUES.get(word.casefold(), word))

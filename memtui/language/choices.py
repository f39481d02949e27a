"""Reading the answer to "which of these?": yes, no, all, or some of them by number or by place."""

from dataclasses import dataclass
from typing import Literal

from memtui.language import lexicon
from memtui.language.lexicon import words

_YES = words("y yes yeah yea yep yup sure ok okay right correct confirm confirmed exactly ahead do course")
_NO = words("n no nope nah not never none neither cancel stop keep leave")
_ALL = words("all both everything")
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
# "Ignore that" or "scratch that" may be said of the question itself.
_REMOVING = words("forget delete remove erase wipe")
_FILLERS = words(
    """please pls thanks thank you go it is that this them those these the one ones of and just only number
    memory memories mind i am"""
)
_KNOWN = _YES | _NO | _ALL | _PLACES.keys() | _REMOVING | _FILLERS
_MAX_CHARACTERS, _MAX_DIGITS = 200, 16


@dataclass(frozen=True, slots=True)
class Choice:
    kind: Literal["yes", "no", "all", "some"]
    numbers: tuple[int, ...] = ()
    # Counted from 0, and -1 for the last.
    places: tuple[int, ...] = ()


def choice_in(line: str) -> Choice | None:
    """None if the line says anything else as well."""
    if len(line) > _MAX_CHARACTERS or "?" in line:
        return None
    tokens = [token for token in lexicon.tokens_of(line.lower()) if lexicon.is_word(token)]
    numbers = [token for token in tokens if token.isdecimal() and len(token) <= _MAX_DIGITS]
    said = set(tokens) - set(numbers)
    if not said <= _KNOWN:
        return None
    if said & _NO:
        return Choice("no")
    places = tuple(_PLACES[token] for token in tokens if token in _PLACES)
    if numbers or places:
        return Choice("some", tuple(map(int, numbers)), places)
    if said & _ALL:
        return Choice("all")
    return Choice("yes") if said & (_YES | _REMOVING) else None

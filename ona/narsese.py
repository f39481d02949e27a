"""The Narsese parser."""

import re
from dataclasses import dataclass
from functools import reduce

from ona.terms import CONNECTORS, COPULAS, NEGATION, PRODUCT, SET_CLOSERS, Term, atom, compound
from ona.truth import Truth

MAX_LENGTH = 10_000
MAX_DEPTH = 40

# A dot or a hyphen belongs to a name only inside it, so that "a." and "a-->b" split as expected.
_NAME_CHARACTER = r"""[^\s<>()\[\]{},.;:!?$#%&|*/\\~=^"\x00-\x1f\x7f-\x9f-]"""
_ATOM = re.compile(rf"[$#?^]?{_NAME_CHARACTER}+(?:[.-]{_NAME_CHARACTER}+)*")
_OPERATOR = re.compile("|".join(map(re.escape, sorted(COPULAS | CONNECTORS, key=len, reverse=True))))
_NEGATION = re.compile(r"!|--(?!>)")
_PUNCTUATION = re.compile(r"[.?!]")
_TENSE = re.compile(r":[|\\/]:")
_NUMBER = r"\s*(\d+\.?\d*|\.\d+)\s*"
_TRUTH_FORMS = [
    re.compile(rf"\{{{_NUMBER}[\s,]{_NUMBER}\}}"),
    re.compile(rf"%{_NUMBER}(?:;{_NUMBER})?%"),
]
_SPACE = re.compile(r"\s*")


class NarseseError(ValueError):
    """Text that is not Narsese, or that the reasoner cannot take."""


@dataclass(frozen=True, slots=True)
class Sentence:
    term: Term
    punctuation: str
    truth: Truth
    tense: str = ""


def parse_term(text: str) -> Term:
    parser = _Parser(text)
    term = parser.term()
    parser.finish()
    return term


def parse_sentence(text: str) -> Sentence:
    """Parse one sentence. Without punctuation it is a belief."""
    parser = _Parser(text)
    term = parser.term()
    punctuation = parser.take(_PUNCTUATION) or "."
    tense = parser.take(_TENSE)
    truth = Truth() if punctuation == "?" else parser.truth()
    parser.finish()
    return Sentence(term, punctuation, truth, tense)


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise NarseseError(f"the line has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
        self._text = text
        self._position = 0

    def term(self, depth: int = 0) -> Term:
        if depth > MAX_DEPTH:
            raise self._error(f"terms nest deeper than {MAX_DEPTH} levels")
        if name := self.take(_ATOM):
            return atom(name)
        for opener, closer in SET_CLOSERS.items():
            if self._skip(opener):
                return compound(opener, *self._list(closer, depth))
        if self._skip("<"):
            return self._infix(">", depth)
        if self._skip("("):
            return self._prefix(depth) or self._infix(")", depth)
        raise self._error("expected a term")

    def truth(self) -> Truth:
        self._peek()
        for form in _TRUTH_FORMS:
            if match := form.match(self._text, self._position):
                truth = Truth(*(float(number) for number in match.groups() if number))
                if truth.frequency > 1 or not 0 < truth.confidence < 1:
                    raise self._error("frequency must be from 0 to 1, and confidence above 0 and below 1")
                self._position = match.end()
                return truth
        return Truth()

    def take(self, pattern: re.Pattern[str]) -> str:
        self._peek()
        match = pattern.match(self._text, self._position)
        if match is None:
            return ""
        self._position = match.end()
        return match.group()

    def finish(self) -> None:
        if self._peek():
            raise self._error("expected the end of the line")

    def _prefix(self, depth: int) -> Term | None:
        operator = NEGATION if self.take(_NEGATION) else self.take(_OPERATOR)
        if not operator:
            return None
        self._skip(",")
        return self._join(operator, self._list(")", depth), depth)

    def _infix(self, closer: str, depth: int) -> Term:
        parts = [self.term(depth + 1)]
        operator = self.take(_OPERATOR)
        if not operator:
            raise self._error("expected a copula such as -->" if closer == ">" else "expected an operator")
        parts.append(self.term(depth + 1))
        while operator in CONNECTORS and self._skip(operator):
            parts.append(self.term(depth + 1))
        if not self._skip(closer):
            raise self._error(f"expected {closer}")
        return self._join(operator, parts, depth)

    def _list(self, closer: str, depth: int) -> list[Term]:
        parts = [self.term(depth + 1)]
        while not self._skip(closer):
            if not self._peek():
                raise self._error(f"expected {closer}")
            self._skip(",")
            parts.append(self.term(depth + 1))
        return parts

    def _join(self, operator: str, parts: list[Term], depth: int) -> Term:
        if operator == PRODUCT or (operator == NEGATION and len(parts) == 1):
            return compound(operator, *parts)
        if operator == NEGATION or len(parts) < 2 or (operator in COPULAS and len(parts) > 2):
            raise self._error(f"{operator} cannot take {len(parts)} term{'s' * (len(parts) > 1)}")
        # Other connectors are binary, so a longer list nests to the left.
        if depth + len(parts) - 1 + max(map(_height, parts)) > MAX_DEPTH:
            raise self._error(f"terms nest deeper than {MAX_DEPTH} levels")
        return reduce(lambda left, right: compound(operator, left, right), parts)

    def _peek(self) -> str:
        if space := _SPACE.match(self._text, self._position):
            self._position = space.end()
        return self._text[self._position : self._position + 1]

    def _skip(self, literal: str) -> bool:
        self._peek()
        found = self._text.startswith(literal, self._position)
        if found:
            self._position += len(literal)
        return found

    def _error(self, problem: str) -> NarseseError:
        return NarseseError(f"{problem} at column {self._position + 1}")


def _height(term: Term) -> int:
    return 1 + max(map(_height, term.parts)) if term.parts else 0

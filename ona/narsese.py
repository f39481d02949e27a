"""The Narsese parser."""

import re
from typing import Final, final

from ona.parameters import MAX_LENGTH, MAX_NESTING
from ona.terms import CONNECTORS, COPULAS, NEGATION, PREDICTION, PRODUCT, SET_CLOSERS, Term, assemble, atom
from ona.truth import Truth

NOW: Final = ":|:"
FUTURE: Final = ":/:"

# A dot or a hyphen belongs to a name only inside it, so that "a." and "a-->b" split as expected.
_NAME_CHARACTER: Final = r"""[^\s<>()\[\]{},.;:!?$#%&|*/\\~=^"\x00-\x1f\x7f-\x9f-]"""
_ATOM: Final = re.compile(rf"[$#?^]?{_NAME_CHARACTER}+(?:[.-]{_NAME_CHARACTER}+)*")
_LONGEST_FIRST: Final = sorted(COPULAS | CONNECTORS, key=len, reverse=True)
_OPERATOR: Final = re.compile("|".join([re.escape(operator) for operator in _LONGEST_FIRST]))
_NEGATION: Final = re.compile(r"!|--(?!>)")
_PUNCTUATION: Final = re.compile(r"[.?!]")
_TENSE: Final = re.compile(r":[|\\/]:")
_NUMBER: Final = r"((?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?)"
_TRUTH_FORMS: Final = [
    re.compile(rf"\{{\s*{_NUMBER}(?:\s*,\s*|\s+){_NUMBER}\s*\}}"),
    re.compile(rf"%\s*{_NUMBER}\s*(?:;\s*{_NUMBER}\s*)?%"),
]
_DELAY: Final = re.compile(r"dt=\d{1,9}(?:\.\d*)?(?=\s)")


class NarseseError(ValueError):
    """Text that is not Narsese, or that the reasoner cannot take."""


@final
class Sentence:
    def __init__(
        self, term: Term, punctuation: str, truth: Truth, tense: str = "", delay: float = 0.0
    ) -> None:
        self.term: Final = term
        self.punctuation: Final = punctuation
        self.truth: Final = truth
        self.tense: Final = tense
        # The steps from a temporal implication's condition to its consequence.
        self.delay: Final = delay


def require_short(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise NarseseError(
            f"the limit is {MAX_LENGTH:,} characters; the line passes it at column {MAX_LENGTH + 1}"
        )


def parse_term(text: str) -> Term:
    parser = _Parser(text)
    term = parser.term()
    parser.finish()
    return term


def parse_sentence(text: str, default_punctuation: str = ".") -> Sentence:
    return _Parser(text).sentence(default_punctuation)


@final
class _Parser:
    def __init__(self, text: str) -> None:
        require_short(text)
        self._text = text
        self._position = 0

    def sentence(self, default_punctuation: str) -> Sentence:
        delay = self.take(_DELAY)
        term = self.term()
        if delay and term.operator != PREDICTION:
            raise NarseseError("only a temporal implication (=/>) takes the dt= at column 1")
        punctuation = self.take(_PUNCTUATION) or default_punctuation
        tense = self.take(_TENSE)
        if punctuation != "?" and tense and tense != NOW:
            raise self._error(f"only a question takes the {tense}", self._position - len(tense))
        if punctuation == "." and term.is_open:
            raise self._error("a belief cannot take the query variable", self._text.index("?"))
        truth = Truth() if punctuation == "?" else self.truth()
        self.finish()
        return Sentence(term, punctuation, truth, tense, float(delay[3:]) if delay else 0.0)

    def term(self, depth: int = 0) -> Term:
        if depth > MAX_NESTING:
            raise self._error(f"terms nest deeper than {MAX_NESTING} levels")
        if name := self.take(_ATOM):
            return atom(name)
        for opener, closer in SET_CLOSERS.items():
            if self._skip(opener):
                return assemble(opener, tuple(self._list(closer, depth)))
        if self._skip("<"):
            return self._infix(">", depth)
        if self._skip("("):
            return self._prefix(depth) or self._infix(")", depth)
        raise self._error("expected a term")

    def truth(self) -> Truth:
        self._peek()
        for form in _TRUTH_FORMS:
            if match := form.match(self._text, self._position):
                truth = Truth(float(match[1]), float(match[2] or Truth().confidence))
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
            return assemble(operator, tuple(parts))
        if operator == NEGATION or len(parts) < 2 or (operator in COPULAS and len(parts) > 2):
            raise self._error(f"{operator} cannot take {len(parts)} term{'s' * (len(parts) > 1)}")
        # Other connectors are binary, so a longer list nests to the left.
        if depth + len(parts) - 1 + max([part.height for part in parts]) > MAX_NESTING:
            raise self._error(f"terms nest deeper than {MAX_NESTING} levels")
        joined = parts[0]
        for part in parts[1:]:
            joined = assemble(operator, (joined, part))
        return joined

    def _peek(self) -> str:
        while self._position < len(self._text) and self._text[self._position].isspace():
            self._position += 1
        return self._text[self._position : self._position + 1]

    def _skip(self, literal: str) -> bool:
        self._peek()
        found = self._text.startswith(literal, self._position)
        if found:
            self._position += len(literal)
        return found

    def _error(self, problem: str, position: int = -1) -> NarseseError:
        return NarseseError(f"{problem} at column {(self._position if position < 0 else position) + 1}")

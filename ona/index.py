"""How inputs are found: the keys a statement is filed under, and the keys a pattern is looked up by.

A key is a statement with blanks in it, so any store that maps strings to rows can serve as the index.
Stores keep these keys on disk: a change to them needs a migration that files every statement again.
"""

from collections.abc import Sequence
from itertools import islice
from typing import Protocol

from ona.beliefs import Belief
from ona.terms import COPULAS, IMPLICATION, NEGATION, PRODUCT, Term

_ANYTHING = "*"


class Source(Protocol):
    """Where the reasoner's inputs live. It is asynchronous so that they can be paged in from disk."""

    async def inputs(self, key: str, limit: int) -> Sequence[Belief]:
        """All inputs about the newest `limit` statements that are filed under `key`."""
        ...


def filing_keys(statement: Term) -> set[str]:
    keys = {statement.text, _shape(statement.operator), _ANYTHING}
    if statement.operator not in COPULAS:
        return keys
    copula, (subject, predicate) = statement.operator, statement.parts
    if copula == IMPLICATION:
        keys |= {f"if {_head(subject)}", f"then {_head(predicate)}"}
        return keys | {f"if {_sign(subject)}_", f"then {_sign(predicate)}_"}
    keys |= {f"{subject} {copula} _", f"_ {copula} {predicate}"}
    if _is_pair(subject):
        left, right = subject.parts
        keys |= {f"({left} * _) {copula} {end}" for end in (predicate, "_")}
        keys |= {f"(_ * {right}) {copula} {end}" for end in (predicate, "_")}
    return keys


def lookup_keys(pattern: Term) -> list[str]:
    """The narrowest keys under which everything that matches `pattern` is filed."""
    if pattern.operator == IMPLICATION:
        return _implication_keys(*pattern.parts)
    if not pattern.is_open:
        return [pattern.text]
    if pattern.operator not in COPULAS:
        return [_shape(pattern.operator) if pattern.parts else _ANYTHING]
    copula, (subject, predicate) = pattern.operator, pattern.parts
    end = "_" if predicate.is_open else predicate.text
    if not subject.is_open:
        return [f"{subject} {copula} _"]
    if _is_pair(subject) and not subject.parts[0].is_open:
        return [f"({subject.parts[0]} * _) {copula} {end}"]
    if _is_pair(subject) and not subject.parts[1].is_open:
        return [f"(_ * {subject.parts[1]}) {copula} {end}"]
    return [_shape(pattern.operator) if predicate.is_open else f"_ {copula} {predicate}"]


def _implication_keys(condition: Term, consequence: Term) -> list[str]:
    for side, term in (("then", consequence), ("if", condition)):
        if term.parts or not term.is_open:
            unnamed = f"{side} {_sign(term)}?"
            head = f"{side} {_head(term)}"
            return [f"{side} {_sign(term)}_"] if head == unnamed else [head, unnamed]
    return [_shape(IMPLICATION)]


def _head(term: Term) -> str:
    """What one side of an implication is about, or ? where a variable leaves that open."""
    core = term.parts[0] if term.operator == NEGATION else term
    head = core.parts[1] if core.operator in COPULAS else core
    return _sign(term) + ("?" if head.has_variable else head.text)


def _sign(term: Term) -> str:
    return NEGATION if term.operator == NEGATION else ""


def _shape(operator: str) -> str:
    return f"shape {operator}"


def _is_pair(term: Term) -> bool:
    return term.operator == PRODUCT and len(term.parts) == 2


class InputTable:
    """A source that holds its inputs in memory."""

    def __init__(self) -> None:
        self._filed: dict[str, dict[Term, list[Belief]]] = {}

    def add(self, belief: Belief) -> None:
        for key in filing_keys(belief.statement):
            self._filed.setdefault(key, {}).setdefault(belief.statement, []).append(belief)

    async def inputs(self, key: str, limit: int) -> Sequence[Belief]:
        newest = islice(reversed(self._filed.get(key, {}).values()), limit)
        return [belief for beliefs in newest for belief in beliefs]

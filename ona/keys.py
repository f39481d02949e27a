"""How inputs are found: the keys a statement is filed under, and the keys a pattern is looked up by.

A key is a statement with blanks in it, so any store that maps strings to rows can serve as the index.

    <tom --> cat>    tom --> _    _ --> cat      a statement, and each of its ends
    (tom * _) --> like    (_&_) --> pet          one argument of a relation; any compound of a kind
    ==> then _ --> wet    ==> if && rain         the same for each simple statement on a side of a conditional
    ==> then any wet    ==> then any ?           a conditional with variables, by its predicate if known
    shape -->    has <->    *                    by its operator; by one that it uses; every statement

Stores keep these keys on disk: a change to them needs a migration that files every statement again.
"""

from typing import Final

from ona.parameters import MAX_READINGS
from ona.readings import readings
from ona.rules import operators
from ona.terms import (
    CONDITIONALS,
    COPULAS,
    JUNCTIONS,
    NEGATION,
    PREDICTION,
    PRODUCT,
    Term,
    in_sequence,
    is_singleton,
    operation_name,
    split_condition,
)

ANYTHING: Final = "*"
# Stands among the operators for a statement with more readings than are filed.
UNREAD_PARTS: Final = "..."


def filing_keys(statement: Term) -> set[str]:
    keys = own_keys(statement)
    found = readings(statement)
    for reading in found:
        _file(reading.statement, keys)
    if len(found) == MAX_READINGS:
        keys.add(presence_key(UNREAD_PARTS))
    return keys


def own_keys(statement: Term) -> set[str]:
    """The keys of the statement itself, without those of its readings."""
    keys = {ANYTHING}
    _file(statement, keys)
    return keys


def lookup_keys(pattern: Term) -> list[str]:
    """The narrowest keys under which everything that matches `pattern` is filed."""
    if pattern.operator in CONDITIONALS or pattern.operator in JUNCTIONS:
        return _keys_by_core(pattern)
    return [_narrow_key(pattern) or (_shape(pattern) if pattern.parts else ANYTHING)]


def presence_key(operator: str) -> str:
    return f"has {operator}"


def trigger_keys(event: Term, operation: str) -> list[str]:
    """Finds the temporal implications whose condition ends with this event, and then this operation."""
    return [f"after {operation} {what}" for what in (event.text, f"any {_head(event)}", "any ?")]


def route_key(event: Term, outcome: Term) -> str:
    """Finds the temporal implications without variables that lead from this event to this outcome."""
    return f"from {event.text} to {outcome.text}"


def _file(statement: Term, keys: set[str]) -> None:
    keys.add(_shape(statement))
    for operator in operators(statement):
        keys.add(presence_key(operator))
    _file_plainly("", statement, keys)
    for role, side in _sides(statement):
        prefix = _prefix(role, side)
        if prefix != role:
            keys.add(f"{prefix}_")
        for core in _cores(side):
            if not statement.has_variable:
                _file_plainly(prefix, core, keys)
                continue
            head = _head(core)
            keys.add(f"{role if head == '?' else prefix}any {head}")
            keys.add(f"{prefix}any _")
    if statement.operator == PREDICTION:
        _file_trigger(statement, keys)


def _file_plainly(prefix: str, statement: Term, keys: set[str]) -> None:
    keys.add(prefix + statement.text)
    copula = statement.operator
    if copula not in COPULAS or copula in CONDITIONALS:
        return
    subject, predicate = statement.parts[0], statement.parts[1]
    keys.add(f"{prefix}{subject.text} {copula} _")
    keys.add(f"{prefix}_ {copula} {predicate.text}")
    if _is_pair(subject):
        for pair in (f"({subject.parts[0].text} * _)", f"(_ * {subject.parts[1].text})"):
            keys.add(f"{prefix}{pair} {copula} {predicate.text}")
            keys.add(f"{prefix}{pair} {copula} _")
    elif _blank(subject) != "_":
        keys.add(f"{prefix}{_blank(subject)} {copula} {predicate.text}")
        keys.add(f"{prefix}{_blank(subject)} {copula} _")
    if _blank(predicate) != "_":
        keys.add(f"{prefix}{subject.text} {copula} {_blank(predicate)}")
        keys.add(f"{prefix}_ {copula} {_blank(predicate)}")


def _file_trigger(statement: Term, keys: set[str]) -> None:
    precondition, operation = split_condition(statement.parts[0])
    if precondition is None:
        return
    last = in_sequence(precondition)[-1]
    name = "" if operation is None else operation_name(operation)
    keys.add(trigger_keys(last, name)[1 if last.has_variable else 0])
    if operation is not None and not statement.has_variable:
        keys.add(route_key(last, statement.parts[1]))


def _narrow_key(pattern: Term) -> str:
    if not pattern.is_open:
        return pattern.text
    copula = pattern.operator
    if copula not in COPULAS:
        return ""
    subject, predicate = pattern.parts[0], pattern.parts[1]
    if not subject.is_open:
        return f"{subject.text} {copula} {_blank(predicate)}"
    end = "_" if predicate.is_open else predicate.text
    if _is_pair(subject) and not subject.parts[0].is_open:
        return f"({subject.parts[0].text} * _) {copula} {end}"
    if _is_pair(subject) and not subject.parts[1].is_open:
        return f"(_ * {subject.parts[1].text}) {copula} {end}"
    if end != "_" or _blank(subject) != "_":
        return f"{_blank(subject)} {copula} {end}"
    return "" if _blank(predicate) == "_" else f"_ {copula} {_blank(predicate)}"


def _keys_by_core(pattern: Term) -> list[str]:
    for role, side in _sides(pattern):
        for core in _cores(side):
            narrow = _narrow_key(core)
            if narrow:
                prefix, head = _prefix(role, side), _head(core)
                exact = prefix + narrow if pattern.is_open else pattern.text
                return [exact, f"{prefix}any {'_' if head == '?' else head}", f"{role}any ?"]
    for role, side in _sides(pattern):
        if _prefix(role, side) != role:
            return [f"{_prefix(role, side)}_", f"{role}any ?"]
    return [_shape(pattern)]


def _sides(statement: Term) -> list[tuple[str, Term]]:
    operator = statement.operator
    if operator in CONDITIONALS:
        return [(f"{operator} then ", statement.parts[1]), (f"{operator} if ", statement.parts[0])]
    return [("part ", statement)] if operator in JUNCTIONS else []


def _prefix(role: str, side: Term) -> str:
    """The start of a side's keys. It keeps compound sides apart from the many simple ones."""
    while side.operator == NEGATION:
        side = side.parts[0]
    return f"{role}{side.operator} " if side.operator in CONDITIONALS or side.operator in JUNCTIONS else role


def _cores(term: Term) -> list[Term]:
    """The simple statements in a compound one. Operations go last, since they tell little apart."""
    if term.operator == NEGATION or term.operator in CONDITIONALS:
        return _cores(term.parts[-1])
    if term.operator in JUNCTIONS:
        return sorted(_cores(term.parts[0]) + _cores(term.parts[1]), key=operation_name)
    return [term]


def _head(core: Term) -> str:
    """What a statement says of its subject, or ? where a variable leaves that open."""
    head = core.parts[1] if core.operator in COPULAS else core
    return "?" if head.has_variable else head.text


def _blank(side: Term) -> str:
    """A blank that keeps the operator of the rarer compounds."""
    return "_" if not side.parts or is_singleton(side) or side.operator == PRODUCT else f"(_{side.operator}_)"


def _shape(statement: Term) -> str:
    return f"shape {statement.operator}"


def _is_pair(term: Term) -> bool:
    return term.operator == PRODUCT and len(term.parts) == 2

"""What a statement says by itself: its parts, and the other ways to put it."""

from typing import Final, final

from ona.beliefs import Belief, derive
from ona.parameters import MAX_READINGS
from ona.rule_table import DENIED_PART, MEMBER, READINGS, REORDERING
from ona.rules import Rule, operators
from ona.terms import (
    CONDITIONALS,
    CONJUNCTION,
    DISJUNCTION,
    IMPLICATION,
    INHERITANCE,
    INSTANCES,
    NEGATION,
    PREDICTION,
    PRODUCT,
    PROPERTIES,
    SET_CLOSERS,
    Term,
    assemble,
    inheritance,
)
from ona.variables import canonical, match, substitute

_UNORDERED: Final = frozenset({INSTANCES, PROPERTIES, "&", "|", CONJUNCTION, DISJUNCTION})
_RULES_BY_OPERATOR: Final = {
    operator: [rule for rule in READINGS if rule.premises[0].operator == operator]
    for operator in {rule.premises[0].operator for rule in READINGS}
}


@final
class Reading:
    """A statement that follows by `rule` from the one at place `origin`, where 0 is the input itself."""

    def __init__(self, statement: Term, rule: Rule, origin: int) -> None:
        self.statement: Final = statement
        self.rule: Final = rule
        self.origin: Final = origin


def readings(statement: Term) -> list[Reading]:
    found: list[Reading] = []
    if _is_plain(statement):
        return found
    seen = {statement.text}
    origin = 0
    while origin <= len(found) < MAX_READINGS:
        for term, rule in _steps(found[origin - 1].statement if origin else statement):
            if term.text not in seen and len(found) < MAX_READINGS:
                seen.add(term.text)
                found.append(Reading(term, rule, origin))
        origin += 1
    return found


def with_readings(belief: Belief) -> list[Belief]:
    read: list[Belief | None] = [belief]
    for reading in readings(belief.statement):
        premise = read[reading.origin]
        read.append(None if premise is None else derive(reading.rule, reading.statement, (premise,)))
    return [found for found in read if found is not None and found.statement.operator != NEGATION]


def ordered(term: Term) -> Term:
    """The term with its sets and other unordered compounds sorted."""
    if term.height < 1:
        return term
    parts = [ordered(part) for part in term.parts]
    if term.operator in _UNORDERED and not term.has_variable:
        parts.sort(key=_text)
    return term if tuple(parts) == term.parts else assemble(term.operator, tuple(parts))


def spread(statement: Term) -> Term:
    """An inheritance with each set of several members written as a union or an intersection."""
    if statement.operator != INHERITANCE or not operators(statement):
        return statement
    halved = inheritance(_halved(statement.parts[0]), _halved(statement.parts[1]))
    return statement if halved == statement else halved


def _halved(side: Term) -> Term:
    if side.operator == PRODUCT:
        return assemble(PRODUCT, tuple([_halved(argument) for argument in side.parts]))
    if not _has_members(side):
        return side
    middle = len(side.parts) // 2
    halves = (assemble(side.operator, side.parts[:middle]), assemble(side.operator, side.parts[middle:]))
    return assemble("|" if side.operator == INSTANCES else "&", halves)


def _instances(subject: Term) -> list[Term]:
    """The subject with a set of instances cut down to each member, also where it is an argument."""
    parts = subject.parts
    if subject.operator == INSTANCES and _has_members(subject):
        return [assemble(INSTANCES, (member,)) for member in parts]
    if subject.operator != PRODUCT:
        return []
    return [
        assemble(PRODUCT, (*parts[:place], one, *parts[place + 1 :]))
        for place in range(len(parts))
        for one in _instances(parts[place])
    ]


def _has_members(term: Term) -> bool:
    return len(term.parts) > 1 and term.operator in SET_CLOSERS


def _text(term: Term) -> str:
    return term.text


def _is_plain(statement: Term) -> bool:
    """Whether the statement is of the commonest sorts, which have no other reading."""
    if statement.operator != INHERITANCE:
        return not statement.parts or statement.operator == PREDICTION
    return statement.parts[1].operator not in (INSTANCES, PRODUCT) and not operators(statement)


def _steps(statement: Term) -> list[tuple[Term, Rule]]:
    if statement.operator == NEGATION:
        return [(statement.parts[0], DENIED_PART)]
    # Apart, the parts of "something is red and round" would be about two things.
    is_bound = statement.has_variable and statement.operator not in CONDITIONALS
    return [
        (canonical(term), rule)
        for term, rule in _restated(statement)
        if not is_bound or term.operator == statement.operator
    ]


def _restated(statement: Term) -> list[tuple[Term, Rule]]:
    found: list[tuple[Term, Rule]] = []
    for rule in _RULES_BY_OPERATOR.get(statement.operator, []):
        bindings = match(rule.premises[0], statement)
        if bindings is not None:
            found.append((substitute(rule.conclusion, bindings), rule))
    if statement.operator == INHERITANCE:
        subject, predicate = statement.parts[0], statement.parts[1]
        found += [(inheritance(one, predicate), MEMBER) for one in _instances(subject)]
        if predicate.operator == PROPERTIES and _has_members(predicate):
            found += [(inheritance(subject, assemble(PROPERTIES, (one,))), MEMBER) for one in predicate.parts]
    if statement.operator == IMPLICATION:
        condition = statement.parts[0]
        found += [(assemble(IMPLICATION, (condition, term)), r) for term, r in _restated(statement.parts[1])]
    in_order = ordered(statement)
    return found if in_order is statement else [(in_order, REORDERING), *found]

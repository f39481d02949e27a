"""Introduces variables into a temporal implication, for the things that its events have in common."""

from typing import Final

from ona.terms import INHERITANCE, NEGATION, PRODUCT, Term, assemble, atom, in_sequence, operation_name
from ona.variables import Bindings, canonical, replace

_SUBJECT: Final = 0
_PREDICATE: Final = 1


def generalizations(link: Term) -> list[Term]:
    """Up to two general links: one with variables for the subjects that recur, and one for the predicates."""
    found: list[Term] = []
    if link.has_variable:
        return found
    condition, outcome = link.parts[0], link.parts[1]
    events = in_sequence(condition)
    for side in (_SUBJECT, _PREDICATE):
        names: Bindings = {}
        seen: set[str] = set()
        for event in events:
            _name_recurring(_mentions(event, side), seen, "#", names)
        _name_recurring(_mentions(outcome, side), seen, "$", names)
        if names:
            general = canonical(_replace_in_events(link, names))
            if general not in found:
                found.append(general)
    return found


def _name_recurring(mentions: list[Term], seen: set[str], kind: str, names: Bindings) -> None:
    for mention in mentions:
        if mention.text in seen:
            names[mention.text] = atom(kind + mention.text)
    for mention in mentions:
        seen.add(mention.text)


def _mentions(event: Term, side: int) -> list[Term]:
    if event.operator == NEGATION:
        return _mentions(event.parts[0], side)
    if event.operator != INHERITANCE:
        return []
    if not operation_name(event):
        return event.parts[side].atoms()
    return [mention for argument in _arguments(event) for mention in argument.atoms()]


def _arguments(operation: Term) -> tuple[Term, ...]:
    """The operation's arguments after the first, which is the actor."""
    subject = operation.parts[0]
    return subject.parts[1:] if subject.operator == PRODUCT else ()


def _replace_in_events(term: Term, names: Bindings) -> Term:
    if term.operator != INHERITANCE:
        parts = tuple([_replace_in_events(part, names) for part in term.parts])
        return assemble(term.operator, parts) if parts else term
    if not operation_name(term):
        return replace(term, names)
    arguments = [replace(argument, names) for argument in _arguments(term)]
    if not arguments:
        return term
    return assemble(INHERITANCE, (assemble(PRODUCT, (term.parts[0].parts[0], *arguments)), term.parts[1]))

"""Numeric atoms. In a space called heat, heat_0.7 is similar to heat_0.8 by one minus their distance."""

import re
from functools import lru_cache, partial
from typing import Final

from ona.beliefs import Belief
from ona.rules import Rule
from ona.terms import SIMILARITY, Term, atom
from ona.truth import Truth, analogy
from ona.variables import replace

_QUANTITY: Final = re.compile(r"(.+)_(\d{1,9}(?:\.\d{1,9})?)", re.ASCII)


def blurred(term: Term, spaces: set[str]) -> Term | None:
    """The term with a variable for each atom of these spaces, if it has any."""
    names = {part.text: atom(f"?near{part.text}") for part in term.atoms() if _quantity(part)[0] in spaces}
    return replace(term, names) if names else None


def nearness(first: Term, second: Term) -> float:
    """How alike two terms are that differ in numeric atoms at most."""
    similarity = 1.0
    for one, other in zip(first.atoms(), second.atoms(), strict=False):
        if one != other:
            (space, value), (other_space, other_value) = _quantity(one), _quantity(other)
            similarity *= max(0.0, 1 - abs(value - other_value)) if space and space == other_space else 0.0
    return similarity


def likeness(goal: Term, spaces: set[str]) -> list[Belief]:
    """The similarity of two numeric atoms. It is true by definition, and so rests on no input."""
    if goal.operator != SIMILARITY or goal.height != 1:
        return []
    space, other = _quantity(goal.parts[0])[0], _quantity(goal.parts[1])[0]
    if space != other or space not in spaces:
        return []
    return [Belief(goal, Truth(nearness(goal.parts[0], goal.parts[1])), frozenset(), "distance")]


# Making a rule parses its schema, and a space has few distances.
@lru_cache(maxsize=256)
def by_nearness(similarity: float) -> Rule:
    return Rule("analogy", "A |- B", partial(_scaled, similarity))


def _scaled(similarity: float, truth: Truth) -> Truth:
    # Distance leaves us less sure of a statement. It is no evidence against it.
    return analogy(truth, Truth(1.0, similarity * Truth().confidence))


def _quantity(term: Term) -> tuple[str, float]:
    found = _QUANTITY.fullmatch(term.text)
    return ("", 0.0) if found is None else (found[1], float(found[2]))

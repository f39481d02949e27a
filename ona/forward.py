"""One step forward from a belief. The backward search never uses it; learning and displays do."""

from typing import Final

from ona.beliefs import Belief
from ona.pages import Pages
from ona.readings import with_readings
from ona.rule_table import RULES
from ona.rules import APPLYING, CHAIN, COMPOSING, WEAK, Rule
from ona.search import sayable
from ona.strategy import absent_pairs, is_hopeless
from ona.terms import NEGATION, OvergrownError
from ona.variables import match, opened, substitute, unify
from ona.weighing import conclude

_PAIRED: Final = [rule for rule in RULES if len(rule.premises) == 2 and not rule.eliminates]
FIRM_RULES: Final = [rule for rule in _PAIRED if rule.kind in (CHAIN, APPLYING)]
SYLLOGISMS: Final = FIRM_RULES + [rule for rule in _PAIRED if rule.kind == WEAK and not rule.introduces]
ALL_RULES: Final = SYLLOGISMS + [r for r in _PAIRED if r.kind == COMPOSING and r.premises[0].parts]


def consequences(
    belief: Belief, pages: Pages, rules: list[Rule], limit: int, is_cautious: bool = False
) -> list[Belief]:
    """What follows from `belief` alone, or together with one of `limit` inputs for each rule."""
    read = with_readings(belief)[: limit + 1]
    found, absent = read[1:], absent_pairs(pages)
    for rule in rules:
        if pages.can_use(rule):
            for premise in read:
                try:
                    found += _step(rule, 0, premise, pages, absent, limit, is_cautious)
                    found += _step(rule, 1, premise, pages, absent, limit, is_cautious)
                except OvergrownError:
                    continue
    return found


def _step(
    rule: Rule, place: int, known: Belief, pages: Pages, absent: list[str], limit: int, is_cautious: bool
) -> list[Belief]:
    found: list[Belief] = []
    bindings = match(rule.premises[place], opened(known.statement, "k"))
    if bindings is None:
        return found
    wanted = substitute(rule.premises[1 - place], bindings)
    if not wanted.is_anchored or is_hopeless(wanted, absent):
        return found
    for other in pages.matching(wanted, limit):
        both = unify(wanted, opened(other.statement), bindings)
        statement = None if both is None else sayable(substitute(rule.conclusion, both))
        if statement is not None and statement.operator != NEGATION:
            conclusion = conclude(rule, statement, (other, known) if place else (known, other), is_cautious)
            if conclusion is not None:
                found.append(conclusion)
    return found

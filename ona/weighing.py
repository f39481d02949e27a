"""Gives truth values to what a search has found."""

from typing import Final, final

from ona.beliefs import Belief, derive, pool
from ona.parameters import MAX_TRUTH_CHANGES
from ona.rules import WEAK, Rule
from ona.terms import EQUIVALENCE, Term
from ona.variables import mentions, opened


@final
class Finding:
    """A statement that can be reached, with the inputs that say it and the steps that lead to it."""

    def __init__(self, statement: Term, is_event: bool) -> None:
        self.statement: Final = statement
        self.is_event: Final = is_event
        self.given: Final[list[Belief]] = []
        self.steps: Final[list[Step]] = []
        self.belief: Belief | None = None
        self.changes = 0


@final
class Step:
    def __init__(self, rule: Rule, premises: list[Finding]) -> None:
        self.rule: Final = rule
        self.premises: Final = premises
        self.used: tuple[Belief, ...] = ()
        self.conclusion: Belief | None = None


def weigh(roots: list[Finding], is_cautious: bool) -> list[Belief]:
    """The beliefs of the roots. Each finding is settled before it is a premise, as far as cycles allow."""
    findings = _premises_first(roots)
    is_changing = True
    while is_changing:
        is_changing = False
        for finding in findings:
            if finding.changes < MAX_TRUTH_CHANGES and _update(finding, is_cautious):
                finding.changes += 1
                is_changing = True
    return [root.belief for root in roots if root.belief is not None]


def conclude(rule: Rule, statement: Term, premises: tuple[Belief, ...], is_cautious: bool) -> Belief | None:
    """Apply the rule, unless its premises are of a sort that it would mislead about."""
    # If Tom is more likely not a cat, what holds of cats says little of Tom, for or against.
    if is_cautious and rule.name == "deduction" and not _are_affirmed(premises[:-1]):
        return None
    # That one thing is not both red and round is no evidence that nothing is.
    if rule.introduces == "#" and not _are_affirmed(premises):
        return None
    has_variables = any(premise.statement.has_variable for premise in premises)
    if has_variables and _mixes_things_up(premises):
        return None
    if has_variables and rule.kind == WEAK and _names_a_stranger(statement, premises):
        return None
    return derive(rule, statement, premises)


def _mixes_things_up(premises: tuple[Belief, ...]) -> bool:
    """Whether the step takes two "some things" for one, or carries one thing's denial over to all."""
    if len([one for one in premises if mentions(opened(one.statement), "#")]) > 1:
        return True
    rule = premises[-1].statement
    return rule.operator == EQUIVALENCE and mentions(rule, "#") and not _are_affirmed(premises[:-1])


def _names_a_stranger(statement: Term, premises: tuple[Belief, ...]) -> bool:
    """Whether the conclusion has an atom that no premise has, and so says what they are no evidence for."""
    named = {part.text for premise in premises for part in premise.statement.atoms()}
    return any(not part.has_variable and part.text not in named for part in statement.atoms())


def _are_affirmed(beliefs: tuple[Belief, ...]) -> bool:
    return all(belief.truth.frequency >= 0.5 for belief in beliefs)


def _update(finding: Finding, is_cautious: bool) -> bool:
    is_stale = finding.belief is None and bool(finding.given)
    for step in finding.steps:
        premises = tuple([premise.belief for premise in step.premises if premise.belief is not None])
        if len(premises) == len(step.premises) and premises != step.used:
            step.used = premises
            step.conclusion = conclude(step.rule, finding.statement, premises, is_cautious)
            is_stale = True
    if not is_stale:
        return False
    candidates = finding.given + [step.conclusion for step in finding.steps if step.conclusion is not None]
    old, new = finding.belief, pool(candidates) if candidates else None
    if old is new or (old and new and old.truth == new.truth and old.evidence == new.evidence):
        return False
    finding.belief = new
    return True


def _premises_first(roots: list[Finding]) -> list[Finding]:
    order: list[Finding] = []
    seen: set[Finding] = set()
    stack = [(root, False) for root in roots]
    while stack:
        finding, is_done = stack.pop()
        if is_done:
            order.append(finding)
        elif finding not in seen:
            seen.add(finding)
            stack.append((finding, True))
            for step in finding.steps:
                stack.extend([(premise, False) for premise in step.premises if premise not in seen])
    return order

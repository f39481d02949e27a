"""What the recent events lead one to expect."""

from ona.beliefs import Belief, evidence_of
from ona.learning import Learner
from ona.terms import NEGATION, Term
from ona.trace import WINDOW, time_of
from ona.truth import deduction, negation
from ona.variables import unify


def predictions(pattern: Term, learner: Learner, now: int) -> list[Belief]:
    """The events that are anticipated, have not come yet, and match the pattern."""
    found: list[Belief] = []
    for awaited in learner.awaited:
        condition, link = awaited.condition, awaited.trigger.link
        outcome, truth = awaited.trigger.instance.parts[1], deduction(condition.truth, link.truth)
        if outcome.operator == NEGATION and pattern.operator != NEGATION:
            outcome, truth = outcome.parts[0], negation(truth)
        time = time_of(condition) + round(link.delay)
        is_sound = truth.confidence > 0 and condition.evidence.isdisjoint(link.evidence)
        if (
            is_sound
            and time >= now - WINDOW
            and not outcome.is_open
            and unify(pattern, outcome, {}) is not None
        ):
            premises = (condition, link)
            found.append(Belief(outcome, truth, evidence_of(premises), "prediction", premises, time))
    return found

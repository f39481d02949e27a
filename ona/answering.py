"""From a question to its answers, best first."""

from math import copysign, log

from ona.beliefs import Belief
from ona.budget import Answers
from ona.search import Search
from ona.strategy import FIRM, GUESSED, LINK
from ona.terms import PREDICTION, Term
from ona.trace import time_of
from ona.truth import DECAY
from ona.variables import canonical


def answer(search: Search, question: Term, *, guess: bool = True) -> Answers:
    """Answer by firm rules or, where they find nothing, by guessing."""
    goal = canonical(question)
    # What was seen to follow from something is not worked out again from the events in between.
    scope, fallback = (LINK, FIRM) if goal.operator == PREDICTION else (FIRM, GUESSED)
    beliefs = search.solve(goal, scope)
    if not beliefs and (guess or fallback == FIRM):
        beliefs = search.solve(goal, fallback)
    return Answers(ranked(beliefs, goal), search.is_complete)


def ranked(beliefs: list[Belief], goal: Term) -> list[Belief]:
    """The very statement goes before a more general one, and the newer of two that are equally expected."""
    return sorted(
        beliefs,
        key=lambda belief: (
            belief.statement == goal,
            belief.truth.expectation,
            max(belief.evidence, default=0),
        ),
        reverse=True,
    )


def ranked_events(events: list[Belief], now: int) -> list[Belief]:
    """One for each statement. Projection over a long time would underflow, so this uses logarithms."""
    surest: dict[str, Belief] = {}
    for event in sorted(events, key=lambda event: _log_confidence(event, now), reverse=True):
        surest.setdefault(event.statement.text, event)
    return sorted(surest.values(), key=lambda event: _expectation_order(event, now), reverse=True)


def _log_confidence(event: Belief, now: int) -> float:
    return log(event.truth.confidence) + abs(now - time_of(event)) * log(DECAY)


def _expectation_order(event: Belief, now: int) -> tuple[float, float]:
    lean = event.truth.frequency - 0.5
    side = copysign(1.0, lean)
    return (side, side * (log(abs(lean)) + _log_confidence(event, now))) if lean else (0.0, 0.0)

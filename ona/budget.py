"""How much a question may cost, and what comes of it."""

from dataclasses import dataclass

from ona.beliefs import Belief
from ona.parameters import QUESTION_DEPTH, QUESTION_GOALS, QUESTION_MATCHES


@dataclass(frozen=True, slots=True, kw_only=True)
class Budget:
    """Limits on the search for one answer."""

    # Subgoals in all.
    goals: int = QUESTION_GOALS
    # Subgoals within subgoals.
    depth: int = QUESTION_DEPTH
    # Statements read for one look-up.
    matches: int = QUESTION_MATCHES

    def __post_init__(self) -> None:
        if min(self.goals, self.depth, self.matches) < 1:
            raise ValueError("every limit of a budget must be at least 1")


@dataclass(frozen=True, slots=True)
class Answers:
    """The beliefs that match a question, best first. `is_complete` is false when the budget ran out."""

    beliefs: list[Belief]
    is_complete: bool

    @property
    def best(self) -> Belief | None:
        return self.beliefs[0] if self.beliefs else None

"""Which conditions hold at one moment, as seen or as inferred from what was seen."""

from typing import Final, final

from ona.beliefs import Belief, freshness, truth_at
from ona.budget import Budget
from ona.memory import Memory
from ona.pages import Pages
from ona.rules import WEAK
from ona.search import Search
from ona.strategy import FIRM, GUESSED, STATED
from ona.terms import IMPLICATION, INHERITANCE, SEQUENCE, Term, assemble, atom
from ona.trace import then
from ona.variables import Bindings, renumber, substitute, unify

_BUDGET: Final = Budget(goals=300, depth=12, matches=16)
# The subgoals of all the searches for one decision. Past them, a condition holds only if it was seen.
_MAX_GOALS: Final = 1500
_MAX_OCCURRENCES: Final = 4
# No guess is this sure.
_PLAINLY_SO: Final = 0.5


@final
class Present:
    def __init__(self, memory: Memory, now: int) -> None:
        tables = memory.tables()
        self._now: Final = now
        self._spaces: Final = memory.spaces
        self._pages: Final = Pages(tables.present())
        known = Pages(tables.long_term)
        patterns = [assemble(copula, (atom("?1"), atom("?2"))) for copula in (INHERITANCE, IMPLICATION)]
        # With nothing known, no guess could be sound.
        self._scope: Final = GUESSED if any(known.count(pattern, 1) for pattern in patterns) else FIRM
        self._goals_left = _MAX_GOALS
        self._found: Final[dict[str, list[Belief]]] = {}

    def occurrences(self, condition: Term) -> list[tuple[Belief, Bindings]]:
        """The events that best meet the condition, each with what it puts in the variables."""
        matched = [(event, unify(condition, event.statement, {})) for event in self._events(condition)]
        return [(event, bindings) for event, bindings in matched if bindings is not None]

    def _events(self, condition: Term) -> list[Belief]:
        pattern = renumber(condition, "?", "?")
        if pattern.text not in self._found:
            events = self._sequences(pattern) if pattern.operator == SEQUENCE else self._single(pattern)
            events.sort(key=freshness, reverse=True)
            self._found[pattern.text] = [one for one in events if one.truth.frequency > 0.5][
                :_MAX_OCCURRENCES
            ]
        return self._found[pattern.text]

    def _sequences(self, pattern: Term) -> list[Belief]:
        found = self._search(pattern, STATED)
        for first, bindings in self.occurrences(pattern.parts[0]):
            for second in self._events(substitute(pattern.parts[1], bindings)):
                sequence = then(first, second)
                if sequence is not None:
                    found.append(sequence)
        return found

    def _single(self, pattern: Term) -> list[Belief]:
        seen = self._search(pattern, STATED)
        is_plain = any(truth_at(event, self._now).confidence >= _PLAINLY_SO for event in seen)
        if self._goals_left <= 0 or (is_plain and not pattern.is_open):
            return seen
        return self._search(pattern, self._scope)

    def _search(self, pattern: Term, scope: int) -> list[Belief]:
        search = Search(self._pages, _BUDGET, False, self._spaces)
        found = search.solve(pattern, scope)
        self._goals_left -= search.goal_count()
        return [belief for belief in found if belief.time is not None and _is_sound(belief)]


def _is_sound(event: Belief) -> bool:
    """A guess from events alone would take the things that were just seen for one another."""
    if not event.is_guess:
        return True
    if event.applied is not None and event.applied.kind == WEAK:
        return any(premise.time is None for premise in event.premises)
    return all(_is_sound(premise) for premise in event.premises)

"""Budgeted inference over a source of inputs.

Answers are searched for backward from the question and rest on inputs alone, never on earlier
conclusions. So the order of questions does not matter, and a withdrawn input leaves no trace.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ona.beliefs import Belief, merge
from ona.index import Source, lookup_keys
from ona.rules import DENIAL, DETACHMENT, RULES, Rule
from ona.terms import Term
from ona.variables import Bindings, canonical, opened, renumber, substitute, unify

MAX_STEPS = 7
MAX_GOALS = 3000
MAX_MATCHES = 256

_FIRM_RULES = tuple(rule for rule in RULES if not rule.is_weak)
# These conclude anything at all, so their implication must be an input or the search would not end.
_OPEN_ENDED = tuple(rule for rule in RULES if not rule.conclusion.parts)


@dataclass(frozen=True, slots=True)
class Answers:
    """The beliefs that match a question, best first, and whether the search saw all there was to see."""

    beliefs: list[Belief]
    is_complete: bool


class Reasoner:
    """Reasons over a source as it is now. It caches what it reads, so make a new one after a change."""

    def __init__(self, source: Source, max_goals: int = MAX_GOALS) -> None:
        self._source = source
        self._max_goals = max_goals
        self._goals_left = max_goals
        self._is_complete = True
        self._pages: dict[str, list[Belief]] = {}
        self._proved: dict[tuple[Term, int, int], list[Belief]] = {}

    async def ask(self, question: Term, *, guess: bool = True) -> Answers:
        """Answer by revision and deduction or, where they find nothing, with one weak step as well."""
        if not self._is_complete:
            # What a search that was cut short has cached may be partial.
            self._pages.clear()
            self._proved.clear()
        self._goals_left, self._is_complete = self._max_goals, True
        goal = canonical(question)
        beliefs = await self._prove(goal, MAX_STEPS, _FIRM_RULES)
        if guess and not beliefs:
            beliefs = await self._prove(goal, MAX_STEPS, RULES)
        ranked = sorted(beliefs, key=lambda belief: (-belief.truth.expectation, -max(belief.evidence)))
        return Answers(ranked, self._is_complete)

    async def consequences(self, belief: Belief, *, guess: bool = True) -> list[Belief]:
        """What follows in one step from `belief` together with an input."""
        found: list[Belief] = []
        for rule in RULES if guess else _FIRM_RULES:
            if len(rule.premises) == 2:
                found += await self._step_forward(rule, 0, belief)
                found += await self._step_forward(rule, 1, belief)
        return found

    async def _step_forward(self, rule: Rule, place: int, belief: Belief) -> list[Belief]:
        bindings = _match(rule, place, belief, {})
        if bindings is None:
            return []
        wanted = substitute(rule.premises[1 - place], bindings)
        if not _is_anchored(wanted):
            return []
        return _conclude(rule, place, belief, await self._stated(wanted), bindings)

    async def _prove(self, pattern: Term, steps: int, rules: tuple[Rule, ...]) -> list[Belief]:
        goal = renumber(pattern, "?", "?")
        key = (goal, steps, len(rules))
        if key in self._proved:
            return self._proved[key]
        found = await self._stated(goal)
        if self._goals_left <= 0:
            self._is_complete = False
        elif steps > 0 and _is_anchored(goal):
            self._goals_left -= 1
            for rule in rules:
                found += await self._step_backward(rule, goal, steps - 1, rules)
        self._proved[key] = merge(found)
        return self._proved[key]

    async def _step_backward(
        self, rule: Rule, goal: Term, steps: int, rules: tuple[Rule, ...]
    ) -> list[Belief]:
        bindings = unify(rule.conclusion, goal, {})
        # Abduction can test a hypothesis, but asked to invent one it finds everything alike.
        if bindings is None or (rule.name == "abduction" and goal.is_open):
            return []
        further = _FIRM_RULES if rule.is_weak else rules
        patterns = [substitute(premise, bindings) for premise in rule.premises]
        lead = rule.lead if _is_anchored(patterns[rule.lead]) else len(patterns) - 1 - rule.lead
        found: list[Belief] = []
        for first in await self._leads(rule, patterns[lead], steps, further):
            matched = _match(rule, lead, first, bindings)
            if matched is None:
                continue
            if len(patterns) == 1:
                found += filter(None, [rule.conclude((first,), matched)])
            else:
                wanted = substitute(patterns[1 - lead], matched)
                seconds = await self._prove(wanted, steps, _FIRM_RULES if first.is_guess else further)
                found += _conclude(rule, lead, first, seconds, matched)
        return found

    async def _leads(self, rule: Rule, pattern: Term, steps: int, rules: tuple[Rule, ...]) -> list[Belief]:
        if rule in _OPEN_ENDED:
            return await self._stated(pattern)
        if not rule.premises[rule.lead].parts:
            return await self._prove(pattern, steps, rules)
        # A chain is followed from one end only, a link at a time, so each is found once.
        return await self._prove(pattern, steps, (DETACHMENT, DENIAL))

    async def _stated(self, pattern: Term) -> list[Belief]:
        pattern = renumber(pattern, "?", "?")
        found: list[Belief] = []
        for key in lookup_keys(pattern):
            if key not in self._pages:
                self._pages[key] = merge(await self._source.inputs(key, MAX_MATCHES))
                self._is_complete &= len(self._pages[key]) < MAX_MATCHES
            found += (b for b in self._pages[key] if unify(pattern, opened(b.statement, "s"), {}) is not None)
        return found


def _match(rule: Rule, place: int, belief: Belief, bindings: Bindings) -> Bindings | None:
    return unify(rule.premises[place], opened(belief.statement, f"p{place}_"), bindings)


def _conclude(
    rule: Rule, place: int, known: Belief, others: Sequence[Belief], bindings: Bindings
) -> list[Belief]:
    """Conclusions from `known`, already matched as premise number `place`, with each of `others`."""
    found = []
    for other in others:
        matched = _match(rule, 1 - place, other, bindings)
        premises = (other, known) if place else (known, other)
        if matched is not None and (conclusion := rule.conclude(premises, matched)):
            found.append(conclusion)
    return found


def _is_anchored(pattern: Term) -> bool:
    """Whether the pattern names anything, so that looking it up is not a scan of the whole memory."""
    return any(not part.is_open for part in pattern.atoms())

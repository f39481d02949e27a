"""Answers from long-term beliefs that must be awaited, such as those in a database."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from ona.answering import answer
from ona.beliefs import Belief
from ona.budget import Answers, Budget
from ona.forward import FIRM_RULES, consequences
from ona.pages import Pages
from ona.rule_table import CONDITION_REPLACEMENT, PARTIAL_DETACHMENT
from ona.rules import APPLYING, RESTATEMENT, SYMMETRY, Rule
from ona.search import Search
from ona.terms import Term
from ona.variables import canonical

_Result = TypeVar("_Result")
_FORWARD_RULES = [rule for rule in FIRM_RULES if rule not in CONDITION_REPLACEMENT]
_DETACHING_RULES = [rule for rule in _FORWARD_RULES if rule.kind == APPLYING]


def is_rewording(belief: Belief) -> bool:
    """Whether the belief is its one premise in another form."""
    return belief.rule in (RESTATEMENT, SYMMETRY)


class AsyncSource(Protocol):
    async def inputs(self, key: str, limit: int) -> Sequence[Belief]:
        """All inputs about the newest `limit` statements that are filed under `key`."""
        ...


class _NotLoadedError(Exception):
    pass


class _Loaded:
    def __init__(self) -> None:
        self.pages: dict[tuple[str, int], Sequence[Belief]] = {}

    def inputs(self, key: str, limit: int) -> Sequence[Belief]:
        if (key, limit) not in self.pages:
            raise _NotLoadedError(key, limit)
        return self.pages[key, limit]


class Reasoner:
    """Reasons over a source on disk. It caches what it reads, so make a new one after a change.

    Its answers are for people, so it is cautious: see `strategy.is_rash` and `weighing.conclude`.
    """

    def __init__(self, source: AsyncSource) -> None:
        self._source = source
        self._budget = Budget()
        self._loaded = _Loaded()
        self._pages = Pages([self._loaded])

    async def ask(self, question: Term, *, guess: bool = True) -> Answers:
        goal, search = canonical(question), Search(self._pages, self._budget, is_cautious=True)
        return await self._loading(lambda: answer(search, goal, guess=guess))

    async def consequences(self, belief: Belief) -> list[Belief]:
        """What firmly follows from `belief` in one step, and is not the same in other words.

        An implication with several conditions gives its conclusion or nothing. The implications that lie
        halfway are left out, since a few rules that feed each other combine into thousands.
        """
        found = await self._step(belief, _FORWARD_RULES)
        halfway = deque(one for one in found if one.applied in PARTIAL_DETACHMENT)
        for _ in range(self._budget.matches):
            if not halfway:
                break
            further = await self._step(halfway.popleft(), _DETACHING_RULES)
            halfway += [one for one in further if one.applied in PARTIAL_DETACHMENT]
            found += further
        return [one for one in found if one.applied not in PARTIAL_DETACHMENT]

    async def _step(self, belief: Belief, rules: list[Rule]) -> list[Belief]:
        limit = self._budget.matches
        found = await self._loading(lambda: consequences(belief, self._pages, rules, limit, True))
        return [one for one in found if not any(map(is_rewording, (one, *one.premises)))]

    async def _loading(self, work: Callable[[], _Result]) -> _Result:
        while True:
            try:
                return work()
            except _NotLoadedError as missing:
                key, limit = missing.args
            self._loaded.pages[key, limit] = await self._source.inputs(key, limit)

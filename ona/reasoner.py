"""Answers from long-term beliefs that must be awaited, such as those in a database."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from ona.answering import answer
from ona.beliefs import Belief
from ona.budget import Answers, Budget
from ona.forward import FIRM_RULES, consequences
from ona.pages import Pages
from ona.rules import SYMMETRY
from ona.search import Search
from ona.terms import Term
from ona.variables import canonical

_Result = TypeVar("_Result")


def is_rewording(belief: Belief) -> bool:
    return belief.rule in ("restatement", SYMMETRY)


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
        """What firmly follows in one step from `belief`, and is not the same in other words."""
        limit = self._budget.matches
        found = await self._loading(lambda: consequences(belief, self._pages, FIRM_RULES, limit, True))
        return [one for one in found if not any(map(is_rewording, (one, *one.premises)))]

    async def _loading(self, work: Callable[[], _Result]) -> _Result:
        while True:
            try:
                return work()
            except _NotLoadedError as missing:
                key, limit = missing.args
            self._loaded.pages[key, limit] = await self._source.inputs(key, limit)

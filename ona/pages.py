"""Reads beliefs from sources a page at a time, and remembers what it has read."""

from typing import Final, final

from ona.beliefs import Belief, merge
from ona.keys import lookup_keys, own_keys, presence_key
from ona.parameters import FEW_READINGS
from ona.readings import with_readings
from ona.rules import Rule
from ona.tables import Source
from ona.terms import Term
from ona.variables import opened, renumber, unify


@final
class _Page:
    def __init__(self, inputs: list[Belief], limit: int) -> None:
        self.inputs: Final = inputs
        self.limit: Final = limit
        self.size: Final = len({belief.statement.text for belief in inputs})
        self.beliefs: list[Belief] | None = None


@final
class Pages:
    """A view of sources as they are now. Make a new one after they change."""

    def __init__(self, sources: list[Source]) -> None:
        self._sources: Final = sources
        self._pages: dict[str, _Page] = {}
        self._readings: dict[tuple[str, int | None, frozenset[int]], dict[str, list[Belief]]] = {}
        self._present: dict[str, bool] = {}

    def has(self, operator: str) -> bool:
        """Whether any input uses the operator."""
        if operator not in self._present:
            self._present[operator] = self._read(presence_key(operator), 1).size > 0
        return self._present[operator]

    def can_use(self, rule: Rule) -> bool:
        return all(self.has(operator) for operator in rule.needs)

    def count(self, pattern: Term, limit: int) -> int:
        """Roughly how many statements match, without reading more than `limit` for any key."""
        return sum(min(self._read(key, limit).size, limit) for key in lookup_keys(pattern))

    def is_cut(self, pattern: Term, limit: int) -> bool:
        """Whether `matching` may have left some out."""
        return any(
            self._read(key, limit).size >= limit or len(self.filed_under(key, limit)) >= limit * FEW_READINGS
            for key in lookup_keys(pattern)
        )

    def matching(self, pattern: Term, limit: int, any_witness: bool = False) -> list[Belief]:
        """The beliefs that unify with the pattern.

        With `any_witness`, only statements about "some thing" match, and that thing may be any.
        """
        found: list[Belief] = []
        for key in lookup_keys(pattern):
            for belief in self.filed_under(key, limit)[: limit * FEW_READINGS]:
                statement = opened(belief.statement)
                if any_witness:
                    if not statement.has_variable:
                        continue
                    statement = renumber(statement, "#", "?s")
                if unify(pattern, statement, {}) is not None:
                    found.append(belief)
        return found

    def filed_under(self, key: str, limit: int) -> list[Belief]:
        """The inputs on a page, and their readings."""
        page = self._read(key, limit)
        if page.beliefs is None:
            page.beliefs = [one for belief in merge(page.inputs) for one in self._read_as(belief, key)]
        return page.beliefs

    def _read_as(self, belief: Belief, key: str) -> list[Belief]:
        name = (belief.statement.text, belief.time, belief.evidence)
        by_key = self._readings.get(name) if self._readings else None
        if by_key is None:
            read = with_readings(belief)
            if len(read) <= FEW_READINGS:
                return read
            by_key = self._readings[name] = {}
            for reading in read:
                for own in own_keys(reading.statement):
                    by_key.setdefault(own, []).append(reading)
        return by_key.get(key, [])

    def _read(self, key: str, limit: int) -> _Page:
        page = self._pages.get(key)
        if page is None or (page.limit <= page.size and page.limit < limit):
            inputs = [belief for source in self._sources for belief in source.inputs(key, limit)]
            page = self._pages[key] = _Page(inputs, limit)
        return page

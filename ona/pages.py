"""Reads beliefs from sources a page at a time, and remembers what it has read."""

from typing import Final, final

from ona.beliefs import Belief, merge
from ona.keys import lookup_keys, presence_key
from ona.readings import with_readings
from ona.rules import Rule
from ona.tables import Source
from ona.terms import Term
from ona.variables import opened, renumber, unify


@final
class _Page:
    def __init__(self, inputs: list[Belief], limit: int) -> None:
        self.limit: Final = limit
        self.size: Final = len({belief.statement.text for belief in inputs})
        self._inputs: Final = inputs
        self._entries: list[tuple[Term, Belief]] | None = None

    def entries(self) -> list[tuple[Term, Belief]]:
        """Every belief and reading on the page, beside its statement with the variables open."""
        if self._entries is None:
            read = [reading for belief in merge(self._inputs) for reading in with_readings(belief)]
            self._entries = [(opened(belief.statement), belief) for belief in read]
        return self._entries


@final
class Pages:
    """A view of sources as they are now. Make a new one after they change."""

    def __init__(self, sources: list[Source]) -> None:
        self._sources: Final = sources
        self._pages: dict[str, _Page] = {}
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
        return any(self._read(key, limit).size >= limit for key in lookup_keys(pattern))

    def matching(self, pattern: Term, limit: int, any_witness: bool = False) -> list[Belief]:
        """With `any_witness`, only statements about "some thing" match, and that thing may be any."""
        found: list[Belief] = []
        for key in lookup_keys(pattern):
            for statement, belief in self._read(key, limit).entries():
                if any_witness:
                    if not statement.has_variable:
                        continue
                    statement = renumber(statement, "#", "?s")
                if unify(pattern, statement, {}) is not None:
                    found.append(belief)
        return found

    def filed_under(self, key: str, limit: int) -> list[Belief]:
        return [belief for _, belief in self._read(key, limit).entries()]

    def _read(self, key: str, limit: int) -> _Page:
        page = self._pages.get(key)
        if page is None or (page.limit <= page.size and page.limit < limit):
            inputs = [belief for source in self._sources for belief in source.inputs(key, limit)]
            page = self._pages[key] = _Page(inputs, limit)
        return page

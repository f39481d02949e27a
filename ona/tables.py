"""Sources of beliefs that are held in memory."""

from collections.abc import Sequence
from typing import Final, Protocol, final

from ona.beliefs import Belief, pool, revised
from ona.ranking import Index
from ona.truth import Tally


class Source(Protocol):
    """Where the reasoner's inputs live."""

    def inputs(self, key: str, limit: int) -> Sequence[Belief]:
        """All inputs about the `limit` most useful statements that are filed under `key`."""
        ...


@final
class _Record:
    """The inputs about one statement."""

    __slots__ = ("inputs", "pooled", "tally")

    def __init__(self) -> None:
        self.inputs: Final[list[Belief]] = []
        self.tally: Final = Tally()
        self.pooled: Belief | None = None


@final
class InputTable:
    """Beliefs that hold at any time. The most expected statements are read first."""

    def __init__(self) -> None:
        self._index: Final = Index()
        self._records: dict[str, _Record] = {}

    def add(self, belief: Belief) -> None:
        record = self._records.get(belief.statement.text)
        if record is None:
            record = self._records[belief.statement.text] = _Record()
        record.inputs.append(belief)
        record.tally.add(belief.truth)
        record.pooled = None
        self._index.put(belief.statement, record.tally.truth().expectation, belief.created)

    def remove(self, belief: Belief) -> None:
        self._index.drop(belief.statement)
        for other in self._records.pop(belief.statement.text).inputs:
            if other is not belief:
                self.add(other)

    def inputs(self, key: str, limit: int) -> Sequence[Belief]:
        return [self._pooled(text) for text in self._index.top(key, limit)]

    def _pooled(self, text: str) -> Belief:
        record = self._records[text]
        if record.pooled is None:
            whole = revised(record.inputs)
            is_disjoint = len(whole.evidence) == sum([len(belief.evidence) for belief in record.inputs])
            record.pooled = whole if is_disjoint else pool(record.inputs)
        return record.pooled


@final
class EventTable:
    """The occurrence of each event that is surest now. The newest are read first."""

    def __init__(self) -> None:
        self._index: Final = Index()
        self._latest: dict[str, Belief] = {}

    def add(self, event: Belief) -> None:
        earlier = self._latest.get(event.statement.text)
        if earlier is not None:
            event = pool([earlier, event])
        self._latest[event.statement.text] = event
        self._index.put(event.statement, float(event.time or 0), max(event.evidence))

    def inputs(self, key: str, limit: int) -> Sequence[Belief]:
        return [self._latest[text] for text in self._index.top(key, limit)]

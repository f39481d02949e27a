"""Gives the records of an export of version 1 what migration 6 gives the rows of a store."""

from collections import Counter
from collections.abc import Iterable, Iterator

from memtui.store.transfer.cleared_text import MARK
from memtui.store.transfer.marks import FIRST
from memtui.store.transfer.records import (
    Exported,
    ExportedMark,
    ExportedMemory,
    ExportedMessage,
    ExportedSession,
)


def upgraded(records: Iterable[Exported], version: int) -> Iterator[Exported]:
    namer = _Namer()
    forgotten = []
    for record in records:
        if isinstance(record, ExportedMemory) and record.uid is None:
            uid = namer.name(record)
            if record.forgotten_at is not None:
                forgotten.append(uid)
        elif version == 1 and isinstance(record, ExportedMessage):
            record.is_cleared = MARK in record.text
        elif version == 1 and isinstance(record, ExportedSession):
            record.is_cleared = MARK in record.title
        yield record
    for uid in forgotten:
        yield ExportedMark(field="forgotten", subject=uid, token=f"{FIRST}1", value=1, is_replaced=False)


class _Namer:
    def __init__(self) -> None:
        self._alike: Counter[str] = Counter()
        self._by_step: dict[int, str] = {}
        self._last_step = -1

    def name(self, memory: ExportedMemory) -> str:
        """Set its uid, and which memory it follows."""
        times = f"{int(memory.kept_at * 1e6):017d}-{int(memory.said_at * 1e6)}"
        self._alike[times] += 1
        memory.uid = f"{times}-{self._alike[times]}"
        if memory.step is not None:
            before = min(memory.step, self._last_step)
            if before in self._by_step:
                memory.follows, memory.pause = self._by_step[before], memory.step - before
            self._by_step.setdefault(memory.step, memory.uid)
            self._last_step = max(self._last_step, memory.step)
        return memory.uid

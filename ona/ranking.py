"""Statements in order of rank, so that filing one and reading the best few is quick at any size."""

from bisect import bisect_left, insort
from operator import itemgetter
from typing import Any, Final, final

from ona.keys import filing_keys
from ona.parameters import MAX_INDEX_RUN
from ona.terms import Term

# (rank, tiebreak, statement). Left untyped, because compiled code would copy a typed tuple for every key.
_Entry = tuple[Any, ...]
# A sorted list, cut into runs so that an insertion moves few entries.
_Runs = list[list[_Entry]]
_LAST: Final = itemgetter(-1)


@final
class Index:
    def __init__(self) -> None:
        self._filed: dict[str, _Runs] = {}
        self._entries: dict[str, _Entry] = {}

    def put(self, statement: Term, rank: float, tiebreak: int) -> None:
        old = self._entries.get(statement.text)
        new: _Entry = (rank, tiebreak, statement.text)
        self._entries[statement.text] = new
        for key in filing_keys(statement):
            if old is not None:
                self._remove(key, old)
            self._insert(key, new)

    def drop(self, statement: Term) -> None:
        entry = self._entries.pop(statement.text)
        for key in filing_keys(statement):
            self._remove(key, entry)

    def top(self, key: str, limit: int) -> list[str]:
        texts: list[str] = []
        runs = self._filed.get(key)
        place = 0 if runs is None else len(runs)
        while runs is not None and place and len(texts) < limit:
            place -= 1
            texts.extend([entry[2] for entry in runs[place][: len(texts) - limit - 1 : -1]])
        return texts

    def _insert(self, key: str, entry: _Entry) -> None:
        runs = self._filed.get(key)
        if runs is None:
            self._filed[key] = [[entry]]
            return
        place = _run_for(entry, runs)
        run = runs[place]
        insort(run, entry)
        if len(run) > MAX_INDEX_RUN:
            runs[place : place + 1] = [run[: MAX_INDEX_RUN // 2], run[MAX_INDEX_RUN // 2 :]]

    def _remove(self, key: str, entry: _Entry) -> None:
        runs = self._filed[key]
        place = _run_for(entry, runs)
        del runs[place][bisect_left(runs[place], entry)]
        if not runs[place]:
            del runs[place]
        if not runs:
            del self._filed[key]


def _run_for(entry: _Entry, runs: _Runs) -> int:
    return 0 if len(runs) == 1 else min(bisect_left(runs, entry, key=_LAST), len(runs) - 1)

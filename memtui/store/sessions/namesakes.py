"""Telling apart conversations that have no id and open with the same words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate


@dataclass(slots=True)
class StoredCopy:
    session_id: int
    external_id: str
    message_ids: Sequence[str]
    is_claimed: bool = False


class Namesakes:
    """The sessions with one opening that were stored before the present file was begun.

    A data set may open thousands of conversations alike, so they are looked up rather than compared.
    """

    __slots__ = ("_containing", "_ending", "_highest", "_opening", "_unclaimed")

    def __init__(self, opening: str, copies: Sequence[StoredCopy]) -> None:
        self._opening = opening
        self._highest = max((int(copy.external_id.partition("/")[2] or 1) for copy in copies), default=0)
        self._unclaimed = len(copies)
        self._ending: dict[int, list[StoredCopy]] = {}
        self._containing: dict[int, list[StoredCopy]] = {}
        for copy in reversed(copies):
            *earlier, last = _prefix_marks(copy.message_ids)
            self._ending.setdefault(last, []).append(copy)
            for mark in earlier:
                self._containing.setdefault(mark, []).append(copy)

    def claim(self, message_ids: Sequence[str]) -> StoredCopy | None:
        """The session that is the same conversation, a longer copy of it, or else its longest beginning."""
        if not self._unclaimed:
            return None
        *earlier, last = _prefix_marks(message_ids)
        copy = _first_unclaimed(self._ending, [last])
        if not copy and (longer := _first_unclaimed(self._containing, [last])):
            # It stays unclaimed, as its own record may follow.
            return longer
        if copy := copy or _first_unclaimed(self._ending, earlier[::-1]):
            copy.is_claimed = True
            self._unclaimed -= 1
        if not self._unclaimed:
            self._ending.clear()
            self._containing.clear()
        return copy

    def unused_id(self) -> str:
        self._highest += 1
        return self._opening if self._highest == 1 else f"{self._opening}/{self._highest}"


def _prefix_marks(message_ids: Sequence[str]) -> list[int]:
    """A number for each beginning of the conversation, from the empty one to the whole."""
    return list(accumulate(message_ids, lambda mark, message_id: hash((mark, message_id)), initial=0))


def _first_unclaimed(copies: dict[int, list[StoredCopy]], marks: Sequence[int]) -> StoredCopy | None:
    for mark in marks:
        waiting = copies.get(mark, [])
        while waiting and waiting[-1].is_claimed:
            waiting.pop()
        if waiting:
            return waiting[-1]
    return None

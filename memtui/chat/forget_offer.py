"""The offer that answers a request to forget. The request itself is held only until the next line."""

from memtui.chat.forget_matches import Matches
from memtui.datatypes.memories import StoredMemory
from memtui.datatypes.replies import Amended, Remark
from memtui.datatypes.turns import Line
from memtui.errors import MemtuiError, StoreError
from memtui.language.choices import Choice
from memtui.memory.service import MemoryService
from memtui.text import one_line

_MAX_SHOWN = 20
_MAX_CHARACTERS_SHOWN = 300
_NOT_KEPT = Line("muted", "Nothing in your line is kept. “note” keeps it after all.")


class ForgetOffer:
    def __init__(self, request: str, matches: Matches) -> None:
        self.request = request
        self._matches = matches
        self._best = matches.best[:_MAX_SHOWN]
        self._shown = [*self._best, *matches.close]

    @property
    def is_empty(self) -> bool:
        return not self._shown

    def question(self) -> Remark:
        if not self._matches.names_something:
            told = "Nothing is forgotten. Say what to forget, or empty the whole memory with *reset."
            return Remark([Line("warning", told), _NOT_KEPT])
        if self.is_empty:
            return Remark([Line("warning", "No memory matches, so nothing is forgotten."), _NOT_KEPT])
        heading = "Forget this?" if len(self._best) == 1 else "Forget which of these?"
        lines = [Line("warning", heading), *map(_listed, self._best)]
        if len(self._matches.best) > len(self._best):
            lines.append(Line("muted", "More match. Ask again afterwards to see them."))
        if self._matches.close:
            lines += [Line("muted", "Also close:"), *map(_listed, self._matches.close)]
        lines += [Line("plain", self._how_to_answer()), _NOT_KEPT]
        return Remark(lines, [memory.id for memory in self._shown])

    def question_again(self) -> Remark:
        return Remark([Line("warning", f"Nothing is forgotten yet. {self._how_to_answer()}")])

    def chosen_by(self, choice: Choice) -> list[StoredMemory]:
        """The offered memories that the user's reply picks.

        Empty if the choice does not tell which are meant, or names one that is not offered.
        """
        if choice.kind == "all":
            return self._shown
        if choice.kind == "yes":
            return self._best if len(self._best) == 1 else []
        by_id = {memory.id: memory for memory in self._shown}
        if not by_id.keys() >= set(choice.numbers) or any(place >= len(by_id) for place in choice.places):
            return []
        ids = {*choice.numbers, *(self._shown[place].id for place in choice.places)}
        return [memory for memory in self._shown if memory.id in ids]

    def _how_to_answer(self) -> str:
        if len(self._shown) == 1:
            return "Answer yes or no."
        if len(self._best) == 1:
            return f"Answer yes for [{self._best[0].id}] alone, numbers, all, or no."
        return f"Answer with numbers, such as {self._best[0].id}, or all, or no."


async def forget_each(service: MemoryService, offered: list[StoredMemory]) -> list[Amended]:
    """Forget those that are still as they were shown. Another program may have changed them since."""
    texts = {memory.id: memory.text for memory in await service.listing.memories([one.id for one in offered])}
    return [await service.amend.forget(one.id) for one in offered if texts.get(one.id) == one.text]


async def bring_back(service: MemoryService, memory_ids: list[int]) -> list[Amended]:
    """Undo the forgetting of each, unless that was done already."""
    undone = []
    for memory_id in reversed(memory_ids):
        try:
            undone.append(await service.amend.undo(("forgot", memory_id)))
        except StoreError:
            raise
        except MemtuiError:
            continue
    return undone


def _listed(memory: StoredMemory) -> Line:
    return Line("plain", one_line(memory.text, _MAX_CHARACTERS_SHOWN), memory.id)

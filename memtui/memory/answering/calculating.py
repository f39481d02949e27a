"""Choosing the calculation that a question asks for, if it asks for one."""

import re

from memtui.datatypes.replies import Answer
from memtui.language.inquiry import Inquiry
from memtui.memory.answering.dates import comparing, windows
from memtui.memory.answering.dates.questions import gap_in, order_in
from memtui.memory.answering.problems import Problems
from memtui.memory.answering.statements import Statements, share_in
from memtui.memory.answering.totals import counting, summing
from memtui.memory.answering.totals.amounts import MINUTES_IN
from memtui.memory.answering.totals.questions import Total, total_in
from memtui.memory.parts import MemoryParts

_ASKS_OF_THE_PAST = re.compile(
    r"(?i)(?:\w+ )?(?:wh(?:at|ich|om?|ere))\b.*\b(?:did|happened|(?:have|was|that) (?:i|we))\b"
)
_ASKS_OF_DEEDS = re.compile(r"(?i)\b(?:did|have) (?:i|we)\b")
_NAMES_ONE_THING = re.compile(r"(?i)\b(?:the|my|our|that|this) (?!.*\w\w[^\Ws]s\b)")


class Calculation:
    """One question's dates or totals. They are worked out on this machine, whichever model is chosen."""

    def __init__(self, parts: MemoryParts, inquiry: Inquiry, at: float | None, problems: Problems) -> None:
        self._question = inquiry.core
        self._is_for_the_assistant = inquiry.addresses_assistant
        self._problems = problems
        self._said = Statements(parts, at, problems)
        # The things that an answer has to allow for.
        self._things: tuple[str, ...] = ()

    async def answer(self, reasoned: Answer | None) -> Answer | None:
        """None if no calculation is asked for, or it cannot be made with confidence."""
        if not self._is_for_the_assistant:
            with self._problems.noting():
                return await self._calculated(reasoned)
        return None

    def vetted(self, quoted: Answer | None) -> Answer | None:
        """A quoted answer, unless the question compares or adds things of which it speaks of only one."""
        if quoted is None:
            return None
        words = " ".join(quote.text for quote in quoted.quoted)
        if any(share_in(thing, words) < 0.5 for thing in self._things):
            return None
        return windows.with_its_date(quoted) if self._question.lower().startswith("when") else quoted

    async def _calculated(self, reasoned: Answer | None) -> Answer | None:
        said, question = self._said, self._question
        if gap := gap_in(question):
            self._things = gap.things if gap.link == "between" else ()
            if (found := await comparing.gap(said, gap)) or gap.link != "took":
                return found
        if order := order_in(question):
            self._things = order.things
            return None if reasoned else await comparing.order(said, order)
        window = windows.window_in(question, said.today)
        if total := total_in(window.question if window else question):
            return await self._total(total, window, reasoned)
        return await windows.within(said, window) if window and _ASKS_OF_THE_PAST.match(question) else None

    async def _total(
        self, asked: Total, window: windows.Window | None, reasoned: Answer | None
    ) -> Answer | None:
        is_of_deeds = _ASKS_OF_DEEDS.search(asked.question) is not None
        if reasoned and not (asked.is_explicit or is_of_deeds):
            return None
        if asked.parts:
            self._things = tuple(part.name for part in asked.parts)
            found = await summing.of_parts(self._said, asked)
            if found or asked.is_difference or not asked.things:
                return found
        may_be_many = asked.is_explicit or (is_of_deeds and not _NAMES_ONE_THING.search(asked.question))
        if may_be_many and (found := await summing.of_all(self._said, asked, window)):
            return found
        is_countable = asked.things and asked.kind not in MINUTES_IN
        return await counting.count(self._said, asked, window) if is_countable else None

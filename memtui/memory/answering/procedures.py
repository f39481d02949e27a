"""The whole of a procedure, with its lines and its code."""

import re
from collections.abc import Sequence

from memtui.language.inquiry import Inquiry
from memtui.language.mixed import prose_sentences
from memtui.language.pieces import Span
from memtui.language.sentences import is_fence
from memtui.memory.answering import checks
from memtui.memory.answering.checks import Reading
from memtui.memory.answering.passages import Passage
from memtui.store.memories import Memory

_LEAST_RELEVANCE, _BEHIND_TO_RIVAL = -2.0, 2.0
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)]|\$|(?i:step) \d)\s?|\s{2,}\S")
_ASKS = re.compile(r"(?i)\?|\b(?:how|what|why)\b")
_HEADING = re.compile(r"#{1,6} ")
# A text up to this long that has steps is taken for one procedure.
_SHORT = 1500


def procedure_in(inquiry: Inquiry, passages: Sequence[Passage]) -> Reading | None:
    """The newest of the best passages that have steps or code. None if there is no such passage."""
    found = [
        Reading(passage, span, passage.text.body[slice(*span)])
        for passage in passages
        if passage.relevance >= _LEAST_RELEVANCE and checks.has_names(inquiry, passage)
        if (span := _steps_round(passage)) and passage.text.holds(span) and not _only_asks(passage)
    ]
    rivals = [one for one in found if one.passage.relevance >= found[0].passage.relevance - _BEHIND_TO_RIVAL]
    # Within one conversation, the later of two procedures is seldom a new version of the first.
    return max(
        rivals, key=lambda one: (one.passage.text.time // 86_400, one.passage.text.document > 0), default=None
    )


def _only_asks(passage: Passage) -> bool:
    """Code that the user pasted with a question is the problem, and not the way to solve it."""
    text = passage.text
    if text.is_assistants or isinstance(text.source, Memory):
        return False
    return any(_ASKS.search(sentence) for sentence in prose_sentences(text.body))


def _steps_round(passage: Passage) -> Span | None:
    body = passage.text.body
    blocks = _blocks(body)
    if not any(is_step for _, _, is_step in blocks):
        return None
    if isinstance(passage.text.source, Memory) or len(body) <= _SHORT:
        return 0, len(body)
    first = last = next(n for n, block in enumerate(blocks) if passage.span[0] < block[1])

    def is_heading(n: int) -> bool:
        return _HEADING.match(body, blocks[n][0]) is not None

    def belongs(n: int) -> bool:
        """Steps, and the prose between two of them."""
        neighbours = blocks[max(0, n - 1) : n + 2 : 2]
        return not is_heading(n) and (blocks[n][2] or all(block[2] for block in neighbours))

    if is_heading(last) and last + 1 < len(blocks):
        last += 1
    while last + 1 < len(blocks) and belongs(last + 1):
        last += 1
    while first and not is_heading(first) and (belongs(first - 1) or blocks[first][2]):
        first -= 1
    has_steps = any(is_step for _, _, is_step in blocks[first : last + 1])
    return (blocks[first][0], blocks[last][1]) if has_steps else None


def _blocks(text: str) -> list[tuple[int, int, bool]]:
    """The start and stop of each line that is not blank, or code block, and whether it is a step or code."""
    blocks: list[tuple[int, int, bool]] = []
    start, is_in_code = 0, False
    for line in text.split("\n"):
        if is_in_code:
            blocks[-1] = (blocks[-1][0], start + len(line), True)
        elif line.strip():
            is_step = is_fence(line) or (_ITEM.match(line) is not None and not line.startswith("**"))
            blocks.append((start, start + len(line), is_step))
        is_in_code ^= is_fence(line)
        start += len(line) + 1
    return blocks

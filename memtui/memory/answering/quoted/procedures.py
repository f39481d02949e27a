"""The whole of a procedure, with its lines and its code."""

import re
from collections.abc import Sequence

from memtui.datatypes.memories import StoredMemory
from memtui.language.inquiry import Inquiry
from memtui.language.mixed import prose_sentences
from memtui.language.sentences import is_fence
from memtui.memory.answering.quoted import checks
from memtui.memory.answering.quoted.checks import Candidate
from memtui.memory.answering.quoted.passages import Excerpt
from memtui.spans import Span

_LEAST_RELEVANCE, _BEHIND_TO_RIVAL = -2.0, 2.0
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)]|\$|(?i:step) \d)\s?|\s{2,}\S")
_ASKS = re.compile(r"(?i)\?|\b(?:how|what|why)(?:'?s| (?:is|are|am|do|does|did|can|should))\b")
_HEADING = re.compile(r"#{1,6} ")
# A text up to this long that has steps is taken for one procedure.
_SHORT = 1500
# Steps with more lines of prose than this between them belong to two procedures.
_LONGEST_ASIDE = 4


def procedure_in(inquiry: Inquiry, passages: Sequence[Excerpt]) -> Candidate | None:
    """The newest of the best passages that have steps or code. None if there is no such passage."""
    found = [
        Candidate(passage, span, passage.text.body[slice(*span)])
        for passage in passages
        if passage.relevance >= _LEAST_RELEVANCE and checks.has_names(inquiry, passage)
        if (span := _steps_round(passage)) and passage.text.holds(span) and not _only_asks(passage)
    ]
    rivals = [one for one in found if one.passage.relevance >= found[0].passage.relevance - _BEHIND_TO_RIVAL]
    # Within one conversation, the later of two procedures is seldom a new version of the first.
    return max(
        rivals, key=lambda one: (one.passage.text.time // 86_400, one.passage.text.document > 0), default=None
    )


def _only_asks(passage: Excerpt) -> bool:
    """Whether the passage is from a message in which the user asks a question.

    Code that the user pasted with a question is the problem, and not the way to solve it.
    """
    text = passage.text
    if text.is_assistants or isinstance(text.source, StoredMemory):
        return False
    return any(_ASKS.search(sentence) for sentence in prose_sentences(text.body))


def _steps_round(passage: Excerpt) -> Span | None:
    body = passage.text.body
    blocks = _blocks(body)
    if not any(is_step for _, _, is_step in blocks):
        return None
    if isinstance(passage.text.source, StoredMemory) or len(body) <= _SHORT:
        return 0, len(body)
    here = next((n for n, block in enumerate(blocks) if passage.span[0] < block[1]), len(blocks) - 1)
    is_heading = [_HEADING.match(body, start) is not None for start, _, _ in blocks]

    def furthest_step(way: int) -> int:
        found = place = here
        while 0 <= (place := place + way) < len(blocks) and abs(place - found) <= _LONGEST_ASIDE + 1:
            if is_heading[place]:
                break
            found = place if blocks[place][2] else found
        return found

    # A heading, or a line that ends in a colon, opens a procedure.
    opens = is_heading[here] or (not blocks[here][2] and body[blocks[here][1] - 1] == ":")
    first, last = here if opens else furthest_step(-1), furthest_step(1)
    if first and blocks[first][2] and not blocks[first - 1][2]:
        # The line that brings the steps in.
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

"""One text out of two copies from which purges have taken different words."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

MARK = "[purged]"
_WORD = re.compile(rf"{re.escape(MARK)}|\w+|\S")
_MARKS = re.compile(rf"{re.escape(MARK)}(?:\s*{re.escape(MARK)})+")


def in_common(one: str, other: str) -> str:
    """What neither has lost. It is the same whichever is given first."""
    one, other = sorted((one, other))
    for cleared, fuller in ((one, other), (other, one)):
        if _is_within(cleared, fuller):
            return cleared
    words, other_words = (re.findall(r"\s*\S+", text) for text in (one, other))
    kept = (
        "".join(words[start:stop]) if change == "equal" else f" {MARK}"
        for change, start, stop, _, _ in SequenceMatcher(None, words, other_words).get_opcodes()
    )
    return _MARKS.sub(MARK, "".join(kept)).strip()


def carried_over(cleared: Sequence[str], fuller: Sequence[str]) -> list[str]:
    """Take out of the fuller texts what purges took out of the cleared ones, which were cut otherwise."""
    words = re.findall(_WORD, "\n".join(cleared))
    found = [(at, word) for at, text in enumerate(fuller) for word in re.finditer(_WORD, text)]
    matcher = SequenceMatcher(None, words, [word[0] for _, word in found])
    shared = (word for at, _, size in matcher.get_matching_blocks() for word in words[at : at + size])
    if sum(map(str.isalnum, shared)) * 2 <= sum(map(str.isalnum, words)):
        # They say other things.
        return list(fuller)
    lost = []
    for change, own_start, own_stop, start, stop in matcher.get_opcodes():
        if change == "replace" and MARK in words[own_start:own_stop]:
            # Texts that come after all the cleared ones are new.
            is_last = own_stop == len(words)
            lost.append([one for one in found[start:stop] if not is_last or one[0] == found[start][0]])
    texts = list(fuller)
    for run in reversed(lost):
        starts = {at: word.start() for at, word in reversed(run)}
        for at, stop in {at: word.end() for at, word in run}.items():
            texts[at] = texts[at][: starts[at]] + MARK + texts[at][stop:]
    return texts


def _is_within(cleared: str, fuller: str) -> bool:
    """Whether taking more out of the one gives the other."""
    first, *pieces = cleared.split(MARK)
    if not pieces or not fuller.startswith(first):
        return cleared == fuller
    place = len(first)
    for piece in pieces[:-1]:
        if (place := fuller.find(piece, place)) < 0:
            return False
        place += len(piece)
    return fuller[place:].endswith(pieces[-1])

"""One text out of two copies from which purges have taken different words."""

import re
from difflib import SequenceMatcher

MARK = "[purged]"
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

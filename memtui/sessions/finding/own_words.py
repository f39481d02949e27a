"""Which clauses of a message the user says in earnest, and which of those are worth keeping."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memtui.datatypes.memories import MemoryKind
from memtui.sensitive import looks_secret
from memtui.sessions.finding.classifier import Chances, likeliest_kind, worth
from memtui.sessions.finding.clauses import Clause
from memtui.sessions.finding.pronouns import POINTING_BACK

_LIKELY = 0.5
# Role-play silences the rest of a session, so it takes more to begin one.
_VERY_LIKELY = 0.7
_MAX_LENGTH = 320
_FEWEST_WORDS = 2
_REASON = re.compile(r"(?i)\b(?:because|since|but)\b")

Judged = tuple[Clause, Chances]


class Passage(NamedTuple):
    start: int
    stop: int
    kind: MemoryKind
    score: float


def in_earnest(text: str, clauses: Sequence[Judged], in_role_play: bool) -> tuple[list[Judged], bool]:
    """The clauses that are neither pasted nor make-believe, and whether a role-play goes on after them."""
    own: list[Judged] = []
    for clause, chances in clauses:
        if in_role_play or chances["roleplay"] > _VERY_LIKELY:
            in_role_play = chances["real"] < _LIKELY
            continue
        # A text to work on comes after a colon or on a new line.
        is_set_off = clause.text.endswith(":") or "\n" in text[clause.stop :]
        pretending = chances["suppose"] + chances["roleplay"]
        if pretending + (chances["handover"] if is_set_off else 0) > _LIKELY:
            break
        if chances["handback"] > _LIKELY:
            own = [one for one in own if "\n" not in text[one[0].stop : clause.start]]
        if not clause.is_lead:
            own.append((clause, chances))
    return own, in_role_play


def lasting(text: str, clauses: Sequence[Judged]) -> list[Passage]:
    """The passages worth keeping. A clause stays with the one before it if it qualifies or points to it."""
    found: list[Passage] = []
    before: Clause | None = None
    for clause, chances in clauses:
        is_statement = len(clause.text.split()) >= _FEWEST_WORDS and not clause.text.endswith(":")
        if worth(chances) < _LIKELY or not is_statement or len(clause.text) > _MAX_LENGTH:
            before = None
            continue
        leans = before and (_REASON.search(text, before.stop, clause.start) or POINTING_BACK.search(clause.text))
        if before and before.sentence == clause.sentence and leans:
            found[-1] = found[-1]._replace(stop=clause.stop, score=max(found[-1].score, worth(chances)))
        else:
            # In "Can I skip it, since I am a vegan?" the question mark is the question's.
            stop = clause.start + len(clause.text.rstrip("? "))
            is_asked = stop < clause.stop and not _REASON.search(text, max(clause.start - 9, 0), clause.start)
            if is_asked:
                before = None
                continue
            found.append(Passage(clause.start, stop, likeliest_kind(chances), worth(chances)))
        before = clause
    return [one for one in found if not looks_secret(text[one.start : one.stop])]

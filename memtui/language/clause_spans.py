"""Roughly where a clause begins and ends, by punctuation and conjunctions alone."""

import re

from memtui.spans import Span

_CLAUSE_END = re.compile(
    r"(?i)[;(]|[,:]\s|\s[-–—]\s|\b(?:but|because|since|so|although|though|and(?= (?:i|we|my|our)\b))\b"
)


def clauses_of(sentence: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(sentence)]


def clause_at(sentence: str, offset: int) -> Span:
    ends = [end.span() for end in _CLAUSE_END.finditer(sentence)]
    start = max((last for _, last in ends if last <= offset), default=0)
    return start, min((first for first, _ in ends if first > offset), default=len(sentence))

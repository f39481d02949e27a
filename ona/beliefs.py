"""Beliefs: statements with a truth value, the exact evidence behind it, and how it was reached."""

from collections.abc import Iterable
from dataclasses import dataclass

from ona.narsese import NarseseError, Sentence
from ona.terms import NEGATION, Term
from ona.truth import Truth, negation, revision
from ona.variables import canonical

INPUT = "input"
REVISION = "revision"


@dataclass(frozen=True, slots=True)
class Belief:
    statement: Term
    truth: Truth
    evidence: frozenset[int]
    rule: str = INPUT
    premises: tuple["Belief", ...] = ()
    # True when induction or abduction took part.
    is_guess: bool = False

    @property
    def is_stated(self) -> bool:
        """Whether some input says this very thing."""
        return self.rule == INPUT or (self.rule == REVISION and any(p.is_stated for p in self.premises))


def require_eternal(sentence: Sentence) -> None:
    if sentence.tense or sentence.punctuation == "!":
        raise NarseseError("events (:|:) and goals (!) are not supported; use a belief (.) or a question (?)")


def judgement(sentence: Sentence) -> tuple[Term, Truth]:
    """What a sentence asserts, in the one form that lets all evidence about it meet."""
    require_eternal(sentence)
    statement, truth = sentence.term, sentence.truth
    if statement.is_open:
        raise NarseseError("a query variable (?x) belongs in a question, not in a belief")
    while statement.operator == NEGATION:
        statement, truth = statement.parts[0], negation(truth)
    return canonical(statement), truth


def merge(candidates: Iterable[Belief]) -> list[Belief]:
    """One belief per statement. Independent evidence is pooled; where it overlaps, the surer belief wins."""
    groups: dict[Term, list[Belief]] = {}
    for belief in candidates:
        groups.setdefault(belief.statement, []).append(belief)
    return [group[0] if len(group) == 1 else _pool(group) for group in groups.values()]


def _pool(group: list[Belief]) -> Belief:
    firm = [belief for belief in group if not belief.is_guess]
    independent: list[Belief] = []
    evidence: set[int] = set()
    for belief in sorted(firm or group, key=lambda belief: -belief.truth.confidence):
        if evidence.isdisjoint(belief.evidence):
            independent.extend(belief.premises if belief.rule == REVISION else [belief])
            evidence |= belief.evidence
    if len(independent) == 1:
        return independent[0]
    truth = revision(*(belief.truth for belief in independent))
    return Belief(group[0].statement, truth, frozenset(evidence), REVISION, tuple(independent), not firm)

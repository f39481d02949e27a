"""Beliefs: statements with a truth value, the exact evidence behind it, and how it was reached."""

from math import log
from typing import Final, final

from ona.narsese import NarseseError, Sentence
from ona.parameters import (
    BEYOND_A_GUESS,
    MAX_PROOF_HEIGHT,
    MAX_SHARING_STEPS,
    MIN_CONFIDENCE,
    PROJECTION_DECAY,
)
from ona.rules import SYMMETRY, WEAK, Rule
from ona.terms import NEGATION, PREDICTION, SEQUENCE, Term, assemble
from ona.truth import Tally, Truth, eternalization, negation, projection
from ona.variables import canonical

INPUT: Final = "input"
REVISION: Final = "revision"
ETERNALIZATION: Final = "eternalization"


@final
class Belief:
    """What is believed of a statement, and why.

    `evidence` holds the ids of all the inputs it rests on. `rule` names the step from its `premises`.
    `time` is when an event happened, and None for what holds at any time. `is_guess` is true when induction,
    abduction or another weak rule took part. `times` is above 1 where a source hands over that many equal
    inputs as one, which revision counts as it would count them singly. The other attributes are private.
    """

    __slots__ = (
        "applied",
        "created",
        "delay",
        "evidence",
        "has_revision",
        "height",
        "is_guess",
        "premises",
        "rule",
        "statement",
        "time",
        "times",
        "truth",
    )

    def __init__(
        self,
        statement: Term,
        truth: Truth,
        evidence: frozenset[int],
        rule: str = INPUT,
        premises: tuple["Belief", ...] = (),
        time: int | None = None,
        delay: float = 0.0,
        created: int = 0,
        applied: Rule | None = None,
        times: int = 1,
    ) -> None:
        self.statement: Final = statement
        self.truth: Final = truth
        self.evidence: Final = evidence
        self.rule: Final = rule
        self.premises: Final = premises
        self.time: Final = time
        self.delay: Final = delay
        self.applied: Final = applied
        self.times: Final = times
        is_guess, has_revision, height = applied is not None and applied.kind == WEAK, rule == REVISION, 0
        for premise in premises:
            is_guess = is_guess or premise.is_guess
            has_revision = has_revision or premise.has_revision
            height = max(height, premise.height + 1)
            created = max(created, premise.created)
        self.is_guess: bool = is_guess
        self.has_revision: bool = has_revision
        self.height: int = height
        self.created: int = created

    @property
    def is_stated(self) -> bool:
        """Whether some input says this very thing."""
        return self.rule == INPUT or (self.rule == REVISION and any(p.is_stated for p in self.premises))

    def __repr__(self) -> str:
        tense = "" if self.time is None else " :|:"
        return f"{self.statement}.{tense} {{{self.truth.frequency:f} {self.truth.confidence:f}}}"


def require_eternal(sentence: Sentence) -> None:
    if sentence.tense or sentence.punctuation == "!":
        raise NarseseError(
            "long-term memory takes no events (:|:) or goals (!); use a belief (.) or a question (?)"
        )


def judgement(sentence: Sentence) -> tuple[Term, Truth]:
    """The statement and its truth, with outer negations folded into the truth and variables renamed."""
    statement, truth = sentence.term, sentence.truth
    while statement.operator == NEGATION:
        statement, truth = statement.parts[0], negation(truth)
    return canonical(statement), truth


def evidence_of(beliefs: tuple[Belief, ...]) -> frozenset[int]:
    if len(beliefs) == 1:
        return beliefs[0].evidence
    if len(beliefs) == 2:
        return beliefs[0].evidence | beliefs[1].evidence
    return frozenset([number for belief in beliefs for number in belief.evidence])


def truth_at(belief: Belief, time: int | None) -> Truth:
    return (
        belief.truth if belief.time is None or time is None else projection(belief.truth, time - belief.time)
    )


def freshness(belief: Belief) -> float:
    """Orders events as their confidence would after projection to the present, without underflow."""
    return log(belief.truth.confidence) - (belief.time or 0) * log(PROJECTION_DECAY)


def eternalized(event: Belief) -> Belief:
    truth = eternalization(event.truth)
    return Belief(event.statement, truth, event.evidence, ETERNALIZATION, (event,), times=event.times)


def affirmed(belief: Belief) -> Belief:
    """Turn a denial into a belief in the negation, which can serve as a condition. Others are unchanged."""
    if belief.truth.frequency >= 0.5:
        return belief
    statement = assemble(NEGATION, (belief.statement,))
    return Belief(statement, negation(belief.truth), belief.evidence, "negation", (belief,), belief.time)


def derive(rule: Rule, statement: Term, premises: tuple[Belief, ...]) -> Belief | None:
    """The rule's conclusion, unless it says nothing or would count some evidence twice.

    Premises give up the evidence that they share where they can. Failing that, a rule that `may_share` takes
    them as they are, and each input lowers the confidence once.
    """
    if len(premises) > 1:
        # A syllogism takes a symmetric premise either way round, so turning it costs nothing.
        premises = tuple([one.premises[0] if one.rule == SYMMETRY else one for one in premises])
    evidence = evidence_of(premises)
    count, delay = 0, 0.0
    time: int | None = None
    for premise in premises:
        count += len(premise.evidence)
        delay += premise.delay if statement.operator == PREDICTION else 0.0
        if premise.time is not None and (time is None or premise.time > time):
            time = premise.time
    is_shared = count > len(evidence)
    if is_shared:
        parted = _independent(premises)
        if parted is not None:
            return derive(rule, statement, parted)
        if not rule.may_share or time is not None or not _can_share(statement, premises):
            return None
    if rule.conclusion.operator == SEQUENCE and not _is_in_order(premises[0], premises[1]):
        return None
    truth = rule.truth([truth_at(premise, time) for premise in premises])
    if is_shared:
        truth = _counted_once(truth, premises)
    if truth.confidence < MIN_CONFIDENCE:
        return None
    belief = Belief(statement, truth, evidence, rule.name, premises, time, delay, 0, rule)
    return belief if belief.height <= MAX_PROOF_HEIGHT else None


def revised(parts: list[Belief]) -> Belief:
    """Pool beliefs about one statement, which must not share evidence."""
    first = parts[0]
    if len(parts) == 1 and first.times == 1:
        return first
    # Equal truths are counted first, so that rounding does not depend on how they were handed over.
    counts: dict[Truth, int] = {}
    tally, delay, weight = Tally(), 0.0, 0.0
    for part in parts:
        counts[part.truth] = counts.get(part.truth, 0) + part.times
        delay += part.delay * part.truth.confidence * part.times
        weight += part.truth.confidence * part.times
    for truth, times in counts.items():
        tally.add(truth, times)
    premises = tuple(parts)
    evidence = evidence_of(premises)
    return Belief(first.statement, tally.truth(), evidence, REVISION, premises, first.time, delay / weight)


def pool(candidates: list[Belief]) -> Belief:
    """One belief from several about a statement, either all events or none.

    Independent evidence adds up; where it overlaps, the surer belief wins. Guesses count only against a
    firm belief that is hesitant and less sure than they are. Of events, the one that is surest now wins.
    """
    if len(candidates) == 1 and candidates[0].times == 1:
        return candidates[0]
    if candidates[0].time is not None:
        time = max(candidates, key=freshness).time
        candidates = [belief for belief in candidates if belief.time == time]
    firm = [belief for belief in candidates if not belief.is_guess]
    if not firm or len(firm) == len(candidates):
        return _combined(candidates)
    known = _combined(firm)
    if known.truth.confidence >= BEYOND_A_GUESS:
        return known
    guessed = _combined([belief for belief in candidates if belief.is_guess])
    return known if known.truth.confidence >= guessed.truth.confidence else _combined(candidates)


def merge(candidates: list[Belief]) -> list[Belief]:
    """Pool the candidates into one timeless belief and one event for each statement."""
    groups: dict[tuple[str, bool], list[Belief]] = {}
    for belief in candidates:
        groups.setdefault((belief.statement.text, belief.time is None), []).append(belief)
    return [pool(group) for group in groups.values()]


def _combined(candidates: list[Belief]) -> Belief:
    parts: list[Belief] = []
    used: set[int] = set()
    for candidate in sorted(candidates, key=_precedence):
        rest = apart_from(candidate, used)
        if rest is not None and rest.time == candidate.time:
            parts.extend(rest.premises if rest.rule == REVISION else [rest])
            used.update(rest.evidence)
    return revised(parts)


def _precedence(belief: Belief) -> tuple[bool, float, int]:
    # What was said goes first, or its own echo through a cycle could take its place.
    return not belief.is_stated, -belief.truth.confidence, len(belief.evidence)


def _is_in_order(first: Belief, second: Belief) -> bool:
    return first.time is not None and second.time is not None and first.time <= second.time


def _can_share(statement: Term, premises: tuple[Belief, ...]) -> bool:
    """Whether the premises are firm, small enough to write out, and not derived from `statement` itself."""
    waiting = list(premises)
    for _ in range(MAX_SHARING_STEPS):
        if not waiting:
            return True
        belief = waiting.pop()
        if belief.is_guess or belief.statement.text == statement.text:
            return False
        waiting.extend(belief.premises)
    return False


def _counted_once(truth: Truth, premises: tuple[Belief, ...]) -> Truth:
    """Correct a product of confidences for the inputs that are a factor in more than one premise."""
    confidence = truth.confidence
    counted: set[frozenset[int]] = set()
    for premise in premises:
        for evidence, factor in _factors(premise).items():
            if evidence in counted and factor > 0:
                confidence /= factor
            counted.add(evidence)
    return Truth(truth.frequency, min(confidence, min([one.truth.confidence for one in premises])))


def _factors(belief: Belief) -> dict[frozenset[int], float]:
    """The confidence of each input or revised belief that a firm derivation starts from, by its evidence."""
    factors: dict[frozenset[int], float] = {}
    waiting = [belief]
    while waiting:
        step = waiting.pop()
        if step.applied is None:
            factors[step.evidence] = step.truth.confidence
        else:
            waiting.extend(step.premises)
    return factors


def _independent(premises: tuple[Belief, ...]) -> tuple[Belief, ...] | None:
    """The premises without the evidence they share. Those that have none to spare keep theirs."""
    parted = list(premises)
    used: set[int] = set()
    for _, place in sorted([(premises[i].has_revision, i) for i in range(len(premises))]):
        rest = apart_from(premises[place], used)
        if rest is None:
            return None
        parted[place] = rest
        used.update(rest.evidence)
    return tuple(parted)


def apart_from(belief: Belief, used: set[int]) -> Belief | None:
    """The belief as it would be without some evidence, if anything is left of it."""
    if used.isdisjoint(belief.evidence):
        return belief
    if not belief.has_revision:
        return None
    left = [rest for premise in belief.premises if (rest := apart_from(premise, used)) is not None]
    if belief.rule == REVISION:
        left = [rest for rest in left if rest.time == belief.time]
        return revised(left) if left else None
    if belief.applied is None or len(left) < len(belief.premises):
        return None
    return derive(belief.applied, belief.statement, tuple(left))

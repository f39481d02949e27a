"""Truth values and the functions that carry them from premises to conclusions."""

from typing import Final, final

MAX_CONFIDENCE: Final = 0.99
# The share of an event's confidence that is left after one step.
DECAY: Final = 0.8


@final
class Truth:
    """Frequency is the share of the evidence that is in favour; confidence grows with its amount."""

    __slots__ = ("confidence", "frequency")

    def __init__(self, frequency: float = 1.0, confidence: float = 0.9) -> None:
        self.frequency: Final = frequency
        self.confidence: Final = confidence

    @property
    def expectation(self) -> float:
        return self.confidence * (self.frequency - 0.5) + 0.5

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Truth)
            and self.frequency == other.frequency
            and self.confidence == other.confidence
        )

    def __hash__(self) -> int:
        return hash((self.frequency, self.confidence))

    def __repr__(self) -> str:
        return f"Truth({self.frequency}, {self.confidence})"


_STRUCTURAL: Final = Truth(1.0, 0.9)


@final
class Tally:
    """Revision: the running sum of independent evidence about one statement."""

    __slots__ = ("_in_favour", "_total")

    def __init__(self) -> None:
        self._in_favour = 0.0
        self._total = 0.0

    def add(self, truth: Truth, times: int = 1) -> None:
        weight = truth.confidence / (1 - truth.confidence) * times
        self._in_favour += weight * truth.frequency
        self._total += weight

    def truth(self) -> Truth:
        return _weak(self._in_favour / self._total, self._total)


def _strong(frequency: float, confidence: float) -> Truth:
    return Truth(frequency, min(confidence, MAX_CONFIDENCE))


def _weak(frequency: float, weight: float) -> Truth:
    return _strong(frequency, weight / (weight + 1))


def _or(first: Truth, second: Truth) -> float:
    return 1 - (1 - first.frequency) * (1 - second.frequency)


def _both(first: Truth, second: Truth) -> float:
    return first.confidence * second.confidence


def deduction(first: Truth, second: Truth) -> Truth:
    frequency = first.frequency * second.frequency
    return _strong(frequency, frequency * first.confidence * second.confidence)


def induction(first: Truth, second: Truth) -> Truth:
    return _weak(first.frequency, second.frequency * first.confidence * second.confidence)


def abduction(first: Truth, second: Truth) -> Truth:
    return induction(second, first)


def exemplification(first: Truth, second: Truth) -> Truth:
    return _weak(1.0, first.frequency * second.frequency * _both(first, second))


def comparison(first: Truth, second: Truth) -> Truth:
    either = _or(first, second)
    frequency = min(1.0, first.frequency * second.frequency / either) if either else 0.0
    return _weak(frequency, either * _both(first, second))


def analogy(first: Truth, second: Truth) -> Truth:
    return _strong(first.frequency * second.frequency, second.frequency * _both(first, second))


def anonymous_analogy(first: Truth, second: Truth) -> Truth:
    """From what holds of some thing to another thing that is like it in one respect."""
    return analogy(first, eternalization(second))


def resemblance(first: Truth, second: Truth) -> Truth:
    return _strong(first.frequency * second.frequency, _or(first, second) * _both(first, second))


def intersection(first: Truth, second: Truth) -> Truth:
    return _strong(first.frequency * second.frequency, _both(first, second))


def union(first: Truth, second: Truth) -> Truth:
    return _strong(_or(first, second), _both(first, second))


def difference(first: Truth, second: Truth) -> Truth:
    return intersection(first, negation(second))


def negation(truth: Truth) -> Truth:
    return Truth(1 - truth.frequency, truth.confidence)


def denial(first: Truth, second: Truth) -> Truth:
    """Deduce that something is not so."""
    return negation(deduction(first, second))


def decomposition(part: Truth, whole: Truth) -> Truth:
    """If one part holds and the conjunction does not, the other part is to blame."""
    return denial(part, negation(whole))


def elimination(part: Truth, whole: Truth) -> Truth:
    """If one alternative fails and the disjunction holds, the other alternative does."""
    return deduction(negation(part), whole)


def subtrahend(part: Truth, whole: Truth) -> Truth:
    """If A holds and A without B does not, B holds."""
    return deduction(part, negation(whole))


def minuend(part: Truth, whole: Truth) -> Truth:
    """If B fails and A without B does too, A fails."""
    return denial(negation(part), negation(whole))


def restatement(truth: Truth) -> Truth:
    """The same in another form."""
    return intersection(truth, _STRUCTURAL)


def entailment(truth: Truth) -> Truth:
    """A part of what was affirmed."""
    return deduction(truth, _STRUCTURAL)


def exclusion(truth: Truth) -> Truth:
    """What an affirmed difference leaves out."""
    return denial(truth, _STRUCTURAL)


def refutation(truth: Truth) -> Truth:
    """One of the alternatives that were all denied."""
    return denial(negation(truth), _STRUCTURAL)


def projection(truth: Truth, steps: int) -> Truth:
    return Truth(truth.frequency, truth.confidence * DECAY ** float(abs(steps))) if steps else truth


def eternalization(truth: Truth) -> Truth:
    return _weak(truth.frequency, truth.confidence)

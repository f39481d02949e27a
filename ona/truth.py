"""Truth values and the functions that carry them from premises to conclusions.

The functions are those of Pei Wang's Non-Axiomatic Logic, under the names that it and ONA give them.
"""

from typing import Final, final

from ona.parameters import MAX_CONFIDENCE, PROJECTION_DECAY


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
    """Carry what holds of "some thing" over to a named thing that is like it in one respect."""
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


def deduction_negated(first: Truth, second: Truth) -> Truth:
    """Deduction to a negated conclusion."""
    return negation(deduction(first, second))


# In a decomposition, the letters say whether the part, the whole and the conclusion are positive or negative.


def decompose_pnn(part: Truth, whole: Truth) -> Truth:
    """A holds and (A && B) does not, so B does not."""
    return deduction_negated(part, negation(whole))


def decompose_npp(part: Truth, whole: Truth) -> Truth:
    """A does not hold and (A || B) does, so B does."""
    return deduction(negation(part), whole)


def decompose_pnp(part: Truth, whole: Truth) -> Truth:
    """A holds and (A - B) does not, so B does."""
    return deduction(part, negation(whole))


def decompose_nnn(part: Truth, whole: Truth) -> Truth:
    """B does not hold and neither does (A - B), so A does not."""
    return deduction_negated(negation(part), negation(whole))


def structural_intersection(truth: Truth) -> Truth:
    """The truth of an equivalent statement. The frequency is kept, so a denial carries over."""
    return intersection(truth, _STRUCTURAL)


def structural_deduction(truth: Truth) -> Truth:
    """The truth of a statement that follows from an affirmed one, as A from (A && B)."""
    return deduction(truth, _STRUCTURAL)


def structural_deduction_negated(truth: Truth) -> Truth:
    """The truth of a statement that an affirmed one rules out, as B by (A - B)."""
    return deduction_negated(truth, _STRUCTURAL)


def structural_deduction_of_denial(truth: Truth) -> Truth:
    """The truth of a statement that a denied one rules out, as A by a denial of (A || B)."""
    return deduction_negated(negation(truth), _STRUCTURAL)


def projection(truth: Truth, steps: int) -> Truth:
    return (
        Truth(truth.frequency, truth.confidence * PROJECTION_DECAY ** float(abs(steps))) if steps else truth
    )


def eternalization(truth: Truth) -> Truth:
    return _weak(truth.frequency, truth.confidence)

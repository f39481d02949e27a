"""Truth values and the functions that carry them from premises to conclusions."""

from dataclasses import dataclass

MAX_CONFIDENCE = 0.99


@dataclass(frozen=True, slots=True)
class Truth:
    """Frequency is the share of the evidence that is in favour; confidence grows with its amount."""

    frequency: float = 1.0
    confidence: float = 0.9

    @property
    def expectation(self) -> float:
        return self.confidence * (self.frequency - 0.5) + 0.5

    @property
    def weight(self) -> float:
        return self.confidence / (1 - self.confidence)


def _confidence_of(weight: float) -> float:
    return min(weight / (weight + 1), MAX_CONFIDENCE)


def revision(*truths: Truth) -> Truth:
    """Pool independent evidence about one statement."""
    total = sum(truth.weight for truth in truths)
    in_favour = sum(truth.weight * truth.frequency for truth in truths)
    return Truth(in_favour / total, _confidence_of(total))


def deduction(first: Truth, second: Truth) -> Truth:
    frequency = first.frequency * second.frequency
    return Truth(frequency, min(frequency * first.confidence * second.confidence, MAX_CONFIDENCE))


def induction(first: Truth, second: Truth) -> Truth:
    return Truth(first.frequency, _confidence_of(second.frequency * first.confidence * second.confidence))


def abduction(first: Truth, second: Truth) -> Truth:
    return induction(second, first)


def intersection(first: Truth, second: Truth) -> Truth:
    confidence = min(first.confidence * second.confidence, MAX_CONFIDENCE)
    return Truth(first.frequency * second.frequency, confidence)


def negation(truth: Truth) -> Truth:
    return Truth(1 - truth.frequency, truth.confidence)


def denial(first: Truth, second: Truth) -> Truth:
    """Deduce that something is not so."""
    return negation(deduction(first, second))

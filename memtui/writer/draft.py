"""One text in the making. Its state follows from its finished steps alone, which lets a run resume."""

from collections.abc import Iterable

from memtui.store.runs import Kind, Method, Step
from memtui.text import count_words
from memtui.writer.plan import Plan
from memtui.writer.seams import sentence_keys, tail_of

# The finished text is within this share of the length asked for.
TOLERANCE = 0.1
# Words left over, in segments, that the ending takes on rather than leave a stub of a segment.
_ENDING_SHARE = 1.2


def longest_segment(plan: Plan) -> int:
    return min(plan.words, int(plan.segment_words * _ENDING_SHARE)) + _room_to_finish(plan)


def _room_to_finish(plan: Plan) -> int:
    return int(min(plan.words * TOLERANCE, plan.segment_words * 0.3))


class Draft:
    def __init__(self, plan: Plan, method: Method, steps: Iterable[Step] = ()) -> None:
        self.plan = plan
        self.method: Method = method
        self.steps: list[Step] = []
        self.segments: list[str] = []
        self.summaries: list[str] = []
        # What a new segment must not say again.
        self.sentences: set[str] = set()
        self.words = 0
        self.tail = ""
        self.is_finished = False
        for step in steps:
            if step.method == method:
                self.add(step)

    def add(self, step: Step) -> None:
        self.steps.append(step)
        self.sentences.update(sentence_keys(step.text))
        if step.kind == "summary":
            self.summaries.append(step.text)
        elif step.kind != "rejected":
            self.segments.append(step.text)
            self.words += count_words(step.text)
            self.tail = tail_of(f"{self.tail}\n\n{step.text}".strip(), self.plan.tail_words)
            self.is_finished = step.kind == "ending" and self.words >= self.plan.words * (1 - TOLERANCE)

    @property
    def text(self) -> str:
        return "\n\n".join(self.segments)

    @property
    def summary(self) -> str:
        return self.summaries[-1] if self.summaries else ""

    @property
    def next_kind(self) -> Kind:
        if self.method == "with-summary" and len(self.summaries) < len(self.segments):
            return "summary"
        return (
            "ending" if self.plan.words - self.words <= self.plan.segment_words * _ENDING_SHARE else "segment"
        )

    def lengths(self) -> tuple[int, int]:
        """The words to ask for in the next step, and the most to wait for."""
        plan = self.plan
        match self.next_kind:
            case "summary":
                # Models overshoot, and a summary cut short would lose the latest events.
                return plan.summary_words, 2 * plan.summary_words
            case "ending":
                left = plan.words - self.words
                return left, left + _room_to_finish(plan)
        return plan.segment_words, int(plan.segment_words * 1.1)

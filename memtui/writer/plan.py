"""What to write, and within which limits."""

from dataclasses import dataclass, field

from memtui.errors import MemtuiError
from memtui.store.runs import Method
from memtui.text import clean

MAX_WORDS = 1_000_000
MIN_WORDS = 20


@dataclass(frozen=True, slots=True)
class Plan:
    """Stored as JSON with each run, so a new field needs a default."""

    prompt: str
    words: int = 600
    segment_words: int = 200
    summary_words: int = 80
    tail_words: int = 50
    context_tokens: int = 2048
    temperature: float = 0.7
    seed: int | None = None
    pins: list[str] = field(default_factory=list)
    has_baseline: bool = False

    def __post_init__(self) -> None:
        if not clean(self.prompt).strip():
            raise MemtuiError("The prompt is empty. Say what to write.")
        lengths = {"text": (self.words, MIN_WORDS), "segment": (self.segment_words, MIN_WORDS)}
        lengths |= {"summary": (self.summary_words, 10), "tail": (self.tail_words, 0)}
        for name, (length, least) in lengths.items():
            if not least <= length <= MAX_WORDS:
                raise MemtuiError(
                    f"The {name} must have from {least} to {MAX_WORDS:,} words, not {length:,}."
                )
        if not 0 <= self.temperature <= 2:
            raise MemtuiError(f"The temperature must be from 0 to 2, not {self.temperature:g}.")

    @property
    def methods(self) -> list[Method]:
        return ["with-summary", "without-summary"] if self.has_baseline else ["with-summary"]


# For the front ends to show. Its prompt is never used.
DEFAULTS = Plan("any")

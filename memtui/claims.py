"""Claims, and the other types that every layer shares."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ona.terms import Term
from ona.truth import Truth

# How a claim bears on earlier ones:
#   adds      not at all                       states    it says how things are
#   changes   they are no longer so            corrects  they never were so
#   only      no other of its sort holds       settles   the other side of a conflict is wrong
#   begins    it is new, and ends only what cannot hold beside it
#   ends      it ends them if there are any, and is no evidence itself
Bearing = Literal["adds", "states", "changes", "corrects", "only", "settles", "begins", "ends"]
CORRECTIONS = ("corrects", "only", "settles")
# Which claims a question is put to: those that hold, events as they happened, the newest event about each
# statement, or those that held once.
View = Literal["now", "happened", "latest", "former"]


@dataclass(frozen=True, slots=True)
class Claim:
    statement: Term
    truth: Truth
    wording: dict[str, list[str]]
    force: Bearing = "adds"
    is_event: bool = False
    # Its common words, which may be merged with synonyms.
    words: frozenset[str] = frozenset()
    # Which sentence of the text it comes from.
    sentence: int = 0
    # It stands and falls with the last claim before it that is no follower.
    is_follower: bool = False
    # The year in which it came to hold, if the sentence names one.
    year: int | None = None
    # It holds from this time at the earliest, whenever it was said.
    not_before: float = float("-inf")
    # The steps that a temporal implication takes.
    delay: float = 0.0
    # A model added it from its own knowledge.
    is_imported: bool = False
    # A model gave it a verb that the sentence does not have.
    is_paraphrase: bool = False


@dataclass(frozen=True, slots=True)
class Reading:
    claims: list[Claim]
    # What went wrong, such as a line that only looked like Narsese.
    problems: list[str]
    # How many sentences gave no claim.
    unread: int
    # Stored with the memory, so that a better reader can tell what to read again.
    reader: str

    @classmethod
    def of(cls, claims: Sequence[Claim], problems: list[str], sentences: int, reader: str) -> "Reading":
        return cls(list(claims), problems, sentences - len({claim.sentence for claim in claims}), reader)

    def without_repeats(self) -> "Reading":
        """A text that repeats itself is no more evidence, so only the last of equal claims is kept."""
        last = {(claim.statement, claim.truth, claim.is_event): claim for claim in self.claims}
        kept: list[Claim] = []
        is_leader_kept = False
        for claim in self.claims:
            is_last = last[claim.statement, claim.truth, claim.is_event] is claim
            if is_last:
                kept.append(replace(claim, is_follower=claim.is_follower and is_leader_kept))
            if not claim.is_follower:
                is_leader_kept = is_last
        return replace(self, claims=kept)

    def as_shown(self) -> "Reading":
        return replace(self, claims=[one for one in self.without_repeats().claims if one.force != "ends"])

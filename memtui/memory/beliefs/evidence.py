"""From a belief's evidence back to the claims: their words, their memories and their times."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from memtui.datatypes.beliefs import Derivation
from memtui.language.glosses import gloss
from memtui.language.to_english import Wording, in_english
from memtui.store.beliefs import claims
from memtui.store.beliefs.beliefs import REPEATED
from memtui.store.beliefs.claims import StoredClaim
from memtui.store.connection import Connection
from ona.beliefs import ETERNALIZATION, INPUT, REVISION, Belief

_EVEN = 1e-9


@dataclass(frozen=True, slots=True)
class Evidence:
    claims: dict[int, StoredClaim]
    # Words for terms that none of the claims has, such as those of a question.
    extra: Wording = field(default_factory=dict)
    # Whether what came as Narsese is put into English.
    is_glossed: bool = True

    def of(self, belief: Belief) -> list[StoredClaim]:
        """Oldest first. Of a folded input, only the latest claim is at hand."""
        fewer, more = sorted((belief.evidence, self.claims.keys()), key=len)
        return sorted((self.claims[one] for one in fewer if one in more), key=lambda claim: claim.order)

    def memory_ids(self) -> set[int]:
        return {claim.memory_id for claim in self.claims.values()}

    def wording(self, belief: Belief) -> Wording:
        wording = gloss(belief.statement) if self.is_glossed else {}
        wording |= self.extra
        # The newest words win, and those of the statement itself win over all.
        for claim in sorted(self.of(belief), key=lambda claim: claim.statement == belief.statement):
            wording |= claim.wording
        return wording

    def lean(self, belief: Belief) -> float:
        """The belief's frequency. Where the evidence is even, that of the most recent."""
        if not is_even(belief) or belief.rule != REVISION:
            return belief.truth.frequency
        return max(belief.premises, key=lambda part: self.of(part)[-1].order).truth.frequency

    def sentence(self, belief: Belief, *, happened: bool = False) -> str:
        return in_english(belief.statement, self.lean(belief), self.wording(belief), happened=happened)

    def derivation(self, belief: Belief, *, happened: bool = False) -> Derivation:
        # What an eternalized belief rests on is the event as it happened.
        below = happened or belief.rule == ETERNALIZATION
        return Derivation(
            narsese=belief.statement.text,
            text=self.sentence(belief, happened=happened or belief.time is not None),
            frequency=belief.truth.frequency,
            confidence=belief.truth.confidence,
            rule=REPEATED if belief.rule == INPUT and belief.times > 1 else belief.rule,
            memory=self.of(belief)[0].memory_id if belief.rule == INPUT else None,
            premises=tuple(self.derivation(premise, happened=below) for premise in belief.premises),
        )

    def with_words(self, extra: Wording) -> "Evidence":
        return replace(self, extra=self.extra | extra)


async def evidence_for(db: Connection, beliefs: Iterable[Belief]) -> Evidence:
    return Evidence(await claims.with_ids(db, {claim for belief in beliefs for claim in belief.evidence}))


def is_even(belief: Belief) -> bool:
    return abs(belief.truth.frequency - 0.5) < _EVEN

"""Keeps the table of beliefs in step with the claims.

Every row is what the reasoner would answer if asked. Forward inference only proposes which statements to ask.
"""

from collections import deque
from collections.abc import Mapping, Sequence

from memtui.language.wording import Wording, in_english
from memtui.store import beliefs, claims
from memtui.store.beliefs import Derivation
from memtui.store.claims import Provenance, StoredInputs
from memtui.store.connection import Connection
from ona.beliefs import INPUT, Belief
from ona.reasoner import Reasoner, is_rewording
from ona.terms import Term

# What one change may add to the table. A question finds the rest when it is asked.
MAX_PROPOSALS = 200


async def settle(db: Connection, statements: Sequence[Term]) -> int:
    """Update all that the claims about these statements bear on. Returns how many beliefs changed."""
    reasoner = Reasoner(StoredInputs(db))
    # Guesses are many and mostly idle, so only those that a question has called for are kept up.
    guesses = {guess: set(guess.atoms()) for guess in await beliefs.guesses(db)}
    seen = dict.fromkeys([*statements, *await beliefs.resting_on(db, statements)])
    waiting = deque(seen)
    room = len(seen) + MAX_PROPOSALS
    changed = 0
    while waiting:
        statement = waiting.popleft()
        belief = await _evaluate(reasoner, statement, guess=statement in guesses)
        if belief is None:
            changed += await beliefs.remove(db, statement)
        elif await _put(db, belief):
            changed += 1
            proposals = [guess for guess, atoms in guesses.items() if not atoms.isdisjoint(statement.atoms())]
            if len(seen) < room and not belief.is_guess:
                proposals += [found.statement for found in await reasoner.consequences(belief)]
            fresh = [proposal for proposal in dict.fromkeys(proposals) if proposal not in seen][
                : room - len(seen)
            ]
            seen |= dict.fromkeys(fresh)
            waiting += fresh
    return changed


async def record(db: Connection, answer: Belief) -> None:
    """Put an answer in the table, with the steps that led to it."""
    reasoner = Reasoner(StoredInputs(db))
    for statement in dict.fromkeys(_conclusions(answer)):
        if belief := await _evaluate(reasoner, statement, guess=True):
            await _put(db, belief)


async def _put(db: Connection, belief: Belief) -> bool:
    return await beliefs.put(db, belief, _derivation(belief, await claims.provenance(db, belief.evidence)))


def wording_of(belief: Belief, provenance: Mapping[int, Provenance]) -> Wording:
    return {
        key: forms for claim in sorted(belief.evidence) for key, forms in provenance[claim].wording.items()
    }


def _derivation(belief: Belief, provenance: Mapping[int, Provenance]) -> Derivation:
    return Derivation(
        narsese=belief.statement.text,
        text=in_english(belief.statement, belief.truth.frequency, wording_of(belief, provenance)),
        frequency=belief.truth.frequency,
        confidence=belief.truth.confidence,
        rule=belief.rule,
        memory=provenance[min(belief.evidence)].memory_id if belief.rule == INPUT else None,
        premises=tuple(_derivation(premise, provenance) for premise in belief.premises),
    )


def _conclusions(belief: Belief) -> list[Term]:
    premises = [premise.premises[0] if is_rewording(premise) else premise for premise in belief.premises]
    steps = [statement for premise in premises for statement in _conclusions(premise)]
    return steps if belief.rule in (INPUT, "negation") else [*steps, belief.statement]


async def _evaluate(reasoner: Reasoner, statement: Term, *, guess: bool) -> Belief | None:
    answers = await reasoner.ask(statement, guess=guess)
    # A more general rule also answers, but it is another belief.
    return next((belief for belief in answers.beliefs if belief.statement == statement), None)

"""What the meaning of the words adds to the claims: "bigger" chains, and being here rules out being there.

These are rules for the reasoner's own `derive`, so their truth values and evidence are kept like any other's.
"""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable

from memtui.language import vocabulary
from memtui.language.asides import owned
from memtui.language.facts import Fact
from memtui.language.referents import UNKNOWN, Discourse, Noun
from memtui.language.to_english import Wording
from memtui.memory.answering.reasoned import scales
from memtui.memory.beliefs import rivals
from memtui.memory.beliefs.evidence import evidence_for
from memtui.store.beliefs import claims
from memtui.store.beliefs.claims import StoredClaim
from memtui.store.connection import Connection
from ona import truth
from ona.beliefs import Belief, derive
from ona.rules import CHAIN, WEAK, Rule
from ona.terms import INSTANCES, PROPERTIES, Term, atom, compound, inheritance, relation
from ona.variables import replace as substituted

EXCLUSION = Rule("exclusion", "A |- B", truth.exclusion, CHAIN)
_CONVERSE = Rule("converse", "A |- B", truth.restatement, CHAIN)
_ENTAILMENT = Rule("entailment", "A |- B", truth.entailment, CHAIN)
_TRANSITIVITY = Rule("transitivity", "A, B |- C", truth.deduction, CHAIN)
_IDENTITY = Rule("analogy", "A, B |- C", truth.analogy, CHAIN)
_SOLE_MEMBER = Rule("abduction", "A, B |- C", truth.abduction, WEAK)
_RULES = (EXCLUSION, _CONVERSE, _ENTAILMENT, _TRANSITIVITY, _IDENTITY, _SOLE_MEMBER)
_MAX_REACHED = 64
_MAX_ALIASES = 4


def is_implied(belief: Belief) -> bool:
    """Such a belief is worked out for one question, and is not listed."""
    return belief.applied in _RULES


class Implications:
    def __init__(self, db: Connection, ask: Callable[[Term], Awaitable[list[Belief]]]) -> None:
        self._db = db
        self._ask = ask

    async def firm(self, pattern: Term, fact: Fact | None) -> list[Belief]:
        """Answers to a pattern that no claim answers as it stands."""
        if (parts := rivals.split(pattern)) is None:
            return []
        found = await self._chained(*parts) or await self._by_likeness(*parts) or await self._by_sex(pattern)
        if fact and fact.predicate.is_identity and not pattern.is_open:
            turned = await self._ask(inheritance(parts[2], parts[0]))
            found = [one for belief in turned[:1] for one in _derived(_CONVERSE, pattern, belief)]
        if fact and not found:
            found = await self._by_other_names(pattern, fact) or await self._narrowed(pattern, fact)
            found = found or await self._presupposed(pattern, fact)
        return found

    async def guessed(self, pattern: Term, fact: Fact) -> list[Belief]:
        """If a dog barked and Rex is the only dog known, it may have been Rex."""
        for noun in (fact.subject, fact.predicate.target):
            for membership in (
                await self._affirmed(inheritance(noun.term, UNKNOWN)) if noun and noun.is_name else ()
            ):
                kind = membership.statement.parts[1]
                if noun and not kind.parts and len(await self._affirmed(inheritance(UNKNOWN, kind))) == 1:
                    some = compound(INSTANCES, kind)
                    for event in await self._affirmed(substituted(pattern, {noun.term.text: some})):
                        return _derived(_SOLE_MEMBER, pattern, event, membership)
        return []

    async def _affirmed(self, pattern: Term) -> list[Belief]:
        return [belief for belief in await self._ask(pattern) if belief.truth.frequency > 0.5]

    async def _chained(self, subject: Term, link: Term | None, value: Term) -> list[Belief]:
        scale = scales.scale_of(link.text) if link else None
        if link is None or scale is None or (subject.is_open and value.is_open):
            return []
        if subject.is_open:
            lesser = [step async for step in self._walk(value, scale.reversed())] if scale.is_ordering else []
            return [b for end, step in lesser for b in _derived(_CONVERSE, relation(end, link, value), step)]
        found = [
            (end, step) async for end, step in self._walk(subject, scale) if value.is_open or end == value
        ]
        if found or value.is_open or not scale.is_ordering:
            return [b for end, step in found for b in _restated(step, relation(subject, link, end))]
        against = [step async for end, step in self._walk(value, scale) if end == subject]
        return _derived(EXCLUSION, relation(subject, link, value), against[0]) if against else []

    async def _by_likeness(self, subject: Term, link: Term | None, value: Term) -> list[Belief]:
        """What is as big as a raven is no bigger, and the raven is as big as it."""
        if link is None or subject.is_open or value.is_open:
            return []
        for name in scales.likenesses_of(link.text):
            for one, other in ((subject, value), (value, subject)):
                for belief in await self._affirmed(relation(one, atom(name), other)):
                    rule = _CONVERSE if link.text.startswith("as_") else EXCLUSION
                    return _derived(rule, relation(subject, link, value), belief)
        return []

    async def _by_sex(self, pattern: Term) -> list[Belief]:
        """A waiter is male, and someone's wife is a woman. A first name settles nothing."""
        subject, asked = pattern.parts
        if pattern.is_open or (sex := vocabulary.SEXES.get(asked.text.strip("[]"))) is None:
            return []
        for side, question in ((1, inheritance(subject, UNKNOWN)), (0, inheritance(UNKNOWN, subject))):
            for belief in await self._affirmed(question):
                noun = belief.statement.parts[side].text.strip("[]{}")
                # Only a role such as "Bo's wife" is filed before the name of who has it.
                is_role = "'s_" in noun or noun.startswith(("my_", "our_"))
                known = vocabulary.SEX_OF.get(noun.rpartition("_")[2]) if side or is_role else None
                if known and (known != sex or asked.operator == PROPERTIES):
                    return _derived(_ENTAILMENT if known == sex else EXCLUSION, pattern, belief)
        return []

    async def _walk(self, start: Term, scale: scales.Scale) -> AsyncIterator[tuple[Term, Belief]]:
        """Each thing that the relation leads to from `start`, nearest first, and why."""
        waiting: deque[tuple[Term, Belief | None]] = deque([(start, None)])
        reached = {start}
        while waiting and len(reached) < _MAX_REACHED:
            here, path = waiting.popleft()
            onward = scale.first if path is None else scale.onward
            steps = [
                (b, 1) for name in onward for b in await self._affirmed(relation(here, atom(name), UNKNOWN))
            ]
            for name in scale.backward:
                steps += [(b, 0) for b in await self._affirmed(relation(UNKNOWN, atom(name), here))]
            for step, side in steps:
                end = step.statement.parts[0].parts[side]
                whole = (
                    [step]
                    if path is None
                    else _derived(_TRANSITIVITY, relation(start, atom(scale.first[0]), end), path, step)
                )
                if end not in reached and whole and not rivals.is_time(end):
                    reached.add(end)
                    waiting.append((end, whole[0]))
                    yield end, whole[0]

    async def _by_other_names(self, pattern: Term, fact: Fact) -> list[Belief]:
        """What holds of my sister holds of Ada, if Ada is my sister. What holds of cats holds of my cat."""
        subject = fact.subject
        if subject.term.is_open or not subject.spoken:
            return []
        for other, identity in await self._aliases(subject):
            if found := await self._ask(_with_subject(pattern, other)):
                return [
                    b
                    for one in found
                    for b in _derived(_IDENTITY, _with_subject(one.statement, subject.term), one, identity)
                ]
        if subject.head and not subject.member and not fact.is_event:
            found = await self._ask(_with_subject(pattern, atom(subject.head)))
            affirmed = [one for one in found if one.truth.frequency > 0.5]
            return [
                b
                for one in affirmed
                for b in _derived(_ENTAILMENT, _with_subject(one.statement, subject.term), one)
            ]
        return []

    async def _aliases(self, noun: Noun) -> list[tuple[Term, Belief]]:
        if noun.member:
            return []
        stated = [one for one in await self._affirmed(inheritance(UNKNOWN, noun.term)) if one.is_stated]
        return [(one.statement.parts[0], one) for one in stated[:_MAX_ALIASES]] if len(stated) == 1 else []

    async def _narrowed(self, pattern: Term, fact: Fact) -> list[Belief]:
        """Who has a red car has a car."""
        target = fact.predicate.target
        if pattern.is_open or target is None or target.term.operator != INSTANCES or not target.head:
            return []
        subject, link = pattern.parts[0].parts[0], pattern.parts[1]
        ending = "_" + pattern.parts[0].parts[1].atoms()[0].text
        for belief in await self._affirmed(relation(subject, link, UNKNOWN)):
            if belief.statement.parts[0].parts[1].atoms()[0].text.endswith(
                ending
            ) and not target.text.startswith("the "):
                return _derived(_ENTAILMENT, pattern, belief)
        return []

    async def excluded(self, pattern: Term, wording: Wording) -> list[Belief]:
        """A denial of the statement, from something that holds in its place."""
        aspect = rivals.aspect_of(pattern, wording)
        for other in rivals.contraries_of(pattern):
            for belief in await self._affirmed(other):
                return _derived(EXCLUSION, pattern, belief)
        last = await self._last_word_on(pattern)
        if last and last.force == "ends":
            return [Belief(pattern, last.truth, frozenset({last.id}))]
        heir = last.statement if last and not last.is_denial else None
        for other in rivals.family_of(pattern) if aspect or heir else ():
            for belief in await self._affirmed(other):
                said = (await evidence_for(self._db, [belief])).wording(belief)
                is_alike = rivals.aspect_of(belief.statement, said) == aspect
                is_rival = aspect is not None and not rivals.may_coincide(pattern, belief.statement)
                if is_alike and (is_rival or belief.statement == heir):
                    return _derived(EXCLUSION, pattern, belief)
        return []

    async def _last_word_on(self, statement: Term) -> StoredClaim | None:
        """If the statement was superseded, the claim that has come to stand in its place."""
        filed = await claims.matching(self._db, [statement], in_force_only=False)
        ended = [claim for claim in filed if claim.statement == statement and claim.superseded_by]
        claim = max(ended, key=lambda claim: claim.order, default=None)
        while claim and claim.superseded_by:
            claim = (await claims.with_ids(self._db, [claim.superseded_by])).get(claim.superseded_by)
        # Who has lost a key does not know that it is not in the drawer.
        is_lost = (
            claim
            and claim.force == "ends"
            and claim.statement != statement
            and claim.statement.parts[1].text == "in"
        )
        return None if is_lost else claim

    async def _presupposed(self, pattern: Term, fact: Fact) -> list[Belief]:
        """Who speaks of "my sister" has a sister."""
        thing = owned(fact, Discourse())
        if thing is None or pattern.is_open:
            return []
        for mention in (inheritance(UNKNOWN, thing.term), inheritance(thing.term, UNKNOWN)):
            stated = [belief for belief in await self._affirmed(mention) if belief.is_stated]
            if stated and not await self._last_word_on(pattern):
                return _derived(_ENTAILMENT, pattern, stated[0])
        return []


def _derived(rule: Rule, statement: Term, *premises: Belief) -> list[Belief]:
    belief = derive(rule, statement, premises)
    return [belief] if belief else []


def _restated(belief: Belief, statement: Term) -> list[Belief]:
    if belief.statement == statement:
        return [belief]
    is_turned = belief.statement.parts[0].parts[0] != statement.parts[0].parts[0]
    return _derived(_CONVERSE if is_turned else _ENTAILMENT, statement, belief)


def _with_subject(statement: Term, subject: Term) -> Term:
    parts = rivals.split(statement)
    if parts is None:
        return statement
    return inheritance(subject, parts[2]) if parts[1] is None else relation(subject, parts[1], parts[2])

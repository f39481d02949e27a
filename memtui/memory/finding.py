"""From a question to the beliefs that answer it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import isclose

from memtui.language import lexicon, names, rivals, vocabulary
from memtui.language.facts import WHEN, Fact, detail_statement
from memtui.language.framing import PROBABLY
from memtui.language.questions import Query, Question
from memtui.language.referents import UNKNOWN
from memtui.language.synonyms import renamed, renamed_wording
from memtui.language.wording import Wording
from memtui.memory.evidence import Evidence, evidence_for
from memtui.memory.implied import Implications
from memtui.store import claims
from memtui.store.claims import View
from memtui.store.connection import Connection
from memtui.store.inputs import StoredInputs
from ona.beliefs import Belief
from ona.reasoner import Reasoner
from ona.terms import PROPERTIES, Term, compound, inheritance
from ona.variables import substitute, unify


@dataclass(frozen=True, slots=True)
class Found:
    belief: Belief
    query: Query
    # The beliefs that meet the rest of the question.
    conditions: tuple[Belief, ...] = ()

    @property
    def value(self) -> Term:
        """What fills the gap in the question."""
        variable = next((part for part in self.query.pattern.atoms() if part.is_open), UNKNOWN)
        found = (unify(self.query.pattern, self.belief.statement, {}) or {}).get(variable.text)
        return found or self.belief.statement


class Finder:
    """Works within one transaction. `merged` has the words to put for the question's merged ones."""

    def __init__(self, db: Connection, question: Question, merged: Mapping[str, str]) -> None:
        self._db = db
        self._question = question
        self._names = merged
        self._reasoners: dict[View, Reasoner] = {}
        self.is_complete = True
        # The question's own words, for statements that no claim has words for.
        self.wording: Wording = {}

    async def firm(self) -> list[Found]:
        for is_implied in (False, True):
            for stage in self._stages():
                found = [one for query in stage for one in await self._answers(query, is_implied)]
                if chosen := await self._chosen(found):
                    return chosen
        return []

    async def guessed(self) -> list[Found]:
        asked = [query.fact for query in self._question.queries[:1] if query.fact]
        is_about_now = any(_is_ongoing(fact.statement, fact.wording) for fact in asked)
        for query in (query for stage in self._stages() for query in stage):
            fact = None if query.conditions else query.fact
            if query.view == "happened" and fact and not query.pattern.is_open:
                beliefs = await self._implications(query.view).guessed(query.pattern, fact)
            elif not is_about_now and self._may_guess(query, fact):
                beliefs = await self._ask(self._narrowed(query.pattern), "now", guess=True)
            else:
                continue
            if chosen := await self._chosen([Found(belief, query) for belief in beliefs]):
                return [await self._likeliest(chosen)]
        return []

    async def _likeliest(self, ranked: list[Found]) -> Found:
        """Between guesses of equal evidence the more recent counts, as it does in a conflict."""
        best = ranked[0].belief.truth
        level = [
            one
            for one in ranked
            if isclose(one.belief.truth.frequency, best.frequency)
            and isclose(one.belief.truth.confidence, best.confidence)
        ]
        evidence = await evidence_for(self._db, [one.belief for one in level])
        return max(level, key=lambda one: sorted((c.order for c in evidence.of(one.belief)), reverse=True))

    def _narrowed(self, pattern: Term) -> Term:
        """Nothing is guessed while there is a firm answer, and "a cat" is no answer to "what colour"."""
        if self._question.category and pattern.parts[1:] == (UNKNOWN,):
            return inheritance(pattern.parts[0], compound(PROPERTIES, UNKNOWN))
        return pattern

    def _may_guess(self, query: Query, fact: Fact | None) -> bool:
        """Two people with much in common are still two people, and are not in the same place."""
        if self._question.narsese:
            return True
        if fact is None or query.view != "now" or query.pattern != renamed(fact.statement, self._names):
            return False
        aspect = rivals.aspect_of(query.pattern, fact.wording)
        is_personal = aspect is not None and aspect.family != "colour"
        is_asking_for_one = self._question.asks not in ("", "what", "who") or self._question.category in (
            "age",
            "name",
            "job",
        )
        return not (
            is_personal or is_asking_for_one or fact.predicate.is_identity or self._question.past.is_explicit
        )

    def _stages(self) -> list[list[Query]]:
        stages = self._question.stages
        if not self._names:
            return stages
        # Narsese is never merged, so the words are also tried as they were said.
        return [
            *([replace(q, pattern=renamed(q.pattern, self._names)) for q in stage] for stage in stages),
            *stages,
        ]

    async def _ask(self, pattern: Term, view: View, *, guess: bool = False) -> list[Belief]:
        if view not in self._reasoners:
            self._reasoners[view] = Reasoner(StoredInputs(self._db, view, self._question.past.at))
        answers = await self._reasoners[view].ask(pattern, guess=guess)
        self.is_complete &= answers.is_complete
        return answers.beliefs

    def _implications(self, view: View) -> Implications:
        return Implications(self._db, lambda pattern: self._ask(pattern, view))

    async def _beliefs(self, query: Query, wording: Wording, is_implied: bool) -> list[Belief]:
        pattern, implications = query.pattern, self._implications(query.view)
        found = await self._ask(pattern, query.view)
        if is_implied and wording and query.view != "latest" and (pattern.is_open or not found):
            known = {belief.statement for belief in found}
            implied = await implications.firm(pattern, query.fact)
            found = found + [belief for belief in implied if belief.statement not in known]
            # Living in Oslo now does not rule out having lived in Rome.
            is_at_one_time = query.view == "now" or self._question.past.at is not None
            if not found and not pattern.is_open and is_at_one_time and not query.is_retensed:
                found = await implications.excluded(pattern, wording)
        if found:
            self.wording = wording | self.wording
        return found if pattern.is_open else found[:1]

    async def _answers(self, query: Query, is_implied: bool) -> list[Found]:
        fact = query.fact
        wording = fact.wording | renamed_wording(fact.wording, self._names) if fact else {}
        is_implied = is_implied or (query.pattern.is_open and "_than" in query.pattern.text)
        beliefs = await self._in_view(await self._beliefs(query, wording, is_implied), query.view)
        if fact and query.view == "happened" and _is_ongoing(fact.statement, fact.wording):
            # Who was eating may have finished.
            evidence = await evidence_for(self._db, beliefs)
            beliefs = [
                one for one in beliefs if _is_ongoing(one.statement, evidence.wording(one)) is not False
            ]
        if not query.conditions:
            return [Found(belief, query) for belief in beliefs]
        if not query.pattern.is_open:
            return await self._all_of(query, beliefs, is_implied)
        found = []
        for belief in beliefs:
            met = await self._conditions(query, belief.statement, is_implied)
            held = [one for one in met if one and one.truth.frequency > 0.5]
            if len(held) == len(met) and await self._of_one_occasion([belief, *held]):
                found.append(Found(belief, query, tuple(held)))
        return found

    async def _of_one_occasion(self, beliefs: list[Belief]) -> bool:
        """Tennis with Tom on Mondays and with Sue on Fridays is not tennis with Tom on Fridays."""
        evidence = await evidence_for(self._db, beliefs)
        said = [[claim for claim in evidence.of(belief) if claim.leader] for belief in beliefs]
        leaders = [{claim.leader for claim in details} for details in said if details]
        return not leaders or bool(set.intersection(*leaders))

    async def _all_of(self, query: Query, beliefs: list[Belief], is_implied: bool) -> list[Found]:
        """Yes if every part holds, and no if any part does not."""
        parts = [beliefs[0] if beliefs else None, *await self._conditions(query, query.pattern, is_implied)]
        known = [one for one in parts if one]
        if denied := [one for one in known if one.truth.frequency < 0.5]:
            return [Found(denied[0], query)]
        holds = len(known) == len(parts) and await self._of_one_occasion(known)
        return [Found(known[-1], query, tuple(known[:-1]))] if holds else []

    async def _conditions(self, query: Query, statement: Term, is_implied: bool) -> list[Belief | None]:
        bindings = unify(query.pattern, statement, {}) or {}
        met = []
        for fact, detail in query.conditions:
            pattern, view, wording = substitute(fact.statement, bindings), query.view, fact.wording
            if detail:
                pattern = detail_statement(pattern, detail.link, detail.value.term)
                view, wording = "former" if view == "former" else "now", fact.detail_wording(detail)
            found = await self._beliefs(Query(renamed(pattern, self._names), view), wording, is_implied)
            met.append(found[0] if found else None)
        return met

    async def _in_view(self, beliefs: list[Belief], view: View) -> list[Belief]:
        if not beliefs or self._question.narsese:
            return beliefs
        evidence = await evidence_for(self._db, beliefs)
        if view == "now":
            # Of the states that Narsese events report, only the latest is how things are.
            return [one for one in beliefs if not all(c.is_event and not c.wording for c in evidence.of(one))]
        newest_first = sorted(beliefs, key=lambda belief: evidence.of(belief)[-1].order, reverse=True)
        if view == "latest":
            return newest_first[:1]
        if view == "happened":
            return [belief for belief in newest_first if any(claim.is_event for claim in evidence.of(belief))]
        if self._question.past.at is not None:
            return newest_first
        return [belief for belief in newest_first if await self._has_ended(belief, evidence)]

    async def _has_ended(self, belief: Belief, evidence: Evidence) -> bool:
        """ "Before Oslo" asks for what Oslo replaced. A mere mistake must be asked for outright."""
        past = self._question.past
        enders = await claims.with_ids(
            self._db, [c.superseded_by for c in evidence.of(belief) if c.superseded_by]
        )
        until = {word.lower() for word in past.until.split()}
        return belief.truth.frequency > 0.5 and any(
            (past.is_explicit or not claim.is_correction)
            and (not until or not until.isdisjoint(claim.statement.atoms()[1].text.split("_")))
            for claim in enders.values()
        )

    async def _chosen(self, found: Sequence[Found]) -> list[Found]:
        question = self._question
        evidence = await evidence_for(self._db, [one.belief for one in found]) if found else Evidence({})
        closed = [one for one in found if not one.query.pattern.is_open]
        if question.asks in ("either", "which"):
            return [one for one in closed if evidence.lean(one.belief) > 0.5]
        listed = [one for one in found if one.query.pattern.is_open]
        if question.narsese:
            # What else is asked for in Narsese is for the asker to say.
            return closed[:1] or [one for one in listed if evidence.lean(one.belief) > 0.5]
        is_wanted_denied = question.is_negative and question.asks != "why"
        on_its_side = [one for one in listed if (evidence.lean(one.belief) < 0.5) == is_wanted_denied]
        fitting = await self._of_category(on_its_side, evidence)
        if question.asks in ("where", "when"):
            fitting = [one for one in fitting if _sort_of(one, evidence) == question.asks]
            # A hunch is not listed beside what is known.
            fitting = [one for one in fitting if one.belief.truth.confidence > PROBABLY] or fitting
        if question.asks == "why" and question.is_negative:
            fitting = [one for one in listed if evidence.lean(one.belief) < 0.5]
        if not question.category and question.asks != "who":
            fitting = _without_instances(fitting)
        distinct = {one.belief.statement: one for one in fitting[::-1]}
        return list(distinct.values())[::-1] or closed[:1]

    async def _of_category(self, found: list[Found], evidence: Evidence) -> list[Found]:
        category = self._question.category
        if not category:
            # Who is asked about is no colour or size.
            named = [one for one in found if one.value.operator != PROPERTIES]
            return named if self._question.asks == "who" else found
        sure = [
            one
            for one in found
            if _is_attribute(one, category)
            or await self._is_of_category(one.value, category, evidence.wording(one.belief))
        ]
        # Among guesses the strongest counts, and not the one with the most familiar word.
        if any(not one.belief.is_guess for one in sure) or category in ("age", "measure", "name"):
            return sure
        return [
            one
            for one in found
            if one in sure or _may_be_of_category(one, category, evidence.wording(one.belief))
        ]

    async def _is_of_category(self, value: Term, category: str, wording: Wording) -> bool:
        name = value.atoms()[0].text
        aspect = (
            rivals.aspect_of(inheritance(UNKNOWN, value), wording) if value.operator == PROPERTIES else None
        )
        by_form = {
            "age": aspect == rivals.Aspect("measure"),
            "measure": aspect is not None and aspect.family == "measure",
            "name": rivals.is_name(value, wording),
            "quality": value.operator == PROPERTIES,
            "colour": name in vocabulary.COLOURS,
            "job": name.rpartition("_")[2] in vocabulary.JOBS,
            "country": name in names.COUNTRIES,
        }
        if by_form.get(category.replace("color", "colour")) or name.rpartition("_")[2] == category:
            return True
        kinds = await self._ask(inheritance(value.atoms()[0], UNKNOWN), "now")
        return any(kind.statement.parts[1].text == category and kind.truth.frequency > 0.5 for kind in kinds)


def _without_instances(found: list[Found]) -> list[Found]:
    """Who fears wolves fears each wolf, which need not be listed as well."""
    kinds = {one.value for one in found}

    def follows_from_a_kind(belief: Belief, value: Term) -> bool:
        is_membership = belief.statement.parts[:1] == (value,) and belief.statement.parts[-1] in kinds
        return is_membership or any(follows_from_a_kind(premise, value) for premise in belief.premises)

    def is_instance(one: Found) -> bool:
        is_object = one.query.pattern.parts[0].parts[1:] == (UNKNOWN,)
        return is_object and not one.belief.is_stated and follows_from_a_kind(one.belief, one.value)

    return [one for one in found if not is_instance(one)] or found


def _is_ongoing(statement: Term, wording: Wording) -> bool | None:
    """None for an event that has no tense, as in Narsese."""
    forms = wording.get(f"did {statement.parts[-1]}") if statement.parts else None
    return forms[0].startswith("is ") if forms else None


def _sort_of(found: Found, evidence: Evidence) -> str:
    """The same prepositions lead to places, to times, and to states such as "in love"."""
    statement, wording = found.belief.statement, evidence.wording(found.belief)
    if statement.parts[-1].text == WHEN or rivals.is_time(found.value):
        return "when"
    text = wording.get(f"noun {found.value}", [""])[0]
    is_state = statement.parts[-1].text in lexicon.PLACE_PREPOSITIONS and text in vocabulary.NOT_PLACES
    return "" if is_state else "where"


def _is_attribute(found: Found, category: str) -> bool:
    """Whatever my car's colour is, it is a colour."""
    return found.belief.statement.atoms()[0].text.endswith(f"_{category}")


def _may_be_of_category(found: Found, category: str, wording: Wording) -> bool:
    """For a value that is not known to be of the kind that was asked for."""
    parts = rivals.split(found.belief.statement)
    if parts is None or found.value == parts[0]:
        return parts is not None and rivals.is_name(found.value, wording)
    if parts[1] is None:
        return found.value.operator == PROPERTIES and not lexicon.lemmas(found.value.parts[0].text)
    is_light = parts[1].text in vocabulary.TASTE_VERBS | {"have", "own", "use"}
    return not is_light or rivals.is_name(found.value, wording) or not found.value.parts

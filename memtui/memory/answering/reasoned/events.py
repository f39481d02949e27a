"""Questions about events: what happened, what brings a thing about, and Narsese with a tense."""

from dataclasses import replace

from memtui.datatypes.replies import Answer
from memtui.language import goals, lexicon
from memtui.language.glosses import gloss, words_in
from memtui.language.readers.questions import Query, Question
from memtui.language.readers.text import read
from memtui.language.referents import SELF, UNKNOWN, Noun
from memtui.language.to_english import Wording, capitalised, in_words, wording_for
from memtui.memory.agent.acting import Agent
from memtui.memory.agent.grounding import candidates
from memtui.memory.answering.reasoned.choosing import Found
from memtui.memory.answering.reasoned.wording import answer_from, reasoned
from memtui.memory.beliefs import rivals
from memtui.memory.beliefs.evidence import evidence_for
from memtui.store.beliefs import claims, events
from memtui.store.beliefs.claims import StoredClaim
from memtui.store.beliefs.inputs import StoredInputs
from memtui.store.connection import Connection
from ona.beliefs import Belief
from ona.reasoner import Reasoner
from ona.terms import (
    IMPLICATION,
    PREDICTION,
    PROPERTIES,
    SIMILARITY,
    Term,
    compound,
    operation_name,
    split_condition,
)

_EVENTS_SEARCHED = 200


def is_about_events(question: Question) -> bool:
    if question.narsese:
        return bool(question.narsese.tense) or question.narsese.term.operator == PREDICTION
    return question.asks in ("happened", "cause", "effect")


async def about_events(db: Connection, agent: Agent, question: Question) -> Answer | None:
    if question.asks == "happened":
        return await _latest(db, question)
    if question.narsese is None:
        return await _link(db, agent, question)
    pattern = question.narsese.term
    beliefs = (await agent.ask(db, pattern, question.narsese.tense)).beliefs
    best = [belief for belief in beliefs if not pattern.is_open or belief.truth.frequency > 0.5][:1]
    return await reasoned(db, question, [Found(best[0], Query(pattern))], {}) if best else None


async def _latest(db: Connection, question: Question) -> Answer | None:
    selves = await _selves(db)
    named = question.patient or question.agent
    name = named.term.atoms()[0].text if named and _key(named.term) not in map(_key, selves) else ""
    found = await claims.with_ids(db, await events.naming(db, name, _EVENTS_SEARCHED))
    fitting = [
        claim for claim in found.values() if not claim.is_denial and _involves(claim, question, selves)
    ]
    if not fitting:
        return None
    # Being somewhere is not something that happens to one.
    claim = max(fitting, key=lambda claim: (_is_deed(claim.statement), claim.order))
    belief = Belief(claim.statement, claim.truth, frozenset({claim.id}))
    evidence = (await evidence_for(db, [belief])).with_words(_names(claim, question, selves))
    sentence = evidence.sentence(belief, happened=True)
    return await answer_from(db, sentence, f"{sentence}.", [belief], evidence, happened=True)


async def _selves(db: Connection) -> list[Term]:
    """{SELF}, and then what it was told that it is called."""
    same = await Reasoner(StoredInputs(db)).ask(compound(SIMILARITY, SELF, UNKNOWN), guess=False)
    return [SELF, *(belief.statement.parts[1] for belief in same.beliefs if belief.truth.frequency > 0.5)]


def _key(term: Term) -> str:
    return term.atoms()[0].text


def _involves(claim: StoredClaim, question: Question, selves: list[Term]) -> bool:
    parts = rivals.split(claim.statement)
    if parts is None:
        return question.agent is None and question.patient is None

    def is_meant(term: Term, noun: Noun) -> bool:
        keys = {_key(term), _key(noun.term)}
        return len(keys) == 1 or keys <= set(map(_key, selves))

    if question.agent and not is_meant(parts[0], question.agent):
        return False
    others = parts[2:] if question.agent else (parts[0], parts[2])
    return question.patient is None or any(is_meant(term, question.patient) for term in others)


def _is_deed(statement: Term) -> bool:
    if not statement.parts or operation_name(statement):
        return True
    predicate = statement.parts[-1]
    words = words_in(predicate.atoms()[0])
    is_quality = predicate.operator == PROPERTIES and not lexicon.verb_lemmas(words[0] if words else "", "VB")
    return not is_quality and not lexicon.PREPOSITIONS.issuperset(words)


def _names(claim: StoredClaim, question: Question, selves: list[Term]) -> Wording:
    """Narsese has no articles, so the question's own words are used for what it names."""
    wording = wording_for("noun", SELF, [_key(selves[1]), "singular"]) if len(selves) > 1 else {}
    for noun in filter(None, (question.agent, question.patient)):
        if noun.spoken and not claim.wording:
            wording |= wording_for(
                "noun", noun.term.atoms()[0], [noun.text, "plural" if noun.is_plural else "singular"]
            )
    return wording


async def _link(db: Connection, agent: Agent, question: Question) -> Answer | None:
    wish = goals.wish_in(question.event)
    closest = goals.closest(wish, await candidates(db, wish.words, english_too=True), {})
    for event in dict.fromkeys(
        [*filter(None, [closest]), *(claim.statement for claim in read(question.event).claims)]
    ):
        for copula in (PREDICTION, IMPLICATION):
            sides = (UNKNOWN, event) if question.asks == "cause" else (event, UNKNOWN)
            pattern = compound(copula, *sides)
            # A rule is looked up, so that it is not invented from two things that happen to be true.
            answers = (
                agent.ask(db, pattern)
                if copula == PREDICTION
                else Reasoner(StoredInputs(db)).ask(pattern, guess=False)
            )
            if likely := [belief for belief in (await answers).beliefs if belief.truth.frequency > 0.5]:
                # What merely comes before a thing is less of a cause than what is done about it.
                done = [one for one in likely if split_condition(one.statement.parts[0])[1]]
                return await _worded(db, (done or likely)[0], question.asks == "effect")
    return None


async def _worded(db: Connection, link: Belief, asks_for_effect: bool) -> Answer:
    evidence = await evidence_for(db, [link])
    wording = gloss(link.statement) | evidence.wording(link)
    short = in_words(link.statement.parts[asks_for_effect], 1, wording)
    answer = await answer_from(db, short, "", [link], evidence, happened=False)
    return replace(answer, text=f"{capitalised(in_words(link.statement, 1, wording))}.")

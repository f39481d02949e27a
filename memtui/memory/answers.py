"""Answers: from the reasoner where it has one, else quoted from a memory, else "I don't know"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from memtui.language import lexicon
from memtui.language.questions import Question, is_question
from memtui.language.reader import read
from memtui.language.sentences import looks_like_narsese, prose_sentences
from memtui.language.wording import in_english, term_in_english
from memtui.memory.upkeep import wording_of
from memtui.store import claims, documents, memories
from memtui.store.claims import StoredInputs
from memtui.store.connection import Connection
from memtui.store.memories import Memory
from ona.beliefs import Belief
from ona.reasoner import Reasoner
from ona.terms import Term
from ona.variables import unify

_MAX_LISTED = 8
_QUOTE_CANDIDATES = 20


@dataclass(frozen=True, slots=True)
class Answer:
    short: str | None
    text: str
    basis: Literal["reasoned", "quoted", "unknown"]
    frequency: float | None = None
    confidence: float | None = None
    support: list[Memory] = field(default_factory=list)
    beliefs: list[Belief] = field(default_factory=list)
    # False when the reasoner ran out of budget.
    is_complete: bool = True

    @property
    def is_guess(self) -> bool:
        return any(belief.is_guess for belief in self.beliefs)


async def answer(db: Connection, text: str, question: Question) -> Answer:
    reasoner = Reasoner(StoredInputs(db))
    is_complete = True
    # A quotation is what somebody said, so it goes before a guess.
    for guess in (False, True) if question.may_guess else (False,):
        for pattern in question.patterns:
            answers = await reasoner.ask(pattern, guess=guess)
            is_complete &= answers.is_complete
            if chosen := _choose(question, pattern, answers.beliefs):
                return await _reasoned(db, pattern, chosen, is_complete)
        if not guess and (quoted := await _quoted(db, text, question.patterns)):
            return quoted
    return Answer(None, "I don't know.", "unknown", is_complete=is_complete)


def _choose(question: Question, pattern: Term, ranked: list[Belief]) -> list[Belief]:
    if not pattern.is_open:
        return ranked[:1]
    if question.is_negative:
        on_its_side = [belief for belief in reversed(ranked) if belief.truth.frequency < 0.5]
    else:
        on_its_side = [belief for belief in ranked if belief.truth.frequency > 0.5]
    fitting = [belief for belief in on_its_side if question.accepts(_asked_for(pattern, belief))]
    return [belief for belief in fitting if not belief.is_guess] or fitting[:1]


def _asked_for(pattern: Term, belief: Belief) -> Term:
    variable = next(part for part in pattern.atoms() if part.is_open)
    found = (unify(pattern, belief.statement, {}) or {}).get(variable.text)
    return found or belief.statement


async def _reasoned(db: Connection, pattern: Term, chosen: list[Belief], is_complete: bool) -> Answer:
    others, chosen = len(chosen[_MAX_LISTED:]), chosen[:_MAX_LISTED]
    provenance = await claims.provenance(db, {claim for belief in chosen for claim in belief.evidence})
    support = await memories.with_ids(db, {source.memory_id for source in provenance.values()})
    sentences = [in_english(b.statement, b.truth.frequency, wording_of(b, provenance)) + "." for b in chosen]
    # A list is as sure as its least sure item.
    weakest = min(chosen, key=lambda belief: belief.truth.confidence)
    short: str | None
    if pattern.is_open:
        is_predicate = bool(pattern.parts) and pattern.parts[-1].is_open
        items = [
            term_in_english(_asked_for(pattern, b), wording_of(b, provenance), as_predicate=is_predicate)
            for b in chosen
        ]
        if others:
            items.append(f"{others:,} more")
            sentences.append(f"And {others:,} more.")
        short, text = _listed(items), " ".join(["Possibly:"] * _is_unsure(weakest) + sentences)
    else:
        short, text = _verdict(weakest, sentences[0])
    truth = weakest.truth
    return Answer(short, text, "reasoned", truth.frequency, truth.confidence, support, chosen, is_complete)


def _verdict(belief: Belief, sentence: str) -> tuple[str | None, str]:
    frequency = belief.truth.frequency
    if abs(frequency - 0.5) < 1e-9:
        return None, f"The evidence is split evenly on this: {sentence}"
    if _is_unsure(belief):
        leads = ("Possibly:", "Possibly not:")
    elif 0.2 < frequency < 0.8:
        leads = ("Probably:", "Probably not:")
    else:
        leads = ("Yes.", "No.")
    return "yes" if frequency > 0.5 else "no", f"{leads[frequency < 0.5]} {sentence}"


def _is_unsure(belief: Belief) -> bool:
    return belief.is_guess or belief.truth.confidence < 0.5


def _listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


async def _quoted(db: Connection, question: str, patterns: list[Term]) -> Answer | None:
    wanted = lexicon.content_lemmas(question)
    if not wanted or looks_like_narsese(question):
        return None
    query = f"{lexicon.without_function_words(question)} {' '.join(wanted)}"
    found = await documents.matching(db, query, _QUOTE_CANDIDATES, memories_only=True)
    is_about_user = lexicon.has_first_person(question)
    for memory in reversed(await memories.with_ids(db, found)):
        for sentence in prose_sentences(memory.text):
            is_by_user = memory.speaker in (None, "user") and lexicon.has_first_person(sentence)
            if (is_by_user or not is_about_user) and _speaks_to(sentence, wanted, patterns):
                return Answer(sentence, f"Memory says: “{sentence}”", "quoted", support=[memory])
    return None


def _speaks_to(sentence: str, wanted: list[str], patterns: list[Term]) -> bool:
    """Whether the sentence has all the question's words, and is not known to miss its point."""
    if not set(wanted) <= set(lexicon.content_lemmas(sentence)) or is_question(sentence):
        return False
    said = [claim.statement for claim in read(sentence).claims]
    if not said or not patterns:
        return True
    # The reasoner has turned down what matches, and "Dogs like Tom" does not tell what Tom likes.
    is_turned_down = any(
        unify(pattern, statement, {}) is not None for pattern in patterns for statement in said
    )
    return not is_turned_down and _topic(said[0]) in map(_topic, patterns)


def _topic(statement: Term) -> Term:
    return statement.atoms()[0]

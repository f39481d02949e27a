"""Text to claims, by rule. The reader abstains unless a sentence has exactly one reading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtui.language import lexicon
from memtui.language.clauses import Clause, readings
from memtui.language.questions import is_question
from memtui.language.sentences import looks_like_narsese, prose_sentences
from memtui.language.wording import Wording, in_english
from ona.beliefs import judgement, require_eternal
from ona.narsese import NarseseError, parse_sentence
from ona.terms import IMPLICATION, NEGATION, Term, atom, compound, inheritance
from ona.truth import Truth

# Stored with each memory. Change it when the same text would be read differently.
READER = "rules-1"

_MARKDOWN = re.compile(r"^(?:[-*+•]|\d+[.)])\s+|\*\*|`")
_MAX_SENTENCE_LENGTH = 400


@dataclass(frozen=True, slots=True)
class Claim:
    statement: Term
    truth: Truth
    wording: Wording

    @property
    def text(self) -> str:
        return in_english(self.statement, self.truth.frequency, self.wording)


@dataclass(frozen=True, slots=True)
class Reading:
    claims: list[Claim]
    # Why a line that looked like Narsese gave no claim.
    problems: list[str]
    # How many sentences gave no claim.
    unread: int


def read(text: str, *, by_user: bool = True) -> Reading:
    """Unless the text is `by_user`, its "I" is someone else, and those sentences give no claim."""
    claims: dict[tuple[Term, Truth], Claim] = {}
    problems, unread = [], 0
    for sentence in prose_sentences(text):
        try:
            found = list(_narsese(sentence) if looks_like_narsese(sentence) else _english(sentence, by_user))
        except NarseseError as error:
            found = []
            problems.append(f"Not read as Narsese: {error}.")
        claims |= {(claim.statement, claim.truth): claim for claim in found}
        unread += not found
    return Reading(list(claims.values()), problems, unread)


def _narsese(line: str) -> Iterator[Claim]:
    sentence = parse_sentence(line)
    if sentence.punctuation != "?":
        require_eternal(sentence)
        yield Claim(*judgement(sentence), wording={})


def _english(sentence: str, by_user: bool) -> Iterator[Claim]:
    if len(sentence) > _MAX_SENTENCE_LENGTH or is_question(sentence):
        return
    tokens = lexicon.tokens_of(_MARKDOWN.sub("", sentence).rstrip(".!"))
    if "?" in tokens or (not by_user and lexicon.has_first_person(sentence)):
        return
    found = readings(tokens)
    if len(found) == 1:
        yield from _claims_of(found[0])


def _claims_of(clause: Clause) -> Iterator[Claim]:
    anything, kind = atom("$1"), clause.subject.term
    # Not being a black cat says nothing about being a cat, which would be the second predicate.
    for predicate in clause.predicates[:1] if clause.is_negative else clause.predicates:
        wording = clause.wording(predicate)
        yield Claim(clause.statement(predicate), Truth(0.0 if clause.is_negative else 1.0), wording)
        if clause.is_negative and clause.subject.member:
            # Nothing can be deduced from frequency 0, so a denial reaches a kind's members through a rule.
            denied = compound(NEGATION, clause.statement(predicate, anything))
            yield Claim(compound(IMPLICATION, inheritance(anything, kind), denied), Truth(), wording)

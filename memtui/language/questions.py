"""Questions as patterns for the reasoner.

A question is turned back into the statement that would answer it. Where that can be done in several ways,
all are returned, likeliest first, and memory settles which was meant.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memtui.language import lexicon
from memtui.language.clauses import MAX_TOKENS, readings
from memtui.language.nouns import GAP
from memtui.language.sentences import looks_like_narsese
from ona.beliefs import require_eternal
from ona.narsese import parse_sentence
from ona.terms import Term

_OPENS_QUESTION = re.compile(
    r"(?i)(?:(?:who|what|where|when|why|how)(?:['’]s|\s+(?:is|are|am|was|were|do|does|did|can))"
    r"|who\s+\w+s|(?:is|are|am|was|were|does|did)(?:n['’]t)?|(?:do|can)(?!\s+not\b))\s"
)
_TIME = re.compile(
    r"(?i)^\d+(?:[∶.-]\d+)*$|\d_?[ap]m\b|(?:\b|_)(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february"
    r"|march|april|may|june|july|august|september|october|november|december|noon|midnight|morning|afternoon"
    r"|evening|night|weekend|spring|summer|autumn|winter)(?:\b|_)"
)
_PLACE_OR_TIME = ("in", "at", "on")


@dataclass(frozen=True, slots=True)
class Question:
    patterns: list[Term]
    question_word: str = ""
    # "Who does not like tea?" asks for denials.
    is_negative: bool = False
    # Two people with much in common are still two people.
    may_guess: bool = True

    def accepts(self, answer: Term) -> bool:
        """The same prepositions lead to places and to times, and only one of the two was asked for."""
        if self.question_word not in ("where", "when"):
            return True
        return bool(_TIME.search(answer.text)) == (self.question_word == "when")


def is_question(sentence: str) -> bool:
    sentence = sentence.strip()
    if looks_like_narsese(sentence):
        return re.search(r"\?\s*(?::[|\\/]:)?$", sentence) is not None
    ending = sentence.rstrip("\"'”’)*_ ")[-2:]
    if "?" in ending or "？" in ending:
        return True
    return not ending.endswith((".", "!")) and _OPENS_QUESTION.match(sentence) is not None


def read_question(text: str) -> Question:
    """A question that cannot be read has no patterns. Bad Narsese raises NarseseError."""
    if looks_like_narsese(text):
        sentence = parse_sentence(text)
        require_eternal(sentence)
        return Question([sentence.term])
    words = lexicon.tokens_of(text.rstrip("?!. "))
    tokens = [word for word in words if word not in lexicon.NEGATIONS]
    if not 0 < len(tokens) <= MAX_TOKENS or GAP in tokens or "and" in tokens:
        return Question([])
    first = tokens[0].lower()
    clauses = [
        clause
        for statement in _as_statements(first, tokens[1:]) or [tokens]
        for spelling in _spellings(statement)
        for clause in readings(spelling)
    ]
    return Question(
        list(dict.fromkeys(clause.statement(clause.predicates[0]) for clause in clauses)),
        question_word=first if first in lexicon.QUESTION_WORDS else "",
        is_negative=len(tokens) < len(words),
        may_guess=not (clauses and clauses[0].predicates[0].is_identity),
    )


def _as_statements(first: str, rest: list[str]) -> list[list[str]]:
    if first in lexicon.AUXILIARIES:
        statements = list(_uninverted(first, rest))
        # "Is Ada my sister?" is also answered by "My sister is Ada."
        if first == "is" and "my" in rest[1:]:
            cut = rest.index("my", 1)
            statements.append([*rest[cut:], "is", *rest[:cut]])
        return statements
    if first in ("who", "whom"):
        return [[GAP, *rest], *_asking_for_object(rest, [GAP])]
    if first == "what":
        # "What is a cat?" asks what cats are, sooner than which things are cats.
        return [*_asking_for_object(rest, [GAP]), [GAP, *rest]]
    if first in ("where", "when"):
        endings = [[GAP]] if rest[-1:] in (["from"], ["to"]) else [[link, GAP] for link in _PLACE_OR_TIME]
        return [statement for ending in endings for statement in _asking_for_object(rest, ending)]
    return []


def _asking_for_object(rest: list[str], ending: list[str]) -> list[list[str]]:
    is_inverted = rest and rest[0] in lexicon.AUXILIARIES
    return list(_uninverted(rest[0], [*rest[1:], *ending])) if is_inverted else []


def _uninverted(auxiliary: str, rest: Sequence[str]) -> Iterator[list[str]]:
    for cut in range(1, len(rest)):
        yield [*rest[:cut], auxiliary, *rest[cut:]]


def _spellings(tokens: list[str]) -> list[list[str]]:
    """A capital tells a name from a plural, and people do not type capitals reliably."""
    return [
        [*tokens[:-1], last] for last in dict.fromkeys([tokens[-1], tokens[-1].title(), tokens[-1].lower()])
    ]

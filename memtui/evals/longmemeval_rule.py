"""The string rule for LongMemEval. It is memtui's own: the set's makers judge with a model."""

import re

from memtui.evals.cases import NO_ANSWER
from memtui.language import lexicon
from memtui.language.lexicon import words
from memtui.language.numerals import in_digits

_SHARE_NEEDED = 0.6
_SPARE_WORDS = 4
_NOT_COUNTED = words(
    """a an the to of in on at for with by from and or that it is are was were be been have has had do does
    did i me my you your we our about around approximately"""
)
_VERDICT = re.compile(r"\W*(yes|no)\s*(?:$|[,.;:!(–—])", re.IGNORECASE)
_BRACKETS = re.compile(r"\([^()]*\)")
_SECOND_ANSWER = re.compile(r"(.+?)\. (.+) (?:is|are) also acceptable\.?")
_TERM = re.compile(r"[0-9]+(?:[.:][0-9]+)*|[^\W\d_]+")
_CLITIC = re.compile(r"['’](?:s|ve|d|ll|m|re)\b")


def is_right(question: str, expected: str, answer: str | None) -> bool:
    """Judge an answer. Brackets in the expected one are optional, and it may name a second that will do."""
    if expected == NO_ANSWER:
        return not answer
    if not answer:
        return False
    if verdict := _verdict_in(expected):
        return _verdict_in(answer) == verdict
    both = _SECOND_ANSWER.fullmatch(expected)
    return any(
        _matches(question, form, answer)
        for accepted in (both.groups() if both else [expected])
        for form in (accepted, _BRACKETS.sub(" ", accepted))
    )


def _verdict_in(text: str) -> str:
    match = _VERDICT.match(text)
    return match[1].lower() if match else ""


def _matches(question: str, expected: str, answer: str) -> bool:
    """Require every expected number and most expected words, in twice as many words and a few to spare."""
    wanted, given = _terms(expected), _terms(answer)
    if not wanted or len(given) > 2 * len(wanted) + _SPARE_WORDS:
        return False
    numbers = {term for term in wanted if term[0].isdigit()}
    needed = set(wanted) - numbers
    # Repeating the question earns nothing, unless it offers a choice or holds the whole answer.
    unasked = needed.difference(_terms(question))
    if (unasked or numbers) and not re.search(r"\bor\b", question):
        needed = unasked
    return numbers.issubset(given) and len(needed.intersection(given)) >= _SHARE_NEEDED * len(needed)


def _terms(text: str) -> list[str]:
    """List the numbers and content words, each in one form. A text that has none gives all its words."""
    found = _TERM.findall(_CLITIC.sub("", in_digits(text)))
    return [_lemma(word) for word in found if word not in _NOT_COUNTED] or found


def _lemma(word: str) -> str:
    return lexicon.lemmas(word).get("VERB", (lexicon.singular(word),))[0]

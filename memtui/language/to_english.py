"""Beliefs in English.

Each claim keeps the words that its terms were read from, and a belief is worded from the claims it rests on.
A wording is stored as JSON, so its keys and the order of its forms are part of the store's format.
"""

from typing import Literal

from ona.terms import (
    CONJUNCTION,
    IMPLICATION,
    INHERITANCE,
    NEGATION,
    PREDICTION,
    PRODUCT,
    SEQUENCE,
    SIMILARITY,
    Term,
    compound,
)

# Singular, plural, negative singular, negative plural.
Forms = list[str]
Wording = dict[str, list[str]]
# A noun has its text, its number and its `Sort`, an occasion its clause and that clause denied, and an event
# its tense. The others have `Forms`: a predicate's and a verb's in general, and under "did" as it happened.
Role = Literal["noun", "occasion", "tense", "predicate", "verb", "did"]
# As in: Ada, cats, the cat, a cat, my cat, tea, I, Friday, 5 kg, and words that are kept whole.
Sort = Literal[
    "name", "kind", "definite", "indefinite", "owned", "stuff", "speaker", "time", "amount", "words"
]

_JOINED = {CONJUNCTION: "{} and {}", SEQUENCE: "{} and then {}", IMPLICATION: "if {}, {}"}
_JOINED[PREDICTION] = "when {}, {}"
_AS_OBJECT = {"we": "us", "I": "me"}
_TO_BE = {"you": {"is": "are", "was": "were"}, "I": {"is": "am", "was": "was"}}


def wording_for(role: Role, term: Term, forms: list[str]) -> Wording:
    return {f"{role} {term}": forms}


def sort_of(term: Term, wording: Wording) -> str:
    text, *rest = wording.get(f"noun {term}", ["", "", ""])
    if len(rest) > 1:
        return rest[1]
    # Store format 4 and export version 1 have only the text.
    first = text.partition(" ")[0]
    if "'s " in text or first in ("your", "our", "my"):
        return "owned"
    if term.parts:
        return "definite" if first == "the" else "indefinite"
    if wording.get(f"predicate {term}", [""])[0].startswith(("is a ", "is an ")):
        return "kind"
    return "stuff" if text.islower() else "name"


def be_forms(one: str, many: str = "", *, is_past: bool = False) -> Forms:
    singular, plural = ("was", "were") if is_past else ("is", "are")
    many = many or one
    forms = [f"{singular} {one}", f"{plural} {many}", f"{singular} not {one}", f"{plural} not {many}"]
    return [form.strip() for form in forms]


def in_english(statement: Term, frequency: float, wording: Wording, *, happened: bool = False) -> str:
    """A frequency under 0.5 is worded as a denial. What has no wording stays Narsese."""
    text = in_words(statement, frequency, wording, happened=happened)
    return capitalised(text) if text[0].isalpha() and text != statement.text else text


def in_words(statement: Term, frequency: float, wording: Wording, *, happened: bool = False) -> str:
    """As `in_english`, for the middle of a sentence."""
    meant = statement
    if frequency < 0.5:
        meant = statement.parts[0] if statement.operator == NEGATION else compound(NEGATION, statement)
    try:
        return " ".join(_Words(wording, happened).clause(meant).split())
    except LookupError:
        return meant.text


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def term_in_english(term: Term, wording: Wording, *, as_predicate: bool = False) -> str:
    """A short answer, such as "fish", "a cat" or "small"."""
    if not as_predicate and f"noun {term}" in wording:
        return wording[f"noun {term}"][0]
    return wording.get(f"predicate {term}", [term.text])[0].removeprefix("is ")


class _Words:
    def __init__(self, wording: Wording, happened: bool) -> None:
        self._wording = wording
        self._happened = happened
        self._variables: list[Term] = []

    def clause(self, statement: Term) -> str:
        is_negative = statement.operator == NEGATION
        statement = statement.parts[0] if is_negative else statement
        if statement.operator in _JOINED:
            text = _JOINED[statement.operator].format(*map(self.clause, statement.parts))
            return f"it is not so that {text}" if is_negative else text
        if statement.operator == SIMILARITY:
            subject, other = statement.parts
            return self._said(subject, be_forms("like"), is_negative, other)
        if statement.operator != INHERITANCE or f"occasion {statement}" in self._wording:
            return self._wording[f"occasion {statement}"][is_negative]
        subject, predicate = statement.parts
        if subject.operator != PRODUCT or len(subject.parts) != 2:
            return self._said(subject, self._forms("predicate", predicate), is_negative, None)
        subject, target = subject.parts
        if occasion := self._wording.get(f"occasion {subject}"):
            return f"{occasion[is_negative]} {self._wording[f'verb {predicate}'][0]} {self._object(target)}"
        return self._said(subject, self._forms("verb", predicate), is_negative, target)

    def _forms(self, role: Role, term: Term) -> Forms:
        return (self._happened and self._wording.get(f"did {term}")) or self._wording[f"{role} {term}"]

    def _said(self, subject: Term, forms: Forms, is_negative: bool, target: Term | None) -> str:
        text, is_plural = self._noun(subject)
        verb, _, rest = forms[2 * is_negative].partition(" ")
        # "You" and "I" take a plural verb and a singular description: "you are a nurse".
        to_be = _TO_BE.get(text, {}).get(verb)
        form = f"{to_be} {rest}" if to_be else forms[2 * is_negative + is_plural]
        if target is None:
            return f"{text} {form}"
        return f"{text} {form} {self._object(target)}"

    def _object(self, term: Term) -> str:
        text = self._noun(term)[0]
        return _AS_OBJECT.get(text, text)

    def _noun(self, term: Term) -> tuple[str, bool]:
        if term.has_variable and not term.parts:
            self._variables.append(term)
            if len(set(self._variables)) > 1:
                raise LookupError(term)
            return "it" if len(self._variables) > 1 else "something", False
        if f"noun {term}" not in self._wording:
            return f"anything that {self._wording[f'predicate {term}'][0]}", False
        text, number, *_ = self._wording[f"noun {term}"]
        return text, number == "plural"

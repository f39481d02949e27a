"""Which words may share a term, and statements with one word put for another."""

import re
from collections.abc import Mapping

from memtui.language import lexicon, times, vocabulary
from memtui.language.to_english import Wording
from ona.narsese import parse_term
from ona.terms import Term

# An embedder puts these close together, though one is not the other.
_CLOSED_SETS = (
    vocabulary.COLOURS - {"gray", "grey"},
    vocabulary.words("north south east west northern southern eastern western left right"),
    vocabulary.words("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"),
    vocabulary.words("dozen thousand million billion half quarter double triple"),
    vocabulary.words("husband wife spouse son daughter brother sister uncle aunt nephew niece"),
    vocabulary.words("grandson granddaughter grandmother grandfather boyfriend girlfriend"),
)
_AFFIXES = vocabulary.words(
    """un in im il ir dis non anti mis de en ex re over under up down out inner outer pre post sub super min
    max micro macro hyper hypo inter intra a as"""
)
_ENDINGS = (("er", "ee"), ("or", "ee"), ("ful", "less"))
# Two spellings of one word are about this close. "Photograph" and "photographer" are not.
_SAME_SPELLING = 0.94
_WORD = re.compile(r"[^\W_]+")


def may_merge(one: str, other: str, similarity: float) -> bool:
    """Names never come here. Numbers, dates and opposites are refused, however similar."""
    if any(_stands_alone(word) for word in (one, other)) or _are_opposed(one, other):
        return False
    if one.startswith(other[:4]) or other.startswith(one[:4]):
        return similarity >= _SAME_SPELLING and abs(len(one) - len(other)) <= 1
    return True


def _stands_alone(word: str) -> bool:
    is_tabulated = any(word in members for members in _CLOSED_SETS)
    return is_tabulated or lexicon.is_number(word) or word.endswith("teen") or bool(times.grain([word]))


def _are_opposed(one: str, other: str) -> bool:
    if any(other in table.get(one, ()) for table in (vocabulary.CONTRARIES, vocabulary.COUNTERPARTS)):
        return True
    if {one, other} & vocabulary.MEN and {one, other} & vocabulary.WOMEN:
        return True
    stems = [{word, *(word.removeprefix(affix) for affix in _AFFIXES)} for word in (one, other)]
    if any(len(stem) > 2 for stem in stems[0] & stems[1]):
        return True
    return any(
        first.removesuffix(a) == second.removesuffix(b)
        for a, b in _ENDINGS
        for first, second in ((one, other), (other, one))
    )


def renamed(statement: Term, names: Mapping[str, str]) -> Term:
    return parse_term(_renamed(statement.text, names)) if names else statement


def renamed_wording(wording: Wording, names: Mapping[str, str]) -> Wording:
    """The terms change, and the words that were said stay."""
    keys = (key.partition(" ") for key in wording)
    return {f"{role} {_renamed(term, names)}": wording[f"{role} {term}"] for role, _, term in keys}


def _renamed(text: str, names: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: names.get(word[0], word[0]), text)

"""Which words may share a term, and statements with one word put for another."""

import re
from collections.abc import Mapping

from memtui.language import lexicon, times
from memtui.language.to_english import Wording
from memtui.language.word_classes import related
from ona.narsese import parse_term
from ona.terms import Term

_WORD = re.compile(r"[^\W_]+")


def may_merge(one: str, other: str) -> bool:
    """An embedder also puts opposites and sister words close together, so the thesaurus must agree."""
    if any(lexicon.is_number(word) or times.grain([word]) for word in (one, other)):
        return False
    return other in related(one, "synonyms") or one in related(other, "synonyms")


def renamed(statement: Term, names: Mapping[str, str]) -> Term:
    return parse_term(_renamed(statement.text, names)) if names else statement


def renamed_wording(wording: Wording, names: Mapping[str, str]) -> Wording:
    """The terms change, and the words that were said stay."""
    keys = (key.partition(" ") for key in wording)
    return {f"{role} {_renamed(term, names)}": wording[f"{role} {term}"] for role, _, term in keys}


def _renamed(text: str, names: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: names.get(word[0], word[0]), text)

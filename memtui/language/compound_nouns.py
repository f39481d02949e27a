"""Whether a text speaks of the very thing that a question names, or of a sister thing or a wider one."""

from itertools import pairwise
from typing import Literal

from memtui.language import lexicon

Fit = Literal["same", "wider", "other"]

# Words that agree in so many letters are taken for one, as "prod" and "production" are.
_STEM = 4


def fit_of(asked: str, said: str) -> Fit:
    """For "my car insurance", "the insurance" is wider and "my home insurance" is another."""
    words = _words(said)
    stems = {word[:_STEM] for word in words}
    found: Fit = "same"
    for modifier, head in pairwise(_words(asked)):
        if not (_is_noun(modifier) and _is_noun(head)) or modifier[:_STEM] in stems:
            continue
        before = [first for first, second in pairwise(["", *words]) if second == head]
        if before and all(map(_is_noun, before)):
            return "other"
        found = "wider" if before else found
    return found


def _words(text: str) -> list[str]:
    tokens = (token.lower() for token in lexicon.tokens_of(text))
    return [
        lexicon.singular(token) if token.isalpha() and lexicon.is_content_word(token) else ""
        for token in tokens
    ]


def _is_noun(word: str) -> bool:
    """Also true of a word that is in no dictionary. An adjective such as "new" names no kind."""
    classes = lexicon.lemmas(word) if word else {"": ()}
    return not classes or ("NOUN" in classes and "ADJ" not in classes)

"""Whether a text speaks of the very thing that a question names, or of a sister thing or a wider one."""

from collections.abc import Iterator
from typing import Literal

from memtui.language import lexicon

Fit = Literal["same", "wider", "other"]

# Words that agree in so many letters are taken for one, as "prod" and "production" are.
_STEM = 4
_BEFORE_A_VERB = (
    lexicon.QUESTION_WORDS | lexicon.EMPHASIS | {"i", "we", "you", "he", "she", "they", "it", "to"}
)


def fit_of(asked: str, said: str) -> Fit:
    """For "my car insurance", "the insurance" is wider and "my home insurance" is another."""
    words = list(map(_plain, lexicon.tokens_of(said)))
    stems = {word[:_STEM] for word in words}
    found: Fit = "same"
    for modifier, head in _modified_nouns(asked):
        if modifier[:_STEM] in stems or head not in words:
            continue
        others = [other for other, noun in _modified_nouns(said) if noun == head]
        # An adjective stands against another, as "red" against "blue", and may well be left out.
        if len(others) == words.count(head) and (_is_noun(modifier) or not any(map(_is_noun, others))):
            return "other"
        found = "wider" if _is_noun(modifier) else found
    return found


def _modified_nouns(text: str) -> Iterator[tuple[str, str]]:
    tokens = ["", *lexicon.tokens_of(text)]
    for earlier, modifier, head in zip(tokens, tokens[1:], tokens[2:], strict=False):
        follows_a_subject = earlier.lower() in _BEFORE_A_VERB or (earlier.istitle() and bool(_plain(earlier)))
        is_verb = follows_a_subject and "VERB" in lexicon.lemmas(modifier)
        if head.islower() and _plain(modifier) and _is_noun(_plain(head)) and not is_verb:
            yield _plain(modifier), _plain(head)


def _plain(token: str) -> str:
    """Empty for a function word, a number or a sign."""
    return lexicon.singular(token) if token.isalpha() and lexicon.is_content_word(token) else ""


def _is_noun(word: str) -> bool:
    """Also true of a word that is in no dictionary. An adjective such as "new" names no kind."""
    classes = lexicon.lemmas(word)
    return bool(word) and (not classes or ("NOUN" in classes and "ADJ" not in classes))

"""Who does what to whom, as far as the order of words tells."""

from itertools import pairwise

from memtui.language import lexicon


def swaps_roles(sentence: str, question: str) -> bool:
    """True of "Ada phoned Bo" for "Who did Bo phone?", and for "Who phoned Ada?"."""
    asked, said = _names_by_verbs(question), _names_by_verbs(sentence)
    return any((name, verb, not is_before) in said for name, verb, is_before in asked - said)


def _names_by_verbs(text: str) -> set[tuple[str, str, bool]]:
    """Each name that stands next to a verb, and whether it comes before it."""
    words = lexicon.tokens_of(text)
    pairs = [pair for pair in pairwise(words) if all(map(lexicon.is_content_word, pair))]
    return {
        (name, verb, is_before)
        for name, word, is_before in [*((a, b, True) for a, b in pairs), *((b, a, False) for a, b in pairs)]
        if name.istitle() and word.islower() and not lexicon.is_gerund(word)
        for verb in lexicon.lemmas(word).get("VERB", ())[:1]
    }

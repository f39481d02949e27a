"""An English wish, matched to a statement that the reasoner can act on."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from memtui.language import lexicon
from memtui.language.glosses import words_in
from memtui.language.referents import SELF, atom_of
from ona.terms import CONDITIONALS, JUNCTIONS, NEGATION, PREDICTION, Term
from ona.variables import replace

# These say that something is wanted, and not what.
_WISHING = frozenset(
    {"make", "get", "want", "need", "sure", "ensure", "put", "bring", "move", "take", "go", "keep"}
)
# The share of a wish's words that a statement must account for.
_MIN_COVERAGE = 0.66


@dataclass(frozen=True, slots=True)
class Wish:
    words: list[str]
    prepositions: frozenset[str]
    is_negative: bool
    # Who is spoken to, as in "Robot, open the door!"
    addressee: str


def wish_in(sentence: str) -> Wish:
    addressed = re.match(r"\s*(\w+),(.+)", sentence, re.DOTALL)
    addressee, rest = (addressed[1].lower(), addressed[2]) if addressed else ("", sentence)
    tokens = [token.lower() for token in lexicon.tokens_of(rest)]
    prepositions = frozenset(tokens) & lexicon.PREPOSITIONS
    return Wish(
        lexicon.content_lemmas(rest), prepositions, not lexicon.NEGATIONS.isdisjoint(tokens), addressee
    )


def groundable(statement: Term) -> Iterator[tuple[Term, bool]]:
    """The simple statements in a piece of Narsese, and whether each is the outcome of a procedure."""
    if statement.operator in CONDITIONALS | JUNCTIONS | {NEGATION}:
        for part in statement.parts:
            is_outcome = statement.operator == PREDICTION and part is statement.parts[-1]
            yield from ((simple, is_outcome or inner) for simple, inner in groundable(part))
    else:
        yield statement, False


def words_of(statement: Term) -> list[str]:
    words = (word for part in statement.atoms() if _is_named(part) for word in words_in(part))
    return lexicon.content_lemmas(" ".join(words))


def closest(wish: Wish, grounds: Iterable[Term], synonyms: Mapping[str, str]) -> Term | None:
    """Of equally close statements, the first. None when no statement is close."""
    words = [synonyms.get(word, word) for word in wish.words]
    scored = [found for ground in grounds if (found := _match(words, wish, ground))]
    return max(scored, key=lambda found: found[0])[1] if scored else None


def _is_named(part: Term) -> bool:
    return not part.has_variable and part != SELF.parts[0]


def _match(words: list[str], wish: Wish, ground: Term) -> tuple[tuple[float, ...], Term] | None:
    own = words_of(ground)
    # The one who is spoken to need not be named again.
    missing = [word for word in own if word not in words and word != wish.addressee]
    spare = [word for word in words if word not in own and word not in _WISHING]
    variables = list(dict.fromkeys(part.text for part in ground.atoms() if part.has_variable))
    links = {word for part in ground.atoms() for word in words_in(part)} & lexicon.PREPOSITIONS
    if missing or (variables and len(spare) != len(variables)) or _clash(links, wish.prepositions):
        return None
    shared = [word for word in own if word in words]
    if not (shared or links & wish.prepositions):
        return None
    coverage = 1.0 if variables else len(shared) / (len(shared) + len(spare) or 1)
    if coverage < _MIN_COVERAGE:
        return None
    # "The cat in the box" is not "the box in the cat".
    nouns = [word for word in shared if word in words_of(ground.parts[0])] if ground.parts else []
    if nouns != sorted(nouns, key=words.index):
        return None
    filled = replace(ground, {name: atom_of([word]) for name, word in zip(variables, spare, strict=False)})
    return (coverage, len(shared), -len(variables), len(shared) - len(own)), filled


def _clash(links: set[str], said: frozenset[str]) -> bool:
    """ "Under the table" is not "on the table", though what is brought "to" a room is then "in" it."""
    places = said & (lexicon.PLACE_PREPOSITIONS - {"at", "inside"} | {"from"})
    return bool(links and places) and links.isdisjoint(places)

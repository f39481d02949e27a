"""The facts that a text has established, in its own words, and those among them that bear on something."""

import math
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from memtui.language import lexicon, names
from memtui.language.sentences import sentence_spans
from memtui.language.vocabulary import words
from memtui.text import UNSPACED, one_line

FactKind = Literal["promise", "thread", "object", "trait", "name", ""]

_CUE_WORDS: dict[FactKind, str] = {
    "promise": "promis(?:e|es|ed) sw(?:ears?|ore|orn) vow(?:s|ed)? pledge[sd]? owe[sd]? agree[sd]_to oath",
    "thread": """secret mystery missing unanswered unknown vanished disappeared no_one_kn[eo]ws?
        nobody_kn[eo]ws? wonder(?:s|ed)_(?:who|why|what|where|whether) still_had_to must_find
        ha[sd]_yet_to""",
    "object": """ke(?:pt|eps) hid(?:es|den)? buried carrie[sd] own(?:s|ed) w(?:ore|ears) g(?:ave|ives) found
        st(?:ole|olen) bought inherited belong(?:s|ed) locked lent lost""",
    "trait": r"""(?:is|are|was|were|has|have|had)(?!_\w+ing\b) named called born years_old always never
        could_not cannot live[sd] work(?:s|ed) hate[sd] love[sd] fear(?:s|ed) speaks died""",
}
_CUES = {
    kind: re.compile(rf"(?i)\b(?:{'|'.join(cues.split())})\b".replace("_", " "))
    for kind, cues in _CUE_WORDS.items()
}
_WEIGHTS: dict[FactKind, float] = {"promise": 1.1, "thread": 1, "object": 1, "trait": 1, "name": 0.7, "": 0.5}
# The dictionary lacks these, which would pass for names at the start of a sentence.
_NO_NAMES = words(
    """although despite unlike whenever wherever whatever whoever whether amid amidst among towards upon
    beneath beyond throughout unless until oh ah hey hello yes everyone everything everybody someone something
    somebody anyone anything nobody nothing none neither either another such mr mrs ms dr"""
)
_CAPITALIZED = re.compile(r"\b[^\W\d_a-z][^\W\d_]+")
_STARTS_ANEW = re.compile(r"(?:^|[.!?:\"“‘(])[\s*#_-]*$")
_PRONOUN = re.compile(r"(?:He|She|His|Her)\b")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_MAX_LENGTH = 400
# Added to the rarity of a word that is a name.
_NAME_BONUS = 3
# Of the sentences with a word, only the earliest and the latest are looked at, so recall takes constant time.
_ENDS_OF_POSTINGS = 25


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of the text.

    One with a `kind` is a fact of the ledger. The others can be recalled as passages.
    """

    id: int
    segment: int
    text: str
    kind: FactKind
    # Who its leading "he" or "she" is.
    about: str
    names: frozenset[str]
    terms: frozenset[str]
    weight: float

    def __str__(self) -> str:
        return f"({self.about}) {self.text}" if self.about else self.text


@lru_cache(maxsize=512)
def terms_of(text: str) -> frozenset[str]:
    """Its content words in one form each, and pairs of characters where there are no spaces."""
    pairs = (run[n : n + 2] for run in _UNSPACED_RUN.findall(text) for n in range(max(len(run) - 1, 1)))
    return frozenset([*lexicon.content_lemmas(_UNSPACED_RUN.sub(" ", text)), *pairs])


class Ledger:
    def __init__(self) -> None:
        self.sentences: list[Sentence] = []
        self.loose_ends: list[Sentence] = []
        self._segment_starts: list[int] = []
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._names: set[str] = set()

    def add(self, segment: str) -> None:
        self._segment_starts.append(len(self.sentences))
        for sentence in self.read(segment):
            self.sentences.append(sentence)
            self._names |= sentence.names
            if sentence.kind in ("promise", "thread"):
                self.loose_ends.append(sentence)
            for term in sentence.terms:
                self._postings[term].append(sentence.id)

    def of_segment(self, number: int) -> list[Sentence]:
        starts = [*self._segment_starts[number - 1 : number + 1], len(self.sentences)]
        return self.sentences[starts[0] : starts[1]]

    def read(self, segment: str) -> Iterator[Sentence]:
        """Yield a segment's sentences as they would be entered in the ledger."""
        texts = [one_line(segment[start:stop], _MAX_LENGTH) for start, stop in sentence_spans(segment)]
        known = self._names | {name for text in texts for name in _names_in(text, ())}
        last_named, first_id = "", len(self.sentences)
        for number, text in enumerate(texts):
            own = _names_in(text, known)
            about = last_named if _PRONOUN.match(text) else ""
            last_named = about or (own[0] if own and all(name in text[:40] for name in own) else "")
            named = frozenset(filter(None, [*own, about]))
            terms = terms_of(f"{about} {text}")
            kind = _kind_of(text, named, terms)
            # A sentence that brings in new words establishes something. One that has none only goes over it.
            novelty = sum(term not in self._postings for term in terms) / max(len(terms), 1)
            weight = _WEIGHTS[kind] * (1 + novelty / 2) / math.sqrt(max(len(terms) / 8, 1))
            yield Sentence(
                first_id + number, len(self._segment_starts), text, kind, about, named, terms, weight
            )

    def bearing_on(self, text: str) -> list[Sentence]:
        """Find the sentences that bear on something.

        The best first. The rarest word in common counts most, so an echo of the text does not win.
        """
        named = terms_of(" ".join(_names_in(text, self._names)))
        rarities: dict[int, list[float]] = defaultdict(list)
        for term in terms_of(text):
            if found := self._postings.get(term):
                rarity = math.log(1 + len(self.sentences) / len(found))
                for sentence_id in {*found[:_ENDS_OF_POSTINGS], *found[-_ENDS_OF_POSTINGS:]}:
                    rarities[sentence_id].append(rarity + _NAME_BONUS if term in named else rarity)
        scores = {
            one: (0.5 * max(shared) + 0.5 * sum(sorted(shared)[-2:])) * self.sentences[one].weight
            for one, shared in rarities.items()
        }
        return [self.sentences[one] for one in sorted(scores, key=lambda one: (-scores[one], one))]


def is_told_in(terms: frozenset[str], fact_terms: Iterable[str]) -> bool:
    """Whether a text with these terms still carries a fact."""
    shared = [term in terms for term in fact_terms]
    return sum(shared) >= 0.6 * len(shared)


def _kind_of(text: str, named: frozenset[str], terms: frozenset[str]) -> FactKind:
    if len(terms) < 2 or text.rstrip("\"'”’").endswith("?"):
        return ""
    cue: FactKind = next((kind for kind, pattern in _CUES.items() if pattern.search(text)), "")
    is_exact = any(map(lexicon.is_number, terms))
    if named:
        return cue or "name"
    return cue if cue != "trait" or is_exact or len(terms) <= 4 else ""


def _names_in(text: str, known: Container[str]) -> list[str]:
    found = []
    for word in _CAPITALIZED.finditer(text):
        name, lower = word[0], word[0].lower()
        if not name[0].isupper() or lower in lexicon.FUNCTION_WORDS or lower in _NO_NAMES:
            continue
        is_anew = _STARTS_ANEW.search(text[max(word.start() - 8, 0) : word.start()]) is not None
        is_given = lower in names.OF_MEN or lower in names.OF_WOMEN
        if not is_anew or name in known or is_given or not lexicon.lemmas(lower):
            found.append(name)
    return found

"""The stored sentences that bear on a question, each with what its pronouns refer to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memtui.language import lexicon
from memtui.language.intents import is_question
from memtui.language.mixed import looks_like_narsese, prose_sentences
from memtui.language.paraphrases import paraphrases_in
from memtui.memory.understanding import SECONDS_IN_MIND
from memtui.store import claims, documents, memories
from memtui.store.claims import Held
from memtui.store.connection import Connection
from memtui.store.memories import Memory

_CANDIDATES = 20
_MAX_PASSAGE_LENGTH = 1500
# How many sentences a pronoun reaches back.
_LOOK_BACK = 2
_PRONOUNS = frozenset({"he", "she", "it", "they", "him", "her", "them", "his", "its", "their"})
# A pronoun that comes later than this likely means something in its own sentence, unless that is short.
_OPENING_WORDS = 2
_SHORT_SENTENCE = 4


@dataclass(frozen=True, slots=True)
class Sentence:
    memory: Memory
    place: int
    text: str
    claims: Sequence[Held]

    @property
    def order(self) -> tuple[float, int, int]:
        return self.memory.said_at, self.memory.id, self.place

    @property
    def holds(self) -> bool:
        is_prose = not is_question(self.text) and not looks_like_narsese(self.text)
        return is_prose and not any(claim.superseded_by or not claim.wording for claim in self.claims)


@dataclass(frozen=True, slots=True)
class Passage:
    sentence: Sentence
    # What was said just before it, if it opens with a pronoun.
    lead: tuple[Sentence, ...]
    # The words of the question that it has by itself, and with its lead.
    own_words: frozenset[str]
    words: frozenset[str]

    @property
    def text(self) -> str:
        texts = [sentence.text for sentence in (*self.lead, self.sentence)]
        return " ".join(text + "." * text[-1].isalnum() for text in texts)[:_MAX_PASSAGE_LENGTH]


def is_quotable(memory: Memory) -> bool:
    return not memory.is_archived and memory.origin not in ("verdict", "operation")


async def passages_with(db: Connection, wanted: frozenset[str], question: str) -> list[Passage]:
    """Those that have some of the wanted lemmas, newest first."""
    forms = [form for word in sorted(wanted) for form in lexicon.irregular_forms(word)]
    query = f"{lexicon.without_function_words(question)} {' '.join(forms)}"
    hits = await documents.matching(db, query, _CANDIDATES, memories_only=True)
    near = {hit + step for hit in hits for step in range(-_LOOK_BACK, _LOOK_BACK + 1)}
    found = [memory for memory in await memories.with_ids(db, near) if is_quotable(memory)]
    # A neighbour is only there for a pronoun's sake, so a long one is not worth reading.
    found = [memory for memory in found if memory.id in hits or len(memory.text) <= _MAX_PASSAGE_LENGTH]
    held: dict[tuple[int, int], list[Held]] = {}
    for claim in await claims.of_memories(db, [memory.id for memory in found]):
        held.setdefault((claim.memory_id, claim.sentence), []).append(claim)
    sentences = [
        Sentence(memory, place, text, held.get((memory.id, place), ()))
        for memory in found
        for place, text in enumerate(prose_sentences(memory.text))
    ]
    passages = _passages(sentences, wanted, is_about_user=lexicon.has_first_person(question))
    return sorted(passages, key=lambda passage: passage.sentence.order, reverse=True)


def _passages(
    sentences: Sequence[Sentence], wanted: frozenset[str], is_about_user: bool
) -> Iterator[Passage]:
    paraphrases = [pair for one in sentences if one.holds for pair in paraphrases_in(one.text)]
    for place, sentence in enumerate(sentences):
        is_by_user = sentence.memory.speaker in (None, "user") and lexicon.has_first_person(sentence.text)
        if not sentence.holds or (is_about_user and not is_by_user):
            continue
        start = place
        while start > max(0, place - _LOOK_BACK) and _goes_on_from(sentences[start - 1], sentences[start]):
            start -= 1
        lead = tuple(sentences[start:place])
        lemmas = set(lexicon.content_lemmas(sentence.text))
        own = wanted & lemmas.union(*(meant for given, meant in paraphrases if given <= lemmas))
        words = own.union(*(wanted.intersection(lexicon.content_lemmas(one.text)) for one in lead))
        if words:
            yield Passage(sentence, lead, own, words)


def _goes_on_from(earlier: Sentence, later: Sentence) -> bool:
    first, second = earlier.memory, later.memory
    is_next_line = (
        first.id + 1 == second.id
        and first.origin == second.origin == "typed"
        and 0 <= second.said_at - first.said_at < SECONDS_IN_MIND
    )
    words = lexicon.tokens_of(later.text.lower().rstrip(".! "))
    opening = words if len(words) <= _SHORT_SENTENCE else words[:_OPENING_WORDS]
    return (first.id == second.id or is_next_line) and earlier.holds and not _PRONOUNS.isdisjoint(opening)

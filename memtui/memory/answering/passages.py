"""Stored texts as they may be quoted: their sentences that still hold, and the passages round them."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from memtui.language import voices
from memtui.language.mixed import looks_like_narsese, prose_sentences
from memtui.language.pieces import Span, sentences_of
from memtui.store import claims, memories, sessions, withdrawn
from memtui.store.claims import Held
from memtui.store.connection import Connection
from memtui.store.memories import Memory
from memtui.store.sessions import Post

# How many characters a passage reaches before and after its sentence, in whole sentences.
_REACH_BACK, _REACH_ON = 220, 160
# A reply up to this long is read whole.
_SHORT_REPLY = 500
# A forgotten text shorter than this, such as "yes", stands in many messages by chance.
_FEWEST_WORDS_TO_WITHDRAW = 3


@dataclass(frozen=True, eq=False)
class Text:
    """A memory or a message."""

    source: Memory | Post
    # The parts that give no answer: superseded, taken back by the user, or in Narsese.
    barred: Sequence[Span] = ()
    # Each claim that the reasoner has from it, after the span of its sentence.
    claims: Sequence[tuple[Span, Held]] = ()

    @property
    def document(self) -> int:
        return self.source.id if isinstance(self.source, Memory) else -self.source.id

    @property
    def body(self) -> str:
        return self.source.text

    @property
    def time(self) -> float:
        return self.source.said_at if isinstance(self.source, Memory) else self.source.time

    @property
    def order(self) -> tuple[float, int, int]:
        """A memory that was kept from a message stands in that message's place, and just after it."""
        source = self.source
        if isinstance(source, Post):
            return self.time, source.id, 0
        return self.time, source.message_id or sys.maxsize, source.id

    @property
    def is_assistants(self) -> bool:
        return (self.source.speaker if isinstance(self.source, Memory) else self.source.role) == "assistant"

    @cached_property
    def sentences(self) -> list[Span]:
        return sentences_of(self.body)

    @cached_property
    def borrowed(self) -> list[Span]:
        return voices.borrowed_spans(self.body)

    def holds(self, span: Span) -> bool:
        return not any(start < span[1] and span[0] < stop for start, stop in self.barred)

    def sentence_at(self, offset: int) -> Span:
        return next((span for span in self.sentences if offset < span[1]), self.sentences[-1])

    def places_in(self, start: int, stop: int) -> list[int]:
        """The sentences that overlap these characters and still hold."""
        spans = enumerate(self.sentences)
        return [place for place, span in spans if span[0] < stop and start < span[1] and self.holds(span)]


@dataclass(frozen=True)
class Passage:
    """One sentence of a text, to be read with its neighbours."""

    text: Text
    place: int
    # What it goes on from: the line typed before it, or the words that it replies to.
    lead: "Passage | None" = None
    # The reranker's score.
    relevance: float = 0.0

    @property
    def span(self) -> Span:
        return self.text.sentences[self.place]

    @property
    def sentence(self) -> str:
        return self.text.body[slice(*self.span)]

    @property
    def order(self) -> tuple[float, int, int, int]:
        return *self.text.order, self.place

    @property
    def claims(self) -> list[Held]:
        return [claim for (start, stop), claim in self.text.claims if start <= self.span[0] < stop]

    @cached_property
    def window(self) -> Span:
        if self.text.is_assistants and len(self.text.body) <= _SHORT_REPLY and not self.text.barred:
            return 0, len(self.text.body)
        spans, (start, stop) = self.text.sentences, self.span
        before = self._reached(reversed(spans[: self.place]), _REACH_BACK)
        after = self._reached(spans[self.place + 1 :], _REACH_ON)
        return min([start, *(span[0] for span in before)]), max([stop, *(span[1] for span in after)])

    @property
    def surroundings(self) -> str:
        return self.text.body[slice(*self.window)]

    def for_reading(self, span: Span, *, with_names: bool) -> str:
        """A part of its text. `with_names` calls the user, and those whom they quote, by a name."""
        start, stop = span
        if self.text.is_assistants or not with_names:
            said = self.text.body[start:stop]
        else:
            said = voices.with_speakers_named(self.text.body, (start, stop), self.text.borrowed)
        said = said.replace("**", "").strip()
        return f"{said}." if said[-1:].isalnum() else said

    def _reached(self, spans: Iterable[Span], reach: int) -> Iterator[Span]:
        """The nearest always, and more while they are within reach."""
        for count, span in enumerate(spans):
            reach -= span[1] - span[0]
            if not self.text.holds(span) or (reach < 0 and count):
                return
            yield span


def is_quotable(memory: Memory) -> bool:
    return not memory.is_archived and memory.origin not in ("verdict", "operation")


async def texts_of(db: Connection, documents: Iterable[int], *, with_superseded: bool) -> dict[int, Text]:
    """Those that may be quoted, by their numbers."""
    wanted = set(documents)
    kept = [one for one in await memories.with_ids(db, (d for d in wanted if d > 0)) if is_quotable(one)]
    held = await claims.of_memories(db, [memory.id for memory in kept])
    corrections = await _corrected(db, held)
    ended = [one for one in held if one.superseded_by and (not with_superseded or one.id in corrections)]
    texts = [_text_of(memory, held, ended) for memory in kept]
    posts = await sessions.posts(db, (-d for d in wanted if d < 0))
    taken_back = await withdrawn.spans_in(db, [post.id for post in posts]) if posts else []
    forgotten = _plain_texts(await withdrawn.forgotten_texts(db)) if posts else []
    for post in posts:
        barred = [(span.start, span.stop) for span in taken_back if span.message_id == post.id]
        texts.append(Text(post, barred + _saying(post.text, forgotten)))
    return {text.document: text for text in texts}


async def _corrected(db: Connection, held: Sequence[Held]) -> set[int]:
    """The claims that never held."""
    enders = await claims.with_ids(db, [claim.superseded_by for claim in held if claim.superseded_by])
    return {one.id for one in held if one.superseded_by and enders[one.superseded_by].is_correction}


def _text_of(memory: Memory, held: Sequence[Held], ended: Sequence[Held]) -> Text:
    # A wrapped line is joined with a space, so this has the same offsets as the text.
    flat, spans = memory.text.replace("\n", " "), [(0, 0)]
    for sentence in prose_sentences(memory.text):
        start = flat.find(sentence, spans[-1][1])
        spans.append((start, start + len(sentence)))
    by_place = dict(enumerate(spans[1:]))
    own = [(by_place.get(one.sentence, (0, len(flat))), one) for one in held if one.memory_id == memory.id]
    in_narsese = [span for span in by_place.values() if looks_like_narsese(flat[slice(*span)])]
    return Text(memory, [*in_narsese, *(span for span, claim in own if claim in ended)], own)


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split()).rstrip(".!")


def _plain_texts(texts: Iterable[str]) -> list[str]:
    sentences = (_plain(text[start:stop]) for text in texts for start, stop in sentences_of(text))
    return [sentence for sentence in sentences if sentence.count(" ") + 1 >= _FEWEST_WORDS_TO_WITHDRAW]


def _saying(text: str, forgotten: Sequence[str]) -> list[Span]:
    """The sentences that say what a forgotten memory did."""
    whole = _plain(text) if forgotten else ""
    said = [one for one in forgotten if one in whole]
    spans = sentences_of(text) if said else []
    return [span for span in spans if any(one in _plain(text[slice(*span)]) for one in said)]

"""Checking an answer against its source, whichever model gave it."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from memtui.language import lexicon, moods, numerals, voices
from memtui.language.clause_spans import clause_at
from memtui.language.inquiry import Inquiry
from memtui.language.intents import is_question
from memtui.language.pieces import Span
from memtui.memory.answering.passages import Passage
from memtui.store.sessions import Post

_WORD = re.compile(r"[^\W_]+(?:['’.:/-][^\W_]+)*")
_CAPITALS = re.compile(r"\b[A-Z]\w+(?: [A-Z]\w+)+")
# The share of an answer's letters that must stand in its source. A model's spelling may differ a little.
_LEAST_IN_SOURCE = 0.8
_LEAST_LIKENESS = 0.75
_BECAUSE = re.compile(r"(?i)\b(?:because(?: of)?|due to) (?=\S)")


@dataclass(frozen=True)
class Reading:
    """An answer that a passage gives."""

    passage: Passage
    # Where in the passage's text it stands. For a yes or a no, that is a word that was asked about.
    span: Span
    answer: str
    # The log-odds that the passage bears it out.
    support: float = 0.0

    @property
    def words(self) -> str:
        return _unmarked(self.passage.text.body[slice(*self.span)])

    @property
    def quotation(self) -> str:
        return self.passage.text.body[slice(*self.sentences)]

    @property
    def sentences(self) -> Span:
        """From the passage's own sentence to those that hold the answer."""
        text = self.passage.text
        spans = [
            self.span,
            self.passage.span,
            *(text.sentences[place] for place in text.places_in(*self.span)),
        ]
        return min(start for start, _ in spans), max(stop for _, stop in spans)


def checked(inquiry: Inquiry, passage: Passage, reply: str) -> Reading | None:
    """The reply in the source's own words. None unless the source states it, of whom the question asks."""
    if inquiry.is_closed:
        span = _asked_part(inquiry, passage)
        return Reading(passage, span, reply) if _is_claimed(inquiry, passage, span[0]) else None
    found = _located(reply, passage)
    if found and inquiry.wants_reason:
        found = _whole_reason(passage, found)
    if found is None or not _is_claimed(inquiry, passage, found[0]):
        return None
    answer = _unmarked(passage.text.body[slice(*found)])
    given = set(lexicon.content_lemmas(answer))
    only_repeats = given <= set(lexicon.content_lemmas(inquiry.core)) and not (
        given and " or " in inquiry.core
    )
    if only_repeats or (inquiry.wants_count and not numerals.has_amount(answer)):
        return None
    return Reading(passage, found, numerals.in_digits(answer) if inquiry.wants_count else answer)


def whole(inquiry: Inquiry, passage: Passage) -> Reading | None:
    """The sentence itself as the answer, for when no model can read it."""
    asked = Reading(passage, _asked_part(inquiry, passage), "")
    is_fit = has_names(inquiry, passage) and not is_question(passage.sentence)
    if is_fit and _is_claimed(inquiry, passage, asked.span[0]) and not question_of_another(inquiry, asked):
        return Reading(passage, passage.span, passage.sentence)
    return None


def question_of_another(inquiry: Inquiry, reading: Reading) -> str | None:
    """The question as asked of the subject of the answer's clause, if that may be somebody else."""
    text = reading.passage.text
    if text.is_assistants:
        return None
    start, stop = text.sentence_at(reading.span[0])
    return voices.asked_of_another(inquiry.timeless, text.body[start:stop], reading.span[0] - start)


def _is_claimed(inquiry: Inquiry, passage: Passage, offset: int) -> bool:
    """False for somebody else's words, a wish or a condition, unless the question asks for those."""
    text = passage.text
    if voices.is_within(offset, text.borrowed) and not _is_about_the_quoted(inquiry, passage):
        return False
    # Advice is given in "would" and "if".
    if text.is_assistants or moods.asks_of_the_unreal(inquiry.core):
        return True
    start, stop = text.sentence_at(offset)
    return moods.is_stated(text.body[start:stop], max(0, offset - start))


def has_names(inquiry: Inquiry, passage: Passage) -> bool:
    """Whether each name in the question stands in the text or its setting, in part or by its initials."""
    source, lead = passage.text.source, passage.lead
    setting = f"{source.title if isinstance(source, Post) else ''} {lead.text.body if lead else ''}"
    said = f"{setting} {source.text}".casefold()
    words = {word[:4] for word in re.findall(r"\w+", said)}
    words |= {"".join(word[0] for word in run.split()).casefold() for run in _CAPITALS.findall(source.text)}
    for name in inquiry.names:
        parts = re.findall(r"\w+", re.sub(r"\b\w{2,3}\. |\bDr\b", "", name).casefold())
        initials = "".join(part[0] for part in parts)
        if parts and words.isdisjoint([*(part[:4] for part in parts), *([initials] if parts[1:] else [])]):
            return False
    return True


def _asked_part(inquiry: Inquiry, passage: Passage) -> Span:
    """The last word of the sentence that the question has too, or else of its last word."""
    asked = set(lexicon.content_lemmas(inquiry.core))
    words = list(_WORD.finditer(passage.text.body, *passage.span))
    shared = [word for word in words if asked.intersection(lexicon.content_lemmas(word[0]))]
    return (shared or words)[-1].span() if words else passage.span


def _is_about_the_quoted(inquiry: Inquiry, passage: Passage) -> bool:
    """True of "What did my landlord say?" for "My landlord wrote: …", and of a question with no "I" in it."""
    owned = re.findall(r"(?i)\b(?:my|our) (\w+)", inquiry.core)
    own_words = passage.text.body[: passage.text.borrowed[0][0]]
    is_introduced = not set(lexicon.content_lemmas(" ".join(owned))).isdisjoint(
        lexicon.content_lemmas(own_words)
    )
    return not inquiry.is_about_user or is_introduced


def _located(reply: str, passage: Passage) -> Span | None:
    """The shortest run of the window's words that has the reply's, or nearly so."""
    body, (start, stop) = passage.text.body, passage.window
    reply = (
        reply.strip(" .").replace(f"{voices.USER}'s", "my") if voices.USER not in body else reply.strip(" .")
    )
    if not reply:
        return None
    exact = re.compile(rf"(?<![^\W_]){re.escape(reply)}(?![^\W\d_]{{3}}|\d)", re.IGNORECASE)
    if found := exact.search(body, *passage.span) or exact.search(body, start, stop):
        return found.start(), _end_of_word(body, found.end())
    said = list(_WORD.finditer(body, start, stop))
    wanted = [word for word in _WORD.findall(reply) if lexicon.is_content_word(word) and word != voices.USER]
    places = [[n for n, word in enumerate(said) if _is_same(word[0], one)] for one in wanted]
    matched = sum(len(one) for one, at in zip(wanted, places, strict=True) if at)
    has_numbers = all(at for one, at in zip(wanted, places, strict=True) if one[0].isdigit())
    if not matched or matched < _LEAST_IN_SOURCE * sum(map(len, wanted)) or not has_numbers:
        return None
    places = [at for at in places if at]
    runs = ([min(at, key=lambda n: abs(n - anchor)) for at in places] for anchor in min(places, key=len))
    run = min(runs, key=lambda run: max(run) - min(run))
    return (
        (said[min(run)].start(), said[max(run)].end()) if max(run) - min(run) <= 2 * len(wanted) + 3 else None
    )


def _whole_reason(passage: Passage, span: Span) -> Span | None:
    """The clause that the sentence calls the reason, or else the answer to the end of its own clause."""
    start, stop = passage.text.sentence_at(span[0])
    sentence = passage.text.body[start:stop].rstrip(".!? ")
    marks = [mark.end() for mark in _BECAUSE.finditer(sentence)]
    if not marks and len(passage.text.body[slice(*span)].split()) == 1:
        return None
    first = min(marks, key=lambda mark: abs(start + mark - span[0]), default=span[0] - start)
    last = clause_at(sentence, first)[1]
    return start + first, start + last if marks else max(start + last, span[1])


def _unmarked(answer: str) -> str:
    """Without Markdown's emphasis, the number of a list's item, and a mark that lacks its pair."""
    answer = re.sub(r"^\d+\. (?=\D)", "", answer.replace("**", "")).strip()
    return answer.replace("`", "") if answer.count("`") % 2 else answer


def _end_of_word(body: str, offset: int) -> int:
    rest = re.compile(r"[^\W_]*").match(body, offset)
    return rest.end() if rest and body[offset - 1].isalnum() else offset


def _is_same(said: str, given: str) -> bool:
    said, given = (numerals.in_digits(word.casefold()) for word in (said, given))
    if said == given or given[0].isdigit():
        return said == given
    is_inflected = lexicon.content_lemmas(said) == lexicon.content_lemmas(given)
    return is_inflected or SequenceMatcher(None, said, given).ratio() >= _LEAST_LIKENESS

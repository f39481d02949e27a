"""Finding a model's reply in its source, and widening it to the whole phrase or reason."""

import re
from difflib import SequenceMatcher

from memtui.language import lexicon, numerals, voices
from memtui.language.clause_spans import clause_at
from memtui.language.inquiry import Inquiry
from memtui.memory.answering.quoted.passages import Excerpt
from memtui.spans import Span

WORD = re.compile(r"[^\W_]+(?:['’.:/-][^\W_]+)*")
# The share of an answer's letters that must stand in its source. A model's spelling may differ a little.
_LEAST_IN_SOURCE = 0.8
_LEAST_LIKENESS = 0.75
_AFTER_A_REASON = re.compile(r"(?i);|,? (?:but|so|though)\b|, (?:and )?(?:i|we)\b|\s[-–—]\s")
_BECAUSE = re.compile(r"(?i)\b(?:because(?: of)?|due to) (?=\S)")


def located(inquiry: Inquiry, passage: Excerpt, reply: str) -> Span | None:
    """Where the reply stands in the passage's text. None if it is made up."""
    found = _matching(reply, passage)
    if found is None or inquiry.wants_count:
        return found
    return _whole_reason(passage, found) if inquiry.wants_reason else _whole_phrase(passage, found)


def _whole_phrase(passage: Excerpt, span: Span) -> Span:
    """Widen an answer to its whole noun phrase.

    A model gives the fewest words it can: "cabinet" where the text has "the red cabinet".
    """
    body, (start, stop) = passage.text.body, span
    while word := re.search(r"(?<![\w-])([a-z]+) $", body[max(passage.window[0], start - 30) : start]):
        classes = lexicon.lemmas(word[1])
        if "ADJ" not in classes or not lexicon.is_content_word(word[1]) or not body[start].islower():
            break
        start -= len(word[0])
    return start, stop


def _matching(reply: str, passage: Excerpt) -> Span | None:
    """The shortest run of the window's words that has the reply's, or nearly so."""
    body, (start, stop) = passage.text.body, passage.window
    reply = voices.in_own_words(reply.strip(" ."), body[start:stop])
    if not reply:
        return None
    exact = re.compile(rf"(?<![^\W_]){re.escape(reply)}(?![^\W\d_]{{3}}|\d)", re.IGNORECASE)
    if found := exact.search(body, *passage.span) or exact.search(body, start, stop):
        return found.start(), _end_of_word(body, found.end())
    said = list(WORD.finditer(body, start, stop))
    wanted = [word for word in WORD.findall(reply) if lexicon.is_content_word(word) and word != voices.USER]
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


def _whole_reason(passage: Excerpt, span: Span) -> Span | None:
    """The clause that the sentence calls the reason, or else the answer to the end of its own clause."""
    start, stop = passage.text.sentence_at(span[0])
    sentence = passage.text.body[start:stop].rstrip(".!? ")
    if marks := [mark.end() for mark in _BECAUSE.finditer(sentence)]:
        first = min(marks, key=lambda mark: abs(start + mark - span[0]))
        end = _AFTER_A_REASON.search(sentence, first)
        return start + first, start + (end.start() if end else len(sentence))
    # One word, such as a day, is no reason unless the text calls it one.
    if " " not in passage.text.body[slice(*span)]:
        return None
    return span[0], max(start + clause_at(sentence, span[0] - start)[1], span[1])


def unmarked(passage: Excerpt, span: Span) -> str:
    """That part of its text without bold type, a list item's number, or a backtick that lacks its pair."""
    answer = re.sub(r"^\d+\. (?=\D)", "", passage.text.without_bold(span)).strip()
    return answer.replace("`", "") if answer.count("`") % 2 else answer


def _end_of_word(body: str, offset: int) -> int:
    rest = re.compile(r"[^\W_]*").match(body, offset)
    return rest.end() if rest and body[offset - 1].isalnum() else offset


def _is_same(said: str, given: str) -> bool:
    said, given = (numerals.as_count(word.casefold()) for word in (said, given))
    if said == given or any(map(str.isdigit, given)):
        return said == given
    is_inflected = lexicon.content_lemmas(said) == lexicon.content_lemmas(given)
    return is_inflected or SequenceMatcher(None, said, given).ratio() >= _LEAST_LIKENESS

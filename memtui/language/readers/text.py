"""Text to claims, by rule. The reader abstains unless a sentence has exactly one reading."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memtui.claims import Claim, Reading
from memtui.language import lexicon
from memtui.language.compounds import Said, read_sentence
from memtui.language.intents import is_pleasantry, is_question
from memtui.language.mixed import looks_like_narsese, prose_sentences
from memtui.language.referents import Discourse
from memtui.language.shorthand import taken_apart, with_plain_amounts
from ona.beliefs import judgement
from ona.narsese import NarseseError, parse_sentence
from ona.terms import PREDICTION

# Change it when the same text would be read differently.
READER = "rules-4"

_MARKDOWN = re.compile(r"^(?:[-*+•]|\d+[.)])\s+|\*\*|`")
_MAX_SENTENCE_LENGTH = 400


def read(text: str, discourse: Discourse | None = None) -> Reading:
    return read_on(list(prose_sentences(text)), discourse or Discourse())[0].as_shown()


def read_on(sentences: Sequence[str], discourse: Discourse) -> tuple[Reading, Discourse]:
    """Also returns what the next text is to be read with."""
    claims: list[Claim] = []
    problems = []
    for number, sentence in enumerate(sentences):
        try:
            said = _sentence(sentence, discourse)
        except NarseseError as error:
            said = Said([], discourse)
            problems.append(f"Not read as Narsese: {error}.")
        claims += [replace(claim, sentence=number) for claim in said.claims]
        discourse = said.discourse
    return reading_of(claims, problems, len(sentences), READER), discourse


def reading_of(claims: Sequence[Claim], problems: list[str], sentences: int, reader: str) -> Reading:
    return Reading(list(claims), problems, sentences - len({claim.sentence for claim in claims}), reader)


def _sentence(sentence: str, discourse: Discourse) -> Said:
    if looks_like_narsese(sentence):
        return Said(_narsese(sentence), discourse)
    if is_pleasantry(sentence):
        return Said([], discourse)
    is_statement = len(sentence) <= _MAX_SENTENCE_LENGTH and "?" not in sentence and not is_question(sentence)
    said = _english(sentence, discourse) if is_statement else None
    # A pronoun after a sentence that was not understood could mean anything in it.
    return said or Said([], discourse.blank())


def _english(sentence: str, discourse: Discourse) -> Said | None:
    main, *asides = taken_apart(with_plain_amounts(_MARKDOWN.sub("", sentence).rstrip(".! ")))
    if (said := read_sentence(lexicon.tokens_of(main), discourse)) is None:
        return None
    others = filter(None, (read_sentence(lexicon.tokens_of(aside), discourse.blank()) for aside in asides))
    return replace(said, claims=[claim for one in (said, *others) for claim in one.claims])


def _narsese(line: str) -> list[Claim]:
    sentence = parse_sentence(line)
    if sentence.punctuation == "?":
        return []
    if sentence.punctuation == "!":
        raise NarseseError("a goal (!) is pursued in the chat, and cannot be kept as a memory")
    statement, truth = judgement(sentence)
    if sentence.tense and statement.operator == PREDICTION:
        raise NarseseError("a temporal implication (=/>) is no event; leave out the :|:")
    return [Claim(statement, truth, {}, is_event=bool(sentence.tense), delay=sentence.delay)]

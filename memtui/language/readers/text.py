"""Text to claims. A plain sentence is read by the small grammar, and any other from its dependency parse."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from memtui.claims import Claim, Reading
from memtui.language import voices
from memtui.language.facts import Frame
from memtui.language.intents import is_pleasantry, is_question
from memtui.language.mixed import looks_like_narsese, prose_sentences
from memtui.language.readers import parsed, plain
from memtui.language.readers.parsed import Parses, Shown
from memtui.language.readers.statements import Sentence
from memtui.language.readers.trees import Node
from memtui.language.readers.words import words_of
from memtui.language.referents import Discourse
from memtui.language.to_claims import claims_of
from ona.beliefs import judgement
from ona.narsese import NarseseError, parse_sentence
from ona.terms import PREDICTION

# Change the number when the same text would be read differently.
READER = "trees-1"
# The reader of a text that had a sentence for the parser, and no parse of it.
WITHOUT_PARSER = "trees-1 without a parser"


def read(text: str, discourse: Discourse | None = None, parses: Parses | None = None) -> Reading:
    return read_on(list(prose_sentences(text)), discourse or Discourse(), parses)[0].as_shown()


def to_be_parsed(sentences: Sequence[str]) -> list[Shown]:
    """The sentences that are beyond the small grammar, as the parser is to be shown them."""
    hard = (words for words, tree in map(_prepared, sentences) if words and tree is None)
    return list(dict.fromkeys(map(parsed.shown, hard)))


def read_on(
    sentences: Sequence[str], discourse: Discourse, parses: Parses | None = None
) -> tuple[Reading, Discourse]:
    """Also returns what the next text is to be read with."""
    claims: list[Claim] = []
    problems, parses = [], parses or {}
    for number, (sentence, is_borrowed) in enumerate(zip(sentences, _borrowed(sentences), strict=True)):
        try:
            found, discourse = _sentence(sentence, discourse, parses, is_borrowed)
            claims += [replace(claim, sentence=number) for claim in found]
        except NarseseError as error:
            problems.append(f"Not read as Narsese: {error}.")
    reader = READER if all(shown in parses for shown in to_be_parsed(sentences)) else WITHOUT_PARSER
    return Reading.of(claims, problems, len(sentences), reader), discourse


def _borrowed(sentences: Sequence[str]) -> Iterator[bool]:
    """Whether each sentence is part of a quotation or a pasted letter."""
    spans = voices.borrowed_spans("\n".join(sentences))
    ends = accumulate(len(sentence) + 1 for sentence in sentences)
    return (voices.is_within(end - 3, spans) for end in ends)


@lru_cache(maxsize=4096)
def _prepared(sentence: str) -> tuple[list[Node], Node | None]:
    """The words of a statement, and their tree if they are plain."""
    is_other = (
        looks_like_narsese(sentence) or is_pleasantry(sentence) or "?" in sentence or is_question(sentence)
    )
    words = [] if is_other else words_of(sentence)
    is_correction = bool(words) and words[0].cue.force == "corrects"
    trees = plain.trees_of(words) or (plain.trees_of(words, "Noun") if is_correction else [])
    return words, trees[0] if len(trees) == 1 else None


def _sentence(
    sentence: str, discourse: Discourse, parses: Parses, is_borrowed: bool
) -> tuple[list[Claim], Discourse]:
    if looks_like_narsese(sentence):
        return _narsese(sentence), discourse
    words, tree = _prepared(sentence)
    if words and tree is None and (tokens := parses.get(parsed.shown(words))):
        tree = parsed.tree_of(words, tokens)
    said = Sentence(tree, discourse) if tree else None
    if said is None or not said.facts:
        # A pronoun after a sentence that was not understood could mean anything in it.
        return [], discourse if is_pleasantry(sentence) else discourse.blank()
    facts = (
        [replace(fact, frame=fact.frame & Frame(mood="reported")) for fact in said.facts]
        if is_borrowed
        else said.facts
    )
    return list(claims_of(facts)), said.discourse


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

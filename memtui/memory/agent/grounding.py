"""Finding the statement that English words stand for, among those that were entered as Narsese."""

from collections.abc import Sequence
from contextlib import suppress

from memtui.errors import MemtuiError
from memtui.language import goals
from memtui.language.goals import Wish
from memtui.language.lexicon import load_dictionary
from memtui.language.mixed import looks_like_narsese
from memtui.language.readers.text import read
from memtui.language.synonyms import may_merge
from memtui.memory.parts import MemoryParts
from memtui.memory.search.calibration import stretch_of
from memtui.models.chat import ModelError
from memtui.store.beliefs import events
from memtui.store.connection import Connection
from ona.beliefs import judgement
from ona.narsese import NarseseError, parse_sentence
from ona.terms import Term
from ona.truth import Truth

_MAX_COMPARED = 200


async def ground(parts: MemoryParts, text: str) -> list[Term]:
    """Register statements for matching, without believing them."""
    await load_dictionary()
    is_narsese = looks_like_narsese(text) or len(text.split()) == 1
    statements = [narsese_goal(text)[0]] if is_narsese else [claim.statement for claim in read(text).claims]
    if not statements:
        raise MemtuiError("That could not be read as a statement. Try Narsese: *ground=<door --> [open]>")
    async with parts.store.write() as db:
        for statement in statements:
            await events.add_ground(db, statement)
    return statements


def narsese_goal(text: str) -> tuple[Term, Truth]:
    try:
        return judgement(parse_sentence(text, "!"))
    except NarseseError as error:
        raise MemtuiError(f"Not read as Narsese: {error}.") from error


async def goal_for(parts: MemoryParts, sentence: str, *, is_order: bool) -> tuple[Term, Truth] | None:
    """Find the known statement that an English wish stands for.

    Unless it `is_order`, the sentence is a goal only if something is known to bring it about.
    """
    await load_dictionary()
    wish = goals.wish_in(sentence)
    async with parts.store.read() as db:
        known = await candidates(db, wish.words, outcomes_only=not is_order)
    statement = goals.closest(wish, known, {})
    if statement is None and is_order and known:
        with suppress(ModelError):
            statement = goals.closest(wish, known, await _synonyms(parts, wish, known))
    return None if statement is None else (statement, Truth(float(not wish.is_negative)))


async def candidates(
    db: Connection, words: Sequence[str], *, outcomes_only: bool = False, english_too: bool = False
) -> list[Term]:
    # An atom may have another ending than the word's lemma.
    stems = [word[: max(3, len(word) - 1)] for word in words]
    known = (
        events.procedures_and_events(db)
        if outcomes_only
        else events.entered(db, stems, english_too=english_too)
    )
    entered = [
        (simple, is_outcome or is_event)
        for statement, is_event in await known
        for simple, is_outcome in goals.groundable(statement)
    ]
    found = [simple for simple, is_outcome in entered if is_outcome] + [
        simple for simple, _ in entered if not outcomes_only
    ]
    return list(dict.fromkeys([*await events.grounds(db), *found]))


async def _synonyms(parts: MemoryParts, wish: Wish, known: Sequence[Term]) -> dict[str, str]:
    # Imported here, because numpy would slow every start.
    from memtui.memory.search.vectors import neighbours

    # A statement that shares no word with the wish is not close, whatever its words mean.
    related = [words for words in map(goals.words_of, known) if not set(words).isdisjoint(wish.words)]
    theirs = list({word for words in related for word in words if word not in wish.words})[:_MAX_COMPARED]
    ours = [word for word in wish.words if all(word not in words for words in related)]
    if not theirs or not ours:
        return {}
    vectors = await parts.embedder.embed([*ours, *theirs], as_query=True)
    stretch = await stretch_of(parts.embedder)
    near = neighbours(vectors[: len(ours)], vectors[len(ours) :], parts.settings.merge_threshold, stretch)
    return {
        word: theirs[place]
        for word, found in zip(ours, near, strict=True)
        for place, similarity in found[::-1]
        if may_merge(word, theirs[place], similarity)
    }

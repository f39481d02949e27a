"""Later memories that tell of a change which no rule could apply to an answer."""

import re

from memtui.language import lexicon, names, vocabulary
from memtui.memory.passages import is_quotable
from memtui.memory.replies import Answer
from memtui.store import claims, documents, memories
from memtui.store.connection import Connection
from memtui.store.memories import Memory

_CHANGES = (
    "changed", "switched", "replaced", "renamed", "updated", "upgraded", "moved", "postponed", "pushed",
    "delayed", "rescheduled", "increased", "decreased", "reduced", "raised", "lowered", "doubled", "halved",
    "went up", "went down", "cancelled", "canceled", "stopped", "quit", "dropped", "ended", "expired", "sold",
    "divorced", "died", "gave up", "got rid", "no longer", "anymore",
)  # fmt: skip
_CHANGE = f"(?:{'|'.join(_CHANGES)})"
_DENIED = re.compile(rf"\b(?:not|never)(?: been| yet)? {_CHANGE}")
_AFTER_A_PHRASE = r"(?= (?:\W|\d|(?:to|by|from|for|as|on|in|at|and|last|this|today|yesterday|again)\b)|$)"
# The thing must be what is changed: "changed the Honda", and not "changed the oil in the Honda".
_AS_OBJECT = rf"{_CHANGE}(?: on| of| from| to| \w+ing)?(?: the| my| our)?(?: old)? THINGs?{_AFTER_A_PHRASE}"
_AS_SUBJECT = rf"THINGs?(?: (?:has|have|is|was|were|got|been|just|\w+ly))* {_CHANGE}{_AFTER_A_PHRASE}"
_AS_ENDED = r"no longer .*\bTHING|THING\b.* anymore|THING (?:has )?died"
_CANDIDATES, _MOST = 10, 2
_LONGEST = 400


async def later_than(db: Connection, answer: Answer, question: str) -> list[Memory]:
    """Those about a thing of the question or the answer. One that has replaced a claim was understood."""
    if not answer.support or not answer.short:
        return []
    newest = max(answer.support, key=lambda memory: (memory.said_at, memory.id))
    things = _things_in(f"{question} {answer.short}") & _things_in(
        " ".join(one.text for one in answer.support)
    )
    if not things:
        return []
    ids = await documents.memories_with(db, sorted(things), _CHANGES, newest.id, _CANDIDATES)
    if not ids:
        return []
    applied = await claims.replacing_memories(db, ids)
    found = [
        memory
        for memory in await memories.with_ids(db, set(ids) - set(applied))
        if memory.said_at >= newest.said_at and is_quotable(memory) and len(memory.text) <= _LONGEST
        if _changes_one_of(things, memory.text) and _is_about_the_same_people(memory.text, answer)
    ]
    return found[-_MOST:]


def _things_in(text: str) -> set[str]:
    words = lexicon.without_function_words(text[:_LONGEST]).lower().replace("'s", "").split()
    return {lexicon.singular(word) for word in words if word.isalpha() and not _is_no_noun(word)}


def _changes_one_of(things: set[str], text: str) -> bool:
    said = " ".join(lexicon.tokens_of(text.lower()))
    if _DENIED.search(said):
        return False
    for thing in things:
        # Who has moved or switched is still who they were.
        is_someone = thing in vocabulary.PEOPLE | vocabulary.PETS | names.OF_PEOPLE
        forms = [_AS_OBJECT, _AS_ENDED, *[_AS_SUBJECT] * (not is_someone)]
        if any(re.search(rf"\b(?:{form.replace('THING', thing)})", said) for form in forms):
            return True
    return False


def _is_no_noun(word: str) -> bool:
    classes = lexicon.lemmas(word)
    return bool(classes) and ("NOUN" not in classes or word in vocabulary.SELDOM_NOUNS)


def _is_about_the_same_people(text: str, answer: Answer) -> bool:
    """That Bo sold a bike says nothing of mine."""
    said = " ".join(one.text for one in answer.support)
    if lexicon.has_first_person(text):
        return lexicon.has_first_person(said)
    first = lexicon.tokens_of(text)[0]
    return first.lower() in lexicon.FUNCTION_WORDS or first in said or f" {answer.short}" in text

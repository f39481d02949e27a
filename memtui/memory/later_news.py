"""Later memories that tell of a change which no rule could apply to an answer."""

import re

from memtui.language import lexicon, names, vocabulary
from memtui.memory.passages import is_quotable
from memtui.memory.replies import Answer
from memtui.store import claims, documents, memories
from memtui.store.connection import Connection
from memtui.store.memories import Memory

_CHANGES = (
    *(
        "changed",
        "switched",
        "replaced",
        "renamed",
        "updated",
        "upgraded",
        "moved",
        "postponed",
        "pushed",
        "delayed",
        "rescheduled",
    ),
    *("increased", "decreased", "reduced", "raised", "lowered", "doubled", "halved", "cancelled", "canceled"),
    *("stopped", "quit", "dropped", "ended", "expired", "sold", "divorced", "died", "broke up", "split up"),
    *("gave up", "got rid", "no longer", "anymore"),
)
_TELLS_OF_CHANGE = re.compile(rf"(?i)\b(?:{'|'.join(_CHANGES)})\b")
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
    ids = (
        await documents.memories_with(db, sorted(things), _CHANGES, newest.id, _CANDIDATES) if things else []
    )
    applied = await claims.replacing_memories(db, ids) if ids else []
    found = [
        memory
        for memory in await memories.with_ids(db, set(ids) - set(applied))
        if memory.said_at >= newest.said_at and is_quotable(memory) and len(memory.text) <= _LONGEST
        if _TELLS_OF_CHANGE.search(memory.text) and _is_about_the_same_people(memory.text, answer)
    ]
    return found[-_MOST:]


def _things_in(text: str) -> set[str]:
    """Nouns and names, but no person's: much changes for a person that has no bearing on one fact."""
    words = (
        word.removesuffix("'s") for word in lexicon.without_function_words(text[:_LONGEST]).lower().split()
    )
    return {
        lexicon.singular(word)
        for word in words
        if word.isalpha() and word not in names.OF_PEOPLE and not _is_no_noun(word)
    }


def _is_no_noun(word: str) -> bool:
    classes = lexicon.lemmas(word)
    return bool(classes) and ("NOUN" not in classes or word in vocabulary.SELDOM_NOUNS)


def _is_about_the_same_people(text: str, answer: Answer) -> bool:
    """That Bo sold a bike says nothing of mine."""
    said = " ".join(one.text for one in answer.support)
    if lexicon.has_first_person(text):
        return lexicon.has_first_person(said)
    first = lexicon.tokens_of(text)[0]
    return first.lower() in lexicon.FUNCTION_WORDS or first in said

"""Answers that are read from stored text, where the reasoner has none."""

from collections.abc import Sequence

from memtui.language import lexicon
from memtui.language.intents import is_question
from memtui.language.mixed import prose_sentences
from memtui.language.questions import Question
from memtui.memory.replies import Answer
from memtui.store import claims, documents, memories
from memtui.store.claims import Held
from memtui.store.connection import Connection
from memtui.store.memories import Memory
from ona.terms import IMPLICATION, Term
from ona.variables import unify

_CANDIDATES = 20
# These shape the question, and the answer need not repeat them.
_ASKING_WORDS = frozenset(
    {"kind", "type", "sort", "time", "tell", "remind", "remember", "happen", "old", "long"}
)


async def quoted(db: Connection, text: str, question: Question) -> Answer | None:
    wanted = set(lexicon.content_lemmas(text)) - _ASKING_WORDS - {question.category} or set(
        lexicon.content_lemmas(text)
    )
    if not wanted or question.narsese:
        return None
    query = f"{lexicon.without_function_words(text)} {' '.join(sorted(wanted))}"
    found = await memories.with_ids(db, await documents.matching(db, query, _CANDIDATES, memories_only=True))
    held = await claims.of_memories(db, [memory.id for memory in found])
    is_about_user = lexicon.has_first_person(text)
    for memory in sorted(found, key=lambda memory: (memory.said_at, memory.id), reverse=True):
        for place, sentence in enumerate(prose_sentences(memory.text) if is_quotable(memory) else ()):
            is_by_user = memory.speaker in (None, "user") and lexicon.has_first_person(sentence)
            if (is_by_user or not is_about_user) and wanted <= set(lexicon.content_lemmas(sentence)):
                said = [claim for claim in held if (claim.memory_id, claim.sentence) == (memory.id, place)]
                if not is_question(sentence) and (len(wanted) > 1 or not said) and _speaks_to(said, question):
                    return Answer(sentence, f"Memory says: “{sentence}”", "quoted", support=[memory])
    return None


def is_quotable(memory: Memory) -> bool:
    return not memory.is_archived and memory.origin not in ("verdict", "operation")


def _speaks_to(said: Sequence[Held], question: Question) -> bool:
    """Whether a sentence with these claims still holds, and is not known to miss the question's point."""
    if any(claim.superseded_by or not claim.wording for claim in said):
        return False
    patterns = [query.pattern for query in question.queries]
    if not said or not patterns:
        return True
    # What was read whole has no time, place or reason that the reasoner did not see.
    if question.asks not in ("", "who", "what", "how"):
        return False
    # The reasoner has turned down what matches, and "Dogs like Tom" does not tell what Tom likes.
    is_turned_down = any(
        unify(pattern, claim.statement, {}) is not None for pattern in patterns for claim in said
    )
    is_rule = said[0].statement.operator == IMPLICATION
    return not is_turned_down and not is_rule and _topic(said[0].statement) in map(_topic, patterns)


def _topic(statement: Term) -> Term:
    return statement.atoms()[0]

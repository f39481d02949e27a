"""Answers that are read from stored text, where the reasoner has none."""

from collections.abc import Sequence

from memtui.language import lexicon, rivals, spans
from memtui.language.questions import Question
from memtui.language.wording import capitalised
from memtui.memory.passages import Passage, Sentence, passages_with
from memtui.memory.replies import Answer
from memtui.models.embedded import Reader
from memtui.store.claims import Held
from memtui.store.connection import Connection
from ona.terms import IMPLICATION, Term
from ona.variables import unify

# These shape the question, and the answer need not repeat them.
_ASKING_WORDS = frozenset(
    {"kind", "type", "sort", "time", "tell", "remind", "remember", "happen", "old", "long", "example", "do"}
)
# One of these in a question stands for a more exact verb, as "make" does for "draw".
_LIGHT_VERBS = frozenset({"get", "make", "go", "visit", "take", "use"})
_PASSAGES_READ = 3


class Quotations:
    """What stored text says on one question."""

    def __init__(self, text: str, question: Question, wanted: frozenset[str], found: list[Passage]) -> None:
        self._text = text.strip()
        self._question = question
        self._wanted = wanted
        self._found = [passage for passage in found if self._is_telling(passage)]

    @classmethod
    async def on(cls, db: Connection, text: str, question: Question) -> "Quotations":
        lemmas = frozenset(lexicon.content_lemmas(text))
        wanted = lemmas - _ASKING_WORDS - {question.category} or lemmas
        if len(wanted) < 2 and spans.has_pronoun(text):
            # "Does she have a lamp?" is not about anyone's lamp.
            meant = [lexicon.content_lemmas(noun.text) for noun in question.mention.subjects if noun.spoken]
            wanted = wanted.union(*meant) if meant else frozenset()
        found = await passages_with(db, wanted, text) if wanted and not question.narsese else []
        return cls(text, question, wanted, found)

    def whole(self) -> Answer | None:
        """A sentence that has all the question's main words. It needs no model."""
        for passage in self._found:
            sentence = passage.sentence
            if passage.own_words == self._wanted and _speaks_to(sentence.claims, self._question):
                return Answer(
                    sentence.text, f"Memory says: “{sentence.text}”", "quoted", support=[sentence.memory]
                )
        return None

    async def read_by(self, reader: Reader) -> Answer | None:
        """The reader is only asked about passages that could hold an answer, and its words must be in one."""
        fitting = [passage for passage in self._found if self._may_answer(passage)]
        fitting.sort(key=lambda one: (-len(one.words), not self._defines(one), -len(one.own_words)))
        if self._question.asks == "" and spans.is_closed(self._text):
            return await self._verdict(reader, fitting)
        for passage in fitting[:_PASSAGES_READ]:
            reply = await reader.answer(passage.text, self._text, is_closed=False)
            if short := spans.borne_out(reply, passage.text, self._text):
                return _citing(short, [*passage.lead, passage.sentence])
        return None

    async def _verdict(self, reader: Reader, fitting: list[Passage]) -> Answer | None:
        """A yes needs all the question's words. A no may rest on a word that rules one of them out."""
        against = [
            one for one in self._found if spans.rules_out(one.text, self._text, self._wanted - one.words)
        ]
        for passage in (fitting or against)[:1]:
            reply = await reader.answer(passage.text, self._text, is_closed=True)
            if reply == "no" or (reply == "yes" and fitting):
                return _citing(reply, [*passage.lead, passage.sentence])
        return None

    def _is_telling(self, passage: Passage) -> bool:
        """One word in common tells nothing new of a sentence that the reasoner has read."""
        has_category = self._question.category in lexicon.content_lemmas(passage.sentence.text)
        is_news = (
            len(self._wanted) > 1 or has_category or not passage.sentence.claims or self._defines(passage)
        )
        is_stated = not (
            spans.is_supposition(passage.sentence.text)
            or spans.is_only_meant(passage.sentence.text, self._text)
            or spans.swaps_roles(passage.text, self._text)
        )
        return is_news and is_stated and spans.has_names_of(self._text, passage.text)

    def _defines(self, passage: Passage) -> bool:
        return bool(passage.lead) and spans.defines(passage.sentence.text, self._text)

    def _may_answer(self, passage: Passage) -> bool:
        question, said = self._question, passage.sentence.claims
        missing = self._wanted - passage.words
        is_covered = not missing or (missing <= _LIGHT_VERBS and len(passage.words) > 1)
        if not is_covered or not (passage.own_words or self._defines(passage)):
            return False
        if spans.is_doubted(passage.text, self._text, is_closed=question.asks == ""):
            return False
        if question.asks == "":
            # The rules may have missed what a pronoun means, or read the same words in two ways.
            is_in_doubt = passage.words != passage.own_words or spans.restates(passage.text, self._text)
            return _speaks_to(said, question) or (is_in_doubt and not _is_at_odds(said, question))
        return not _is_at_odds(said, question) and spans.could_tell(passage.text, self._text, question.asks)


def _citing(short: str, sentences: Sequence[Sentence]) -> Answer:
    quote = " ".join(sentence.text for sentence in sentences)
    support = list({sentence.memory.id: sentence.memory for sentence in sentences}.values())
    return Answer(short, f"{capitalised(short)}. Memory says: “{quote}”", "quoted", support=support)


def _is_at_odds(said: Sequence[Held], question: Question) -> bool:
    """Whether the claims are a rule, were turned down by the reasoner, or have the roles reversed."""
    patterns = [query.pattern for query in question.queries]
    asked = [parts for pattern in patterns if (parts := rivals.split(pattern)) and parts[1] is not None]
    for claim in said:
        if claim.statement.operator == IMPLICATION or claim.is_denial != question.is_negative:
            return True
        # A claim leaves out the "very" that "How hot?" asks for.
        is_matched = any(unify(pattern, claim.statement, {}) is not None for pattern in patterns)
        if is_matched and question.category != "measure":
            return True
        subject, link, value = rivals.split(claim.statement) or (None, None, None)
        if any(
            link == relation and (subject == target or value == agent) for agent, relation, target in asked
        ):
            return True
    return False


def _speaks_to(said: Sequence[Held], question: Question) -> bool:
    """Whether a sentence with these claims is not known to miss the question's point."""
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

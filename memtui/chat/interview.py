"""The app asks about a subject, for what it does not yet know."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass

from memtui.datatypes.memories import Draft
from memtui.datatypes.replies import Kept, Remark, Reply
from memtui.datatypes.turns import Line
from memtui.errors import MemtuiError
from memtui.language import lexicon, vocabulary
from memtui.language.nouns import subject_nouns
from memtui.language.readers.questions import read_question
from memtui.language.referents import UNKNOWN, USER, Discourse, Noun
from memtui.language.to_english import Forms
from memtui.memory.answering.reasoned.finding import Finder
from memtui.memory.beliefs import rivals
from memtui.memory.beliefs.evidence import evidence_for
from memtui.memory.service import MemoryService
from memtui.store.beliefs.inputs import StoredInputs
from memtui.store.connection import Connection
from ona.reasoner import Reasoner
from ona.terms import PROPERTIES, Term, atom, inheritance, relation

_MAX_PEERS = 5
_SKIP = re.compile(
    r"(?i)(?:skip|pass|next|no idea|not sure|nothing|none|nowhere|(?:i )?(?:don['’]?t|do not) know)\W*"
)
_STOP = re.compile(r"(?i)(?:stop|done|enough|quit|bye|that['’]?s all)\W*")
_VERDICT = re.compile(r"(?i)(?:(y|yes|yeah|yep)|n|no|nope)\W*")


@dataclass(frozen=True, slots=True)
class _Gap:
    """Something to ask, as the forms of a verb phrase such as "lives in". `asks` is empty for yes or no."""

    asks: str
    forms: tuple[str, ...]
    # The memories that suggested it.
    memory_ids: tuple[int, ...] = ()


_KIND = _Gap("What", ("is", "are", "is not", "are not"))
_OF_THINGS = [_Gap("Where", ("is in", "are in"))]
_OF_PEOPLE = [
    _Gap("Where", ("lives in", "live in")),
    _Gap("Where", ("works at", "work at")),
    _Gap("What", ("likes", "like")),
]


class Interview:
    def __init__(self, service: MemoryService) -> None:
        self._service = service
        self._subject: Noun | None = None
        self._gap = _KIND
        self._asked: set[tuple[str, ...]] = set()

    @property
    def is_running(self) -> bool:
        return self._subject is not None

    async def start(self, text: str) -> Remark:
        words = lexicon.tokens_of(text.rstrip(".?!"))
        nouns = subject_nouns(words, Discourse(), is_plural=None, is_particular=False) if words else []
        if len(nouns) != 1 or not (nouns[0].spoken or nouns[0].term == USER):
            raise MemtuiError("Name one subject, as in *interview=Ada, *interview=my car or *interview=me.")
        self._subject, self._asked = nouns[0], set()
        opening = Line(
            "muted", "Answer in a word or a sentence. “skip” passes, and “stop” ends the interview."
        )
        question = await self._next(nouns[0])
        return Remark([opening] * self.is_running + question.lines, question.memory_ids)

    def end(self) -> Remark:
        self._subject = None
        return Remark([Line("muted", "The interview is over.")])

    async def take(self, line: str) -> AsyncIterator[Reply]:
        subject = self._subject
        if subject is None or _STOP.fullmatch(line):
            yield self.end()
            return
        if not _SKIP.fullmatch(line) and (text := await self._as_statement(subject, line)):
            yield Kept([await self._service.remember(text)])
        yield await self._next(subject)

    async def _as_statement(self, subject: Noun, line: str) -> str:
        gap, verdict = self._gap, _VERDICT.fullmatch(line)
        if verdict:
            return "" if gap.asks else f"{_clause(subject, gap.forms, is_negative=not verdict[1])}."
        if not gap.asks or (await self._service.preview(Draft(line))).reading.claims:
            return line
        opening, words = _clause(subject, gap.forms).split(), line.rstrip(". ").split()
        first = words[0].lower()
        if first in lexicon.PREPOSITIONS and opening[-1] in lexicon.PREPOSITIONS:
            opening.pop()
        if first in lexicon.FUNCTION_WORDS and first != "i":
            words[0] = first
        elif gap is _KIND and len(words) == 1 and not subject.is_plural and "NOUN" in lexicon.lemmas(first):
            words = [lexicon.article(first), first] if not lexicon.is_quality(first) else words
        return " ".join([*opening, *words]) + "."

    async def _next(self, subject: Noun) -> Remark:
        async with self._service.parts.store.read() as db:
            for gap in await _gaps(db, subject):
                if gap.forms[:1] not in self._asked and not await _is_known(db, _question(subject, gap, "I")):
                    self._asked.add(gap.forms[:1])
                    self._gap = gap
                    break
            else:
                self._subject = None
                return Remark([Line("muted", f"I have no more questions about {subject.text}.")])
        await self._service.turn_to(subject)
        return Remark([Line("good", _question(subject, gap, "you"))], list(gap.memory_ids))


async def _gaps(db: Connection, subject: Noun) -> list[_Gap]:
    """What it is, then what is known of others of its kind, then what one would ask of anyone."""
    reasoner = Reasoner(StoredInputs(db))

    async def holding(pattern: Term) -> list[Term]:
        found = (await reasoner.ask(pattern, guess=False)).beliefs
        return [belief.statement for belief in found if belief.truth.frequency > 0.5]

    kinds = [
        one.parts[1] for one in await holding(inheritance(subject.term, UNKNOWN)) if not one.parts[1].parts
    ]
    members = [
        one.parts[0] for kind in kinds[:_MAX_PEERS] for one in await holding(inheritance(UNKNOWN, kind))
    ]
    gaps = [] if kinds or subject.term == USER or subject.head in vocabulary.PEOPLE else [_KIND]
    for peer in [member for member in dict.fromkeys(members) if member != subject.term][:_MAX_PEERS]:
        for pattern in (relation(peer, atom("?2"), UNKNOWN), inheritance(peer, UNKNOWN)):
            found = (await reasoner.ask(pattern, guess=False)).beliefs
            evidence = await evidence_for(db, found)
            for belief in found:
                sources = tuple(claim.memory_id for claim in evidence.of(belief))
                gaps += (
                    _gap_like(belief.statement, evidence.wording(belief), sources) if belief.is_stated else []
                )
    heads = {subject.head, *(kind.text.rpartition("_")[2] for kind in kinds)}
    is_person = (
        subject.term == USER or not heads.isdisjoint(vocabulary.PEOPLE) or (subject.is_name and not kinds)
    )
    return gaps + (_OF_PEOPLE if is_person else [] if subject.member else _OF_THINGS)


def _gap_like(statement: Term, wording: dict[str, Forms], sources: tuple[int, ...]) -> list[_Gap]:
    parts = rivals.split(statement)
    if parts and parts[1] is None and parts[2].operator == PROPERTIES:
        forms = wording.get(f"predicate {parts[2]}")
        is_measure = parts[2].text[1].isdigit()
        return [_Gap("", tuple(forms), sources)] if forms and not is_measure else []
    if (
        not parts
        or parts[1] is None
        or not (forms := wording.get(f"verb {parts[1]}"))
        or forms[0] == forms[1]
    ):
        return []
    is_located = forms[0].rpartition(" ")[2] in ("in", "at", "on")
    return [
        _Gap(
            "What" if not is_located else "When" if rivals.is_time(parts[2]) else "Where",
            tuple(forms),
            sources,
        )
    ]


async def _is_known(db: Connection, question: str) -> bool:
    return bool(await Finder(db, read_question(question), {}).firm())


def _name(subject: Noun, user: str) -> str:
    """`user` is "I" in the user's own words, and "you" in what is said to them."""
    return user if subject.term == USER else subject.text if user == "you" else " ".join(subject.spoken)


def _clause(subject: Noun, forms: tuple[str, ...], *, is_negative: bool = False) -> str:
    form = forms[2 * is_negative + subject.is_plural]
    if subject.term == USER and form.startswith("are"):
        form = "am" + forms[2 * is_negative].removeprefix("is")
    text = f"{_name(subject, 'I')} {form}"
    return text[0].upper() + text[1:]


def _question(subject: Noun, gap: _Gap, user: str) -> str:
    verb, *rest = gap.forms[1].split()
    if verb in lexicon.AUXILIARIES - {"have", "do"}:
        auxiliary, *rest = gap.forms[subject.is_plural].split()
        auxiliary = "am" if auxiliary == "are" and _name(subject, user) == "I" else auxiliary
    else:
        auxiliary, rest = "do" if subject.is_plural else "does", [verb, *rest]
    rest = rest[:-1] if gap.asks in ("Where", "When") else rest
    text = " ".join([gap.asks, auxiliary, _name(subject, user), *rest]).strip()
    return f"{text[0].upper()}{text[1:]}?"

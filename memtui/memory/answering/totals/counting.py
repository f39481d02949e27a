"""Counting the things or the occasions that several sentences name, each once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memtui.datatypes.replies import Answer
from memtui.language import lexicon, voices
from memtui.language.inquiry import inquiry_of
from memtui.memory.answering import statements
from memtui.memory.answering.dates.happenings import dated
from memtui.memory.answering.dates.periods import on
from memtui.memory.answering.dates.windows import Window
from memtui.memory.answering.quoted import embedded_reading
from memtui.memory.answering.quoted.passages import Excerpt
from memtui.memory.answering.statements import Statements, said_on, stems, worked_out
from memtui.memory.answering.totals import summing
from memtui.memory.answering.totals.amounts import amounts_in
from memtui.memory.answering.totals.questions import Total

_READ = 8
# In log-odds. An item between the two leaves the count in doubt.
_SURE, _DOUBTFUL = 0.5, -0.5


@dataclass(frozen=True)
class _Item:
    name: str
    passage: Excerpt
    support: float


async def count(said: Statements, asked: Total, window: Window | None) -> Answer | None:
    """None if a sentence gives the number itself, or it is unclear what counts."""
    question = f"Which {asked.things} {asked.rest}?"
    is_of_times = asked.kind == "time"
    words = asked.rest if is_of_times else question
    passages = summing.relevant(await said.about(words, summing.SEARCHED), words)[:_READ]
    if len(passages) < 2 or any(_gives_a_number(one, asked.kind) for one in passages):
        return None
    found = await (_occasions if is_of_times else _things)(said, words, passages)
    found = [one for one in found if summing.is_within(window, one.passage, 0)]
    items: list[_Item] = []
    for one in sorted(found, key=lambda one: -one.support):
        if one.support > _DOUBTFUL and not any(_is_same(asked, one, other) for other in items):
            items.append(one)
    if len(items) < 2 or any(one.support < _SURE for one in items):
        return None
    items.sort(key=lambda one: one.passage.order)
    workings = [f"{one.name}, said on {on(said_on(one.passage))}" for one in items]
    answer = worked_out(str(len(items)), [*workings, summing.INCOMPLETE], [one.passage for one in items])
    return replace(answer, items=[one.name for one in items])


def _gives_a_number(passage: Excerpt, kind: str) -> bool:
    is_repeated = kind == "time" and re.search(r"(?i)\btwice\b", passage.sentence)
    return bool(is_repeated) or any(one.is_of(kind) and one.value > 1 for one in amounts_in(passage.sentence))


async def _things(said: Statements, question: str, passages: Sequence[Excerpt]) -> list[_Item]:
    readings = await embedded_reading.read(said.reader, inquiry_of(question), passages) if said.reader else []
    found = []
    for one in readings:
        place = one.passage.text.places_in(*one.span)
        passage = Excerpt(one.passage.text, place[0]) if place else one.passage
        offset = max(0, one.span[0] - passage.span[0])
        if statements.is_asserted(passage, offset) and not statements.is_anothers(
            question, passage.sentence, offset
        ):
            names = re.split(r", (?:and )?| and ", one.answer)
            found += [_Item(name, passage, one.support) for name in names if stems(name)]
    return found


async def _occasions(said: Statements, question: str, passages: Sequence[Excerpt]) -> list[_Item]:
    """The times at which the user did a thing. One that has no date may be any of the others."""
    told = [
        (one, dated(one, offset))
        for one in passages
        if statements.is_asserted(one, offset := statements.place_of(question, one.sentence))
        and statements.is_past(one.sentence)
        and statements.has_names(question, one)
        and not statements.is_anothers(question, one.sentence, offset)
    ]
    texts = [one.for_reading(one.span, with_names=True) for one, _ in told]
    chances = (
        await said.reader.decide(voices.asked_in_third_person(f"{question}?"), texts) if said.reader else []
    )
    return [
        _Item(str(when.period) if when else "With no date", one, _SURE if when else 0)
        for (one, when), (yes, _) in zip(told, chances, strict=False)
        if yes > 0.5
    ]


def _is_same(asked: Total, one: _Item, other: _Item) -> bool:
    if asked.kind == "time":
        return not summing.are_apart(one.passage, other.passage)
    first, second = (stems(it.name) - stems(lexicon.singular(asked.kind)) for it in (one, other))
    return first <= second or second <= first or len(first & second) > 1

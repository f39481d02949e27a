"""Counting the things or the occasions that several sentences name, each once."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memtui.datatypes.replies import Answer
from memtui.language import voices
from memtui.memory.answering import items, statements
from memtui.memory.answering.dates.happenings import dated
from memtui.memory.answering.dates.periods import on
from memtui.memory.answering.dates.windows import Window
from memtui.memory.answering.items import Item
from memtui.memory.answering.quoted.passages import Excerpt
from memtui.memory.answering.statements import Statements, said_on, stems, worked_out
from memtui.memory.answering.totals.amounts import amounts_in
from memtui.memory.answering.totals.questions import Total
from memtui.memory.answering.totals.summing import are_apart, is_within

_MOST_OCCASIONS = 20
# How many words after its number a noun may stand.
_REACH = 5


async def count(said: Statements, asked: Total, window: Window | None) -> Answer | None:
    """None if a sentence gives the number itself, or it is unclear what counts."""
    is_of_times = asked.kind == "time"
    passages = await items.sentences_on(
        said, asked.rest if is_of_times else f"Which {asked.things} {asked.rest}?"
    )
    if len(passages) < 2 or any(_gives_a_number(one, asked.kind) for one in passages):
        return None
    if is_of_times:
        found = await _occasions(said, asked.rest, passages[:_MOST_OCCASIONS], window)
    else:
        mentions = await items.named_in(said, asked.things, asked.rest, passages)
        found = items.each_once(
            [one for one in mentions if is_within(window, one.passage, one.offset)], asked.things
        )
    if len(found) < 2:
        return None
    workings = [*(f"{one.name}, said on {on(said_on(one.passage))}" for one in found), items.INCOMPLETE]
    answer = worked_out(f"{len(found)} {asked.things}", workings, [one.passage for one in found])
    return replace(answer, items=[one.name for one in found])


def _gives_a_number(passage: Excerpt, kind: str) -> bool:
    """True of "three cakes", "three of her cakes" and "twice"."""
    sentence = passage.sentence
    if kind == "time" and re.search(r"(?i)\btwice\b", sentence):
        return True
    return any(
        one.is_of(kind) or stems(kind) <= stems(" ".join(sentence[one.span[1] :].split()[:_REACH]))
        for one in amounts_in(sentence)
        if one.value > 1 and (one.is_of(kind) or sentence.startswith(" of ", one.span[1]))
    )


async def _occasions(
    said: Statements, deed: str, passages: Sequence[Excerpt], window: Window | None
) -> list[Item]:
    """The times at which the user did a thing. Empty if one has no date, and so may be a repeat."""
    told = {
        one: offset
        for one in sorted(passages, key=lambda one: one.order)
        if statements.is_asserted(one, offset := statements.place_of(deed, one.sentence))
        and statements.is_past(one.sentence)
        and statements.has_names(deed, one)
        and not statements.is_anothers(deed, one.sentence, offset)
        and is_within(window, one, offset)
    }
    texts = [one.for_reading(one.span, with_names=True) for one in told]
    chances = await said.reader.decide(voices.asked_in_third_person(f"{deed}?"), texts) if said.reader else []
    found: list[Item] = []
    for one in (one for one, (yes, _) in zip(told, chances, strict=False) if yes > 0.5):
        if not (when := dated(one, told[one])):
            return []
        if all(are_apart(one, other.passage) for other in found):
            found.append(Item(str(when.period), one, told[one]))
    return found

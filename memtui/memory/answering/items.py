"""The things of a kind that the user's sentences name, for counting them or putting them in order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memtui.language import lexicon
from memtui.language.inquiry import inquiry_of
from memtui.memory.answering.quoted import embedded_reading
from memtui.memory.answering.quoted.passages import Excerpt
from memtui.memory.answering.statements import Statements, is_anothers, is_asserted, stems
from memtui.models.embedded import Reader

INCOMPLETE = "This is what I found, so there may be more"
_SEARCHED, _READ = 20, 8
# In the reranker's scores.
_LEAST_RELEVANCE, _FURTHEST_BEHIND = -8.0, 10.0
# In log-odds. An item between the two leaves the whole list in doubt.
_SURE, _DOUBTFUL = 0.5, -0.5


@dataclass(frozen=True)
class Item:
    name: str
    passage: Excerpt
    # Where in the sentence it stands.
    offset: int
    support: float = _SURE


async def sentences_on(said: Statements, question: str) -> list[Excerpt]:
    """All that may bear on the question, best first."""
    found = await said.about(question, _SEARCHED)
    least = max(_LEAST_RELEVANCE, found[0].relevance - _FURTHEST_BEHIND) if found else 0
    return [one for one in found if one.relevance >= least]


async def named_in(said: Statements, kind: str, deed: str, passages: Sequence[Excerpt]) -> list[Item]:
    """Each mention of such a thing, as for the kind "films" and the deed "did I see"."""
    if said.reader is None:
        return []
    question, found = f"Which {kind} {deed}?", []
    for one in await embedded_reading.read(said.reader, inquiry_of(question), passages[:_READ]):
        passage = Excerpt(one.passage.text, [*one.passage.text.places_in(*one.span), one.passage.place][0])
        offset = max(0, one.span[0] - passage.span[0])
        is_own = is_asserted(passage, offset) and not is_anothers(question, passage.sentence, offset)
        if is_own and one.support > _DOUBTFUL:
            names = re.split(r", (?:and )?| and ", one.answer)
            found += [Item(name, passage, offset, one.support) for name in names if stems(name)]
    return [one for one in found if await _is_of_the_kind(said.reader, kind, one)]


def each_once(mentions: Sequence[Item], kind: str) -> list[Item]:
    """One mention of each thing, the oldest first. Empty if it is doubtful whether one of them counts."""
    found: list[Item] = []
    for one in sorted(mentions, key=lambda one: -one.support):
        if not any(_is_same(stems(one.name) - stems(kind), stems(it.name) - stems(kind)) for it in found):
            found.append(one)
    is_sure = all(one.support >= _SURE for one in found)
    return sorted(found, key=lambda one: one.passage.order) if is_sure else []


def _is_same(one: set[str], other: set[str]) -> bool:
    return one <= other or other <= one or len(one & other) > 1


async def _is_of_the_kind(reader: Reader, kind: str, item: Item) -> bool:
    """The reader takes some answer from any sentence, so each is asked about again, with no sentence."""
    *modifiers, head = kind.rpartition(" of ")[2].split()
    # As in "the film Heat" and "a trip to Rome".
    lead = " ".join(item.passage.sentence[: item.offset].split()[-2:])
    if stems(head) <= stems(f"{lead} {item.name}"):
        return True
    one = " ".join([*modifiers, lexicon.singular(head)])
    ((yes, no),) = await reader.decide(f"Is {item.name} a kind of {one}?", [f"{item.name}."])
    return yes > no

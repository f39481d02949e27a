"""Whether a line asks to forget something, and which memories it means."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from memtui.datatypes.memories import Draft, StoredMemory
from memtui.language import intents, lexicon
from memtui.language.forget_requests import ForgetRequest, requests_in
from memtui.language.verb_senses import EXAMPLES, Sense, known_sense
from memtui.memory.service import MemoryService
from memtui.models.chat import ModelError
from memtui.models.embedded import Embedder

_CANDIDATES = 200
_MAX_CLOSE = 3
# A verb has the sense whose nearest examples are nearest to it.
_NEAREST_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class Matches:
    best: list[StoredMemory] = field(default_factory=list)
    # Those that are only near in meaning, or share some of the words.
    close: list[StoredMemory] = field(default_factory=list)
    # False for "forget everything".
    names_something: bool = True


async def matches_for(service: MemoryService, line: str, last_shown: Sequence[int]) -> Matches | None:
    """The memories that a request to forget may mean.

    None unless the line asks to forget. "That" means `last_shown`, or else the newest memory.
    """
    for request in requests_in(line):
        if request.may_correct and await _is_correction(service, line):
            return None
        exact = await _with_all_words(service, request.topic)
        if (exact or not request.is_doubtful) and await _asks_to_forget(service, request, line, bool(exact)):
            return await _matches(service, request, exact, last_shown)
    return None


async def _is_correction(service: MemoryService, line: str) -> bool:
    claims = (await service.preview(Draft(line))).reading.claims
    return any(claim.force == "corrects" for claim in claims)


async def _asks_to_forget(service: MemoryService, request: ForgetRequest, line: str, has_match: bool) -> bool:
    if known_sense(request.verb) is not None:
        return True
    if intents.summary_topic(line) is not None or intents.is_request(line):
        return False
    try:
        return await _sense_of(service.parts.embedder, request.verb) == request.needed
    except ModelError:
        # The verb may mean anything, so it is worth asking only where the rest of the line fits.
        return has_match or (request.points_back and request.is_addressed)


async def _sense_of(embedder: Embedder, verb: str) -> Sense:
    # Imported here, because numpy would slow every start.
    from memtui.memory.search.vectors import similarities

    (vector,) = await embedder.embed([f"{verb} that"], as_query=True)
    nearness: dict[Sense, float] = {}
    for sense, examples in EXAMPLES.items():
        others = await embedder.embed([f"{example} that" for example in examples], as_query=True)
        nearness[sense] = sum(sorted(similarities(vector, others))[-_NEAREST_EXAMPLES:])
    return max(nearness, key=lambda sense: (nearness[sense], sense == "other"))


async def _with_all_words(service: MemoryService, topic: str) -> list[StoredMemory]:
    if not (words := set(lexicon.content_lemmas(topic))):
        return []
    hits = await service.parts.search.find(topic, _CANDIDATES, by_meaning=False, memories_only=True)
    ids = [hit.id for hit in hits if words <= set(lexicon.content_lemmas(hit.text))]
    return await service.listing.memories(sorted(ids))


async def _matches(
    service: MemoryService, request: ForgetRequest, exact: list[StoredMemory], last_shown: Sequence[int]
) -> Matches:
    listing = service.listing
    if request.number is not None:
        return Matches(await listing.memories([request.number]))
    if request.points_back and not exact:
        return Matches(await listing.memories(last_shown) or await listing.newest_memories(1))
    if not lexicon.content_lemmas(request.topic):
        return Matches(names_something=False)
    # With its "my", a topic is near to all that the user said of themselves.
    topic = lexicon.without_function_words(request.topic)
    hits = await service.parts.search.find_as_able(topic, len(exact) + _MAX_CLOSE, memories_only=True)
    found = {memory.id for memory in exact}
    close = await listing.memories([hit.id for hit in hits if hit.id not in found][:_MAX_CLOSE])
    return Matches(exact, close) if exact else Matches(close)

"""New text that contradicts the ledger. The reasoner is given the facts that bear on it, and nothing else."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from memtui.claims import Claim
from memtui.language import lexicon, word_classes
from memtui.language.readers.text import read
from memtui.language.referents import Discourse
from memtui.memory.beliefs import rivals
from memtui.writer.ledger import Ledger, Sentence
from ona import Nar
from ona.terms import Term

_RELATED, _SECOND_HAND = 12, 4
_MIN_CONFIDENCE = 0.5
# A story tells lasting things in the past tense, which the reader would keep apart from the present.
_PRESENT = {"was": "is", "were": "are", "had": "has", "did": "does", "could": "can", "knew": "knows"}
_PRESENT |= {f"{verb}d": f"{verb}s" for verb in ("live", "love", "hate", "like", "dislike")}
_PRESENT |= {f"{verb}ed": f"{verb}s" for verb in ("own", "fear", "work", "belong")}
_PAST = re.compile(rf"\b(?:{'|'.join(_PRESENT)})\b(?! born)")
_HAS_COLOUR = re.compile(rf"^(\w+) has ({'|'.join(sorted(word_classes.members('colour')))}) (eyes|hair)\b")
# What a story changes as it goes.
_PASSING = lexicon.words(
    """happy sad angry calm tired awake asleep hungry thirsty cold hot warm wet dry ready sure alone afraid
    silent quiet loud open closed shut empty full dark light busy late early safe lost free sick well dead"""
)
_CHANGE = re.compile(
    r"(?i)\b(?:now|no longer|any ?more|again|finally|at last|by then|suddenly|became|later)\b"
)


def contradictions(ledger: Ledger, pins: Sequence[str], segment: str) -> Iterator[tuple[str, str]]:
    """Find each sentence of the segment that goes against earlier ones, and give it with those."""
    for sentence in ledger.read(segment):
        if _CHANGE.search(sentence.text):
            continue
        if not (claims := list(filter(_is_lasting, _claims_of(_resolved(sentence))))):
            continue
        related = ledger.bearing_on(str(sentence))[:_RELATED]
        related += [
            one for fact in related[:_SECOND_HAND] for one in ledger.bearing_on(fact.text)[:_SECOND_HAND]
        ]
        earlier = {pin: pin for pin in pins} | {str(one): _resolved(one) for one in related}
        if against := next(filter(None, (_against(claim, earlier) for claim in claims)), None):
            yield str(sentence), against


def _against(new: Claim, earlier: dict[str, str]) -> str:
    nar, sources = Nar(), {}
    held = [(shown, claim) for shown, text in earlier.items() for claim in _claims_of(text)]
    for shown, claim in held:
        sources[nar.tell(f"{claim.statement}. {{{claim.truth.frequency} {claim.truth.confidence}}}")] = shown
    is_affirmed = new.truth.frequency > 0.5
    # Each is a statement, and the side of it that the new claim rules out.
    ruled_out = [(new.statement, not is_affirmed)]
    if is_affirmed:
        ruled_out += [(other, True) for other in _rivals(new, [claim for _, claim in held])]
    for statement, side in ruled_out:
        belief = nar.ask(f"{statement}?").best
        is_firm = belief and not belief.is_guess and belief.truth.confidence >= _MIN_CONFIDENCE
        if belief and is_firm and abs(belief.truth.frequency - side) < 0.4:
            return " ".join(dict.fromkeys(sources[one] for one in sorted(belief.evidence) if one in sources))
    return ""


def _rivals(new: Claim, held: Sequence[Claim]) -> Iterator[Term]:
    yield from rivals.contraries_of(new.statement)
    aspect, own = rivals.aspect_of(new.statement, new.wording), rivals.split(new.statement)
    for old in held:
        other = rivals.split(old.statement)
        is_same_thing = own and other and own[0] == other[0] and own[2] != other[2]
        is_alike = aspect is not None and rivals.aspect_of(old.statement, old.wording) == aspect
        if is_same_thing and (is_alike or rivals.are_colours(new.statement, old.statement)):
            yield old.statement


def _is_lasting(claim: Claim) -> bool:
    parts = rivals.split(claim.statement)
    if parts is None or claim.force != "states":
        return False
    link = parts[1].text if parts[1] else ""
    return link not in lexicon.PLACE_PREPOSITIONS and parts[2].text.strip("[]") not in _PASSING


def _resolved(sentence: Sentence) -> str:
    if not sentence.about:
        return sentence.text
    pronoun, _, rest = sentence.text.partition(" ")
    return f"{sentence.about}'s {rest}" if pronoun in ("His", "Her") else f"{sentence.about} {rest}"


@lru_cache(maxsize=4096)
def _claims_of(text: str) -> tuple[Claim, ...]:
    present = _PAST.sub(lambda verb: _PRESENT[verb[0]], text)
    present = _HAS_COLOUR.sub(
        lambda m: f"{m[1]}'s {m[3]} {'are' if m[3] == 'eyes' else 'is'} {m[2]}", present
    )
    claims = read(present, Discourse(False, is_addressed=False)).claims
    # Narsese in a story is only text.
    return tuple(claim for claim in claims if claim.wording and not claim.is_event and claim.force != "ends")

"""The words round a statement that say how sure it is, and how it bears on what was said before."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memtui.claims import Bearing
from memtui.language import lexicon, times
from ona.truth import Truth

PROBABLY, THINKING, MAYBE = 0.7, 0.6, 0.4


@dataclass(frozen=True, slots=True)
class Frame:
    force: Bearing = "states"
    frequency: float = 1.0
    confidence: float = Truth().confidence

    def truth(self, is_negative: bool) -> Truth:
        return Truth(1 - self.frequency if is_negative else self.frequency, self.confidence)

    def within(self, outer: "Frame") -> "Frame":
        """A doubt or a correction at the start of a sentence covers all its clauses."""
        force = self.force if self.force != "states" or outer.force == "only" else outer.force
        return replace(self, force=force, confidence=min(self.confidence, outer.confidence))


def _opening(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"^(?:{phrases})(?: that)?(?: [,:–—-])? (?=\S)", re.IGNORECASE)


def _anywhere(phrases: str) -> re.Pattern[str]:
    # A capital inside a sentence makes the word a name.
    return re.compile(rf"(?:^(?i:{phrases})|(?: ,)? (?:{phrases}))(?: ,)?(?= |$)")


# Each cue is taken out of the sentence, or put in simpler words, and changes the frame.
_CUES: list[tuple[re.Pattern[str], str, Frame]] = [
    (
        _opening("(?:well|so|oh|ok|okay|yes|yeah|thanks) ,|hi|hello|hey|and|but|by the way|btw|fyi"),
        "",
        Frame(),
    ),
    (_opening("(?:please )?(?:remember|note)(?= that| [,:]| i | my )|of course|for the record"), "", Frame()),
    (_opening("i (?:can|must|should) tell you|i know(?= that)|i am (?:sure|certain)"), "", Frame()),
    (
        _opening("(?:no|sorry|wait|oops|whoops|rather) ,|correction|scratch that|(?:sorry )?i meant?"),
        "",
        Frame("corrects"),
    ),
    (_opening("(?:i was wrong|my mistake|my bad) [,:]"), "", Frame("corrects")),
    (re.compile(r"^((?i:my|our)|\w+'s) new (?=[\w ]+? (?:is|are) )"), r"\1 ", Frame("changes")),
    (re.compile(r"^(?i:(?:you can |please )?call me) (?=\w+$)"), "my name is ", Frame("adds")),
    (_opening("update :|from now on"), "", Frame("changes")),
    (
        _opening("i (?:think|believe|guess|suspect|suppose|heard|hear)|it seems"),
        "",
        Frame(confidence=THINKING),
    ),
    (re.compile(r" , i (?:think|believe|guess)$", re.IGNORECASE), "", Frame(confidence=THINKING)),
    (re.compile(r"^[Tt]here (is) (an? .+?) (?=(?:in|on|at|under) the )"), r"\2 \1 ", Frame()),
    (_anywhere("actually|in fact"), "", Frame("corrects")),
    (re.compile(r"\b(am|is|are|do|does|can|will) no longer\b"), r"\1 not", Frame("changes")),
    (re.compile(r"\bno longer\b"), "never", Frame("changes")),
    (_anywhere("anymore|any more$|any longer$|now|nowadays|these days|from now on"), "", Frame("changes")),
    (re.compile(r"(?: ,)? instead$"), "", Frame("corrects")),
    (re.compile(r"(?<!\bthe)(?<!\bmy)(?<!\ban)(?<!\bnot)(?<!'s) only\b"), "", Frame("only")),
    (_anywhere("also|too$|as well$"), "", Frame("adds")),
    (_anywhere("probably|most likely|presumably"), "", Frame(confidence=PROBABLY)),
    (_anywhere("apparently|supposedly|reportedly"), "", Frame(confidence=THINKING)),
    (_anywhere("maybe|perhaps|possibly"), "", Frame(confidence=MAYBE)),
    (re.compile(r"(?<= )(might|may|could)(?= (?:not |[a-z]))"), r"\1", Frame(confidence=MAYBE)),
    (re.compile(r"\bseems? to be\b"), "might be", Frame(confidence=THINKING)),
    (_anywhere("usually|often|mostly|generally|normally|typically"), "", Frame(frequency=0.85)),
    (re.compile(r"^most (?!of )", re.IGNORECASE), "", Frame(frequency=0.85)),
    (_anywhere("sometimes|occasionally"), "", Frame(frequency=0.6, confidence=THINKING)),
    (_anywhere("rarely|seldom|hardly ever"), "", Frame(frequency=0.15)),
    (_anywhere("|".join(sorted(lexicon.EMPHASIS))), "", Frame()),
    (re.compile(r" (?:a lot|much|again|at all|either|there)$|(?<= )much (?=\w+er than)"), "", Frame()),
]
# "Not always" and "not very" deny less than "not" does.
_WEAK_DENIAL = re.compile(
    r"\b(?:not|never) (?:always|very|quite|only|just|often|usually|entirely|completely)\b"
)


def unframed(tokens: Sequence[str]) -> tuple[list[str], Frame]:
    """The statement itself, and its frame. No words are left if the frame cannot be made out."""
    text, frame = " ".join(tokens), Frame()
    if _WEAK_DENIAL.search(text):
        return [], frame
    for _ in range(2):
        for cue, simpler, effect in _CUES:
            text, count = cue.subn(simpler, text)
            text = text.strip()
            if count:
                frame = _combined(frame, effect)
    return _with_time_last(text.split()), frame


def _combined(frame: Frame, effect: Frame) -> Frame:
    # The later force in this order wins: "Actually I like figs too" corrects nothing.
    order = ("states", "changes", "corrects", "only", "adds")
    force = max(frame.force, effect.force, key=order.index)
    return Frame(force, min(frame.frequency, effect.frequency), min(frame.confidence, effect.confidence))


def _with_time_last(words: list[str]) -> list[str]:
    if not words or words[0].lower() not in times.OPENERS | {"in", "on", "at"}:
        return words
    start = words[0].lower() not in times.OPENERS
    for end in range(min(5, len(words) - 2), start, -1):
        phrase = [word for word in words[start:end] if word != ","]
        if times.grain(phrase) and phrase[-1] not in lexicon.DETERMINERS and words[end] not in lexicon.BE:
            return [*words[end:], *[words[0].lower(), *words[1:end]][: end - (words[end - 1] == ",")]]
    return words

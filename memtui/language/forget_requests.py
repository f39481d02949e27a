"""Reading a request to forget: an order whose object is something that was said or is remembered."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from memtui.language import intents, lexicon, times
from memtui.language.mixed import looks_like_narsese
from memtui.language.orders import Order, clauses_of, order_in
from memtui.language.verb_senses import Sense, known_sense, respelled

# What an object is: words that were said, "that", a whole fact, or anything else.
_Kind = Literal["said", "pronoun", "fact", "thing"]

# More than this is a passage that was pasted.
_MAX_CHARACTERS = 400
# These take any object, since only a mind can do them.
_OF_THE_MIND = ("forget", "remember")
# Nouns with no content of their own, which stand for a piece of what was said.
_PIECE = (
    r"(?:memor(?:y|ies)|entr(?:y|ies)|stuff|info|information|data"
    r"|(?:note|thing|bit|part|fact|line|one|message|mention|record|detail|statement|sentence|comment|remark"
    r"|reference|belief|claim|item|trace)s?)"
)
_ALL = r"(?:what|whatever|everything|anything|all)"
_POINTS = r"(?:that|this|those|these|last|latest|previous|above)"
_HEAD = rf"(?:(?:the|my|your|an?|any|every|all|of|whole|old|{_POINTS}) )*{_PIECE}"
_LINK = r"(?:about|on|of|regarding|concerning|(?:related|relating|to do|referring) \w+|to|with|re)"
_TOLD = (
    r"(?:(?:i|we) (?:(?:should|not|have|had|just|ever|never|already|was) )*"
    r"(?:said|saying|told|telling|mentioned|wrote|written|typed|entered|shared|gave|given)"
    r"|you (?:(?:have|just|may) )*(?:know|have|got|remember|heard|learn\w+|stored|saved|kept|noted|recorded))"
    r"(?: to)?(?: you)?(?: earlier| before)?"
)
_SAID = re.compile(
    rf"(?:(?:{_ALL}|{_HEAD}) )?(?:that |which |where |when )?{_TOLD}(?: {_LINK})?(?: (?P<told>.+))?"
    rf"|(?:{_ALL}|{_HEAD}) (?:{_LINK}|where|saying|mentioning|(?:that|which)(?: says| mentions)?) (?P<of>.+)"
    rf"|(?=.*\b(?:{_POINTS}|memory)\b){_HEAD}"
)
_OPENS_AN_OBJECT = re.compile(rf"(?:{_ALL}|{_POINTS}|the|my|your|any|every) ")
_NAMED_PIECE = re.compile(rf"(?:the|that|my) (?P<topic>.+) {_PIECE}")
_NUMBERED = re.compile(rf"(?:{_HEAD} )?(?:number |# )?(?:\[ )?(?P<number>[0-9]{{1,16}})(?: \])?")
_OUT_OF_MEMORY = re.compile(
    r" (?:from|out of|off) (?:your \w+|(?:my |the )?(?:memor(?:y|ies)|records?|notes))$"
)
_OUT_OF_SOMETHING_ELSE = re.compile(r" (?:from|out of|off) (?:the|my|our|his|her|their) ")
_PRONOUN = re.compile(r"(?:all (?:of )?)?(?:that|this|it|those|these|them)(?: all)?")
_EVERYTHING = re.compile(r"everything|all|me|(?:all )?(?:of )?(?:my|your) (?:memor(?:y|ies)|notes|data)")
_SUBJECTS = frozenset({"i", "we", "he", "she", "they", "my", "our", "the"})
_CIRCUMSTANCES = frozenset(
    {"if", "when", "whenever", "unless", "once", "before", "after", "until", "till", "while", "each", "every"}
    | {*times.WEEKDAYS, *times.DAYS_FROM_NOW}
)


@dataclass(frozen=True, slots=True)
class ForgetRequest:
    """It is a request only if its verb has the sense that is `needed`."""

    verb: str
    # "keep" after a negation: "don't store that".
    needed: Sense
    topic: str = ""
    # Whether it may mean what was said last.
    points_back: bool = False
    number: int | None = None
    # It reads as well as a note, unless a memory has all the words of its topic.
    is_doubtful: bool = False
    is_addressed: bool = False
    # What follows it may say what is right: "scratch that, I live in Oslo".
    may_correct: bool = False


def requests_in(line: str) -> Iterator[ForgetRequest]:
    """The clauses of a line that have the form of a request to forget. It uses no model."""
    if len(line) > _MAX_CHARACTERS or looks_like_narsese(line):
        return
    if intents.pleasantry_in(line) not in ("", "retraction"):
        return
    clauses = clauses_of(line)
    for place, clause in enumerate(clauses):
        if not (order := order_in(clause)) or not (order.object or len(clauses) == 1):
            continue
        order = replace(order, verb=respelled(order.verb))
        # "Love it. Joyce is my favourite" is not worth loading a model for.
        is_aside = order.object == "it" and not order.is_addressed and known_sense(order.verb) is None
        if is_aside and not all(_is_comment(other) for other in clauses if other != clause):
            continue
        if request := _request_of(order, clauses[:place]):
            yield replace(request, may_correct=request.points_back and place < len(clauses) - 1)


def _request_of(order: Order, earlier: Sequence[str]) -> ForgetRequest | None:
    needed: Sense = "keep" if order.is_negated else "remove"
    words, is_from_memory = _OUT_OF_MEMORY.subn("", order.object)
    # The phrase gives the sense: "get that out of your memory".
    verb = "remove" if is_from_memory and known_sense(order.verb) is None else order.verb
    sense = known_sense(verb)
    if sense not in (needed, None) or not (words or sense):
        return None
    request = ForgetRequest(verb, needed, is_addressed=order.is_addressed)
    words = re.sub(r"^(?:all )?about ", "", words)
    if sense and (numbered := _NUMBERED.fullmatch(words)):
        return replace(request, number=int(numbered["number"]))
    kind, topic = _object_of(words)
    is_of_the_mind = bool(is_from_memory) or verb in _OF_THE_MIND
    if kind == "said":
        # Without such an opening, the verb may be a noun: "Bank details of Ada are in the drawer".
        if sense is None and not _OPENS_AN_OBJECT.match(words):
            return None
        is_elsewhere = _OUT_OF_SOMETHING_ELSE.search(topic) is not None or _has_circumstance(topic)
        is_doubtful = is_elsewhere and not is_of_the_mind and not re.search(_TOLD, words)
        points_back = not lexicon.without_function_words(topic) and not re.match(
            "everything|anything|all", words
        )
        return replace(request, topic=topic, points_back=points_back, is_doubtful=is_doubtful)
    if order.is_for_speaker and not is_from_memory:
        return None
    if kind == "pronoun":
        # In "the milk is off, throw it away", the line itself says what "it" is.
        told = [clause for clause in earlier if not _is_comment(clause)]
        is_of_words = is_of_the_mind or "that" in words or any(re.search(_TOLD, clause) for clause in told)
        if told and not (is_of_words or order.is_addressed):
            return None
        return replace(request, topic=re.sub(_TOLD, "", " ".join(told)), points_back=True)
    if sense is None:
        return None
    if kind == "fact" or is_from_memory:
        return replace(request, topic=topic)
    if _has_circumstance(" ".join([*earlier, words])):
        return None
    is_own = words.startswith("my ") and lexicon.PREPOSITIONS.isdisjoint(words.split())
    is_plain = is_of_the_mind or is_own or not topic
    return replace(request, topic=topic, is_doubtful=not is_plain)


def _object_of(words: str) -> tuple[_Kind, str]:
    """Its kind, and the words in it that tell which memory is meant."""
    if not words or _PRONOUN.fullmatch(words):
        return "pronoun", ""
    if _EVERYTHING.fullmatch(words):
        return "thing", ""
    if said := _SAID.fullmatch(words):
        return "said", said["told"] or said["of"] or ""
    first, *rest = words.split()
    if first == "that" and len(rest) > 1 and (rest[0] in _SUBJECTS or any(map(_is_finite_verb, rest[1:]))):
        return "fact", " ".join(rest)
    named = _NAMED_PIECE.fullmatch(words)
    return "thing", named["topic"] if named else words


def _is_finite_verb(word: str) -> bool:
    return word in lexicon.AUXILIARIES or any(lexicon.verb_lemmas(word, tag) for tag in ("VBZ", "VBD"))


def _has_circumstance(words: str) -> bool:
    """Whether they say when something is to be done, as a task does and a request to forget does not."""
    return any(word in _CIRCUMSTANCES or word.removesuffix("s") in times.WEEKDAYS for word in words.split())


def _is_comment(clause: str) -> bool:
    """Whether it is about the talk itself, as "oops" and "that was wrong" are."""
    words = clause.split()
    return len(words) == 1 or words[0] in ("that", "this", "it") or intents.is_pleasantry(clause)

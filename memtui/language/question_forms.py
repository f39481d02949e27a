"""A question turned back into the statements that would answer it."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memtui.language import lexicon, times, vocabulary
from memtui.language.referents import GAP
from memtui.language.shorthand import with_plain_amounts

_OPENING = re.compile(
    r"(?i)^(?:(?:so|and|but|ok|okay|hey|well|please|now) (?:, )?)*"
    r"(?:(?:(?:can|could) you )?(?:please )?(?:tell|remind) me"
    r"|do you (?:know|remember|recall|think)|is it true)?"
    r" ?(?:that |if |whether )?"
)
_TAIL = re.compile(
    r"(?i)(?: ,)? (?:or not|yes or no|again|please|at the moment|these days|nowadays|right now|now|so far"
    r"|(?:the )?most recently|lately|any ?more|too)$| , right$|(?<=[a-z]) last$"
    r"| , (?:express|answer|explain|say|reply|in one word|briefly)\b.*"
)
_NOISE = lexicon.EMPHASIS | {"ever", "also", "actually", "usually", "probably", "now"}
_EARLIER = re.compile(r"(?i) (?:previously|originally|formerly|earlier|at first|in the past)(?= |$)")
_BEFORE = re.compile(r"(?i) before(?: (?:that|then|this)| (.+))?$")
_AT_TIME = re.compile(rf"(?i) in (?:({'|'.join(sorted(times.MONTHS))}) )?((?:19|20)\d\d)$")
_ASKS_JOB = re.compile(
    r"(?i)what (?:(?:do|does) (?P<who>.+?) do(?: for (?:a living|work))?"
    r"|is (?P<owner>my|.+'s) (?:job|occupation|profession))"
)
_WHICH_OF_TWO = re.compile(r"(?i)(?:who|which|what) is (\w+er|more \w+)(?: [,:])? (.+?) or (.+)")
_BIRTHDAY = re.compile(r"is (?:my|(.+)'s) birthday")
_ASKS_WHEN = frozenset({"time", "day", "date", "year", "month"})
_WHERE_LINKS = ("in", "at", "on", "to", "for", "inside", "under", "behind", "beside", "near")


@dataclass(frozen=True, slots=True)
class Past:
    """Which part of the past is asked about."""

    # Set when the question says "before" or "used to", so that the present is no answer.
    is_explicit: bool = False
    # The words after "before".
    until: str = ""
    # The end of the year or month that is named.
    at: float | None = None


@dataclass(frozen=True, slots=True)
class Form:
    # In groups, likeliest first. The answers to one group are given together.
    statements: list[list[list[str]]]
    asks: str = ""
    # "Colour" in "what colour", "old" in "how old".
    category: str = ""


def trimmed(text: str) -> list[str]:
    """The question without the words that only make it polite or pressing."""
    words = _OPENING.sub("", " ".join(lexicon.tokens_of(with_plain_amounts(text).rstrip("?？!. "))), count=1)
    while (shorter := _TAIL.sub("", words)) != words:
        words = shorter
    return [word for word in words.split() if word not in _NOISE]


def without_past(words: Sequence[str]) -> tuple[list[str], Past]:
    text, marks = _EARLIER.subn("", " ".join(words))
    past = Past(is_explicit=bool(marks) or re.search(r"\bused? to\b", text) is not None)
    if re.search(r"(?i)\b(?:did|was|were|had|\w+ed)\b", text) is None and not past.is_explicit:
        return text.split(), past
    if match := _BEFORE.search(text):
        return text[: match.start()].split(), Past(True, match[1] or "")
    if match := _AT_TIME.search(text):
        month = time.strptime(match[1][:3], "%b").tm_mon if match[1] else 12
        return text[: match.start()].split(), replace(
            past, at=time.mktime((int(match[2]), month + 1, 1, 0, 0, 0, 0, 0, -1))
        )
    return text.split(), past


def form_of(words: list[str]) -> Form:
    if len(words) > 2 and words[0].lower() in lexicon.PREPOSITIONS and words[1] in lexicon.QUESTION_WORDS:
        words = [*words[1:], words[0].lower()]
    if job := _ASKS_JOB.fullmatch(" ".join(words)):
        owner = "I" if job["owner"] == "my" else (job["who"] or job["owner"].removesuffix("'s"))
        be, work = ("am", "work") if owner.upper() == "I" else ("is", "works")
        return Form(
            [[[*owner.split(), be, GAP], [*owner.split(), work, "as", GAP], [*words[2:], "is", GAP]]],
            "what",
            "job",
        )
    first, rest = words[0].lower(), words[1:]
    if " ".join(words).lower() in ("who am i", "what is my name"):
        return Form([[["my", "name", "is", GAP], ["I", "am", GAP]]], first, "name" * (first == "what"))
    if choice := _WHICH_OF_TWO.fullmatch(" ".join(words)):
        pairs = ((choice[2], choice[3]), (choice[3], choice[2]))
        return Form([[f"{one} is {choice[1]} than {other}".split() for one, other in pairs]], "which")
    if first in lexicon.AUXILIARIES:
        return Form([list(_uninverted(first, rest))])
    if first not in lexicon.QUESTION_WORDS:
        return Form([[words]])
    if first in ("how", "whose"):
        # An owner is a part of a term, which no pattern can ask for.
        return _how(rest) if first == "how" else Form([], first)
    if first in ("where", "when", "why"):
        return _adverbial(first, rest)
    return _nominal(first, rest)


def _nominal(first: str, rest: list[str]) -> Form:
    if rest[:2] in (["kind", "of"], ["type", "of"], ["sort", "of"]):
        rest = rest[2:]
    named = 0 if first in ("who", "whom") else _length_of_category(rest)
    category, rest = lexicon.singular(rest[named - 1]) if named else "", rest[named:]
    if category in _ASKS_WHEN:
        return _adverbial("when", rest)
    if rest[-1:] in (["called"], ["named"]):
        category, rest = "name", rest[:-1]
    elif len(rest) > 2 and rest[-1] == "name" and rest[-2].endswith("'s"):
        plain = [*rest[:-2], rest[-2].removesuffix("'s")]
        return Form([_with_ending(rest, [GAP]), _with_ending(plain, [GAP])], "what", "name")
    as_subject, as_object = [[GAP, *rest]], _with_ending(rest, [GAP]) + _with_gap_inside(rest, [GAP])
    if first in ("who", "whom") and not vocabulary.GIVING_VERBS.isdisjoint(rest[2:]):
        # "Who did Bo give the book?" leaves out its "to".
        as_object += _with_ending(rest, ["to", GAP])
    if category and len(rest) > 1 and rest[0] == "is" and not _is_a_description(rest[1:]):
        # "What colour is my car?" is also answered by "My car's colour is red."
        as_object += [[*rest[1:-1], f"{rest[-1]}'s", category, "is", GAP]]
    # "What is a cat?" asks what cats are, sooner than which things are cats.
    asks = "who" if first in ("who", "whom") else "what"
    return Form([as_object, as_subject, _filed_otherwise(rest, category)], asks, category)


def _filed_otherwise(rest: list[str], category: str) -> list[list[str]]:
    """Each of "my sons" is filed as my son, and "the deadline is Friday" as "is on Friday"."""
    if rest[:2] == ["are", "my"] and lexicon.is_known_plural(rest[-1]):
        return [[GAP, "is", *rest[1:-1], lexicon.singular(rest[-1])]]
    is_dated = rest[:1] == ["is"] and rest[-1] in ("date", "deadline", "birthday", "anniversary")
    return _with_ending(rest, ["on", GAP]) if is_dated and not category else []


def _is_a_description(words: Sequence[str]) -> bool:
    """As in "Which car is fast?" and "Which car is the fastest?"."""
    last = words[-1]
    is_superlative = last.endswith("est") and "NOUN" not in lexicon.lemmas(last)
    return last.islower() and lexicon.is_quality(last) and (len(words) == 1 or is_superlative)


def _length_of_category(rest: Sequence[str]) -> int:
    """How many words follow "what" or "which" before the verb."""
    auxiliary = next((place for place, word in enumerate(rest[:4]) if word in lexicon.AUXILIARIES), None)
    if auxiliary is not None and all(map(lexicon.is_content_word, rest[:auxiliary])):
        return auxiliary
    is_noun = len(rest) > 1 and "NOUN" in lexicon.lemmas(rest[0])
    return int(
        is_noun and any(lexicon.verb_lemmas(rest[1], tag) for tag in ("VBZ", "VBD", "VB")) and len(rest) > 2
    )


def _adverbial(asks: str, rest: list[str]) -> Form:
    plain = _with_ending(rest, [])
    if asks == "why":
        return Form([plain], asks)
    if rest[-1:] and rest[-1] in lexicon.PREPOSITIONS:
        return Form([_with_ending(rest, [GAP])], asks)
    links = _WHERE_LINKS if asks == "where" else _WHERE_LINKS[:3]
    gaps = [[link, GAP] for link in links]
    asked = [one for gap in gaps for one in _with_ending(rest, gap) + _with_gap_inside(rest, gap)]
    whose = _BIRTHDAY.fullmatch(" ".join(rest)) if asks == "when" else None
    born = [[*(whose[1] or "I").split(), "was", "born", "on", GAP]] if whose else []
    return Form([asked + plain, born], asks)


def _how(rest: list[str]) -> Form:
    if rest[:1] == ["many"] and (length := _length_of_category(rest[1:])):
        return Form([_with_ending(rest[1 + length :], rest[1 : 1 + length])], "how_many")
    if len(rest) > 2 and rest[1] in lexicon.BE:
        return Form([_with_ending(rest[1:], [GAP])], "what", "age" if rest[0] == "old" else "measure")
    if rest[:1] == ["much"] and rest[1:2] in (["do"], ["does"], ["did"]):
        return Form([_with_ending(rest[1:], [GAP])], "what", "amount")
    if rest[:1] and rest[0] in lexicon.BE:
        return Form([_with_ending(rest, [GAP])], "what", "quality")
    return Form([_with_ending(rest, [])], "how")


def _with_ending(rest: list[str], ending: list[str]) -> list[list[str]]:
    if rest and rest[0] in lexicon.AUXILIARIES:
        return list(_uninverted(rest[0], [*rest[1:], *ending]))
    # As in "Tell me where Ada lives".
    return [[*rest, *ending]] if len(rest) > 1 else []


def _with_gap_inside(rest: list[str], gap: list[str]) -> list[list[str]]:
    """ "What did Bo give to Ada?" asks for what comes before the preposition."""
    places = [p for p, word in enumerate(rest) if p > 2 and word in lexicon.PREPOSITIONS | times.OPENERS]
    return [one for p in places[:2] for one in _with_ending([*rest[:p], *gap, *rest[p:]], [])]


def _uninverted(auxiliary: str, rest: Sequence[str]) -> Iterator[list[str]]:
    for cut in range(1, min(len(rest), 9)):
        yield [*rest[:cut], auxiliary, *rest[cut:]]

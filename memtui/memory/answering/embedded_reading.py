"""Reading the best passages with the embedded reader, which then weighs each of its own answers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import log

from memtui.language import voices
from memtui.language.inquiry import Inquiry
from memtui.memory.answering import checks
from memtui.memory.answering.checks import Reading
from memtui.memory.answering.passages import Passage
from memtui.models.embedded import Reader

# All in log-odds. docs/evaluations.md says how they were set.
_FOR_ITS_OWN_SENTENCE = 0.4
_LEAD_OF_ANOTHER_PERSON = 1.0
_DOUBT_OF_A_VERDICT = 1.0
# A small model says no wherever a text is silent, so a no must also fit better than a yes by this much.
_LEAD_OF_A_NO = 1.0
# Below this an answer has no chance, and is not looked into further.
_HOPELESS = -2.0
_TINY = 1e-6
_REJECTED = re.compile(r" (?:instead of|rather than) (?:(?:an?|the) )?([\w.+#-]*\w)(?: [A-Z]\w*)*")


async def read(reader: Reader, inquiry: Inquiry, passages: Sequence[Passage]) -> list[Reading]:
    """The answers that pass the checks, each with its support."""
    found: list[Reading] = []
    # An assistant's text has no name for the user, so it is asked the question as it was put.
    for is_assistants in (False, True):
        question = inquiry.timeless if is_assistants else voices.asked_in_third_person(inquiry.timeless)
        own = [passage for passage in passages if passage.text.is_assistants == is_assistants]
        found += await (_verdicts if inquiry.is_closed else _answers)(reader, inquiry, question, own)
    return [one for one in found if one.support > _HOPELESS and not await _is_anothers(reader, inquiry, one)]


async def _answers(
    reader: Reader, inquiry: Inquiry, question: str, passages: Sequence[Passage]
) -> list[Reading]:
    found = await _checked_replies(reader, inquiry, question, {one: _in_setting(one) for one in passages})
    # Where its neighbours have led the reader astray, a relevant sentence gets a second try alone.
    failed = [
        one for one in passages if one.relevance > 0 and all(one is not other.passage for other in found)
    ]
    again = {one: one.for_reading(one.span) for one in failed if one.lead or one.window != one.span}
    found += await _checked_replies(reader, inquiry, question, again)
    # Its neighbours may be needed to understand a sentence, and may also distract from it.
    cases = [[(text, _as_read(one)) for text in (_in_setting(one.passage), _alone(one))] for one in found]
    distinct = list(dict.fromkeys(case for pair in cases for case in pair))
    odds = dict(zip(distinct, await reader.confirm(question, distinct), strict=True))
    return [
        replace(one, support=(odds[wide] + odds[narrow]) / 2 + _for_its_place(one))
        for one, (wide, narrow) in zip(found, cases, strict=True)
    ]


async def _checked_replies(
    reader: Reader, inquiry: Inquiry, question: str, texts: dict[Passage, str]
) -> list[Reading]:
    replies = await reader.read(question, [_without_the_rejected(inquiry, text) for text in texts.values()])
    return list(filter(None, (checks.checked(inquiry, *pair) for pair in zip(texts, replies, strict=True))))


def _without_the_rejected(inquiry: Inquiry, text: str) -> str:
    """A small model takes "tea instead of coffee" for either, so coffee goes unless it is asked about."""
    asked = inquiry.core.casefold()
    if _REJECTED.search(asked):
        return text
    return _REJECTED.sub(lambda one: one[0] if one[1].casefold() in asked else "", text)


async def _verdicts(
    reader: Reader, inquiry: Inquiry, question: str, passages: Sequence[Passage]
) -> list[Reading]:
    texts = list(map(_in_setting, passages))
    found = []
    for passage, text, (yes, no) in zip(passages, texts, await reader.decide(question, texts), strict=True):
        reading = checks.checked(inquiry, passage, "yes" if yes > no else "no")
        if reading is None:
            continue
        support = log((max(yes, no) + _TINY) / (1 - max(yes, no) + _TINY)) - _DOUBT_OF_A_VERDICT
        if no > yes and support > _HOPELESS:
            for_yes, for_no = await reader.confirm(question, [(text, "yes"), (text, "no")])
            support = min(support, for_no - for_yes - _LEAD_OF_A_NO)
        found.append(replace(reading, support=support))
    return found


async def _is_anothers(reader: Reader, inquiry: Inquiry, reading: Reading) -> bool:
    """Whether the sentence answers better when the question is asked of the sentence's own subject."""
    other = checks.question_of_another(inquiry, reading)
    if other is None:
        return False
    case = (_alone(reading), "yes" if inquiry.is_closed else _as_read(reading))
    (for_other,) = await reader.confirm(other, [case])
    (for_asked,) = await reader.confirm(voices.asked_in_third_person(inquiry.timeless), [case])
    return for_other > 0 and for_other - for_asked > _LEAD_OF_ANOTHER_PERSON


def _in_setting(passage: Passage) -> str:
    lead = passage.lead
    return f"{lead.for_reading(lead.span)}\n{passage.for_reading()}" if lead else passage.for_reading()


def _alone(reading: Reading) -> str:
    passage = reading.passage
    return _in_setting(passage) if passage.lead else passage.for_reading(reading.sentences)


def _as_read(reading: Reading) -> str:
    is_assistants = reading.passage.text.is_assistants
    return reading.words if is_assistants else voices.in_third_person(reading.words, voices.USER)


def _for_its_place(reading: Reading) -> float:
    start, stop = reading.passage.span
    return _FOR_ITS_OWN_SENTENCE if start <= reading.span[0] < stop else 0

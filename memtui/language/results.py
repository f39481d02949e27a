"""How things stand after a happening: who went to the kitchen is in the kitchen."""

from collections.abc import Iterator
from dataclasses import replace

from memtui.language import times, vocabulary
from memtui.language.facts import WHEN, WHERE, Fact, verb_predicate
from memtui.language.nouns import object_nouns
from memtui.language.referents import Discourse, Noun
from memtui.language.verbs import Verb

_LEAVES_IT = {"open": "open", "close": "closed", "shut": "closed", "lock": "locked", "unlock": "unlocked"}
_HAVING = (("have", ""), ("own", ""), ("drive", ""))
_BELONGING = (("work", "at"), ("work", "for"), ("live", "in"), ("be", "in"), ("be", "at"))
_ENDS = {"sell": _HAVING, "lose": _HAVING, "leave": _BELONGING, "quit": _BELONGING, "exit": _BELONGING[3:]}


def results(fact: Fact, lemma: str) -> Iterator[Fact]:
    target = fact.predicate.target
    if target is None or target.term.is_open or fact.is_negative:
        return
    link = fact.predicate.term.text.rpartition("_")[2] if "_" in fact.predicate.term.text else ""
    # Each phrase by its preposition, the direct object under "".
    phrases = {detail.preposition: detail.value for detail in fact.details if detail.link != WHEN}
    phrases[link] = target
    yield from _endings(fact.subject, lemma, phrases)
    goal = phrases.get("to") or phrases.get("into")
    # Who went somewhere last week is hardly there now.
    is_dated = any(detail.link == WHEN for detail in fact.details)
    if goal and lemma in vocabulary.RESCHEDULING_VERBS and (grain := _grain(goal)):
        yield _state(phrases.get("", fact.subject), "be", {"clock": "at", "day": "on"}.get(grain, "in"), goal)
    elif goal and link and lemma in ("move", "relocate", "emigrate") and _is_home(goal):
        yield _state(fact.subject, "live", "in", goal)
    elif goal and link and lemma == "switch":
        yield _state(fact.subject, "use", "", goal)
    elif not link and lemma in _LEAVES_IT and target.head:
        yield _state(target, "be", _LEAVES_IT[lemma], None)
    elif not is_dated:
        yield from _whereabouts(fact, lemma, link, goal)


def _whereabouts(fact: Fact, lemma: str, link: str, goal: Noun | None) -> Iterator[Fact]:
    target = fact.predicate.target
    assert target is not None
    if not link and lemma in vocabulary.PLACING_VERBS:
        for detail in fact.details:
            if detail.link == WHERE or detail.value is goal:
                preposition = detail.preposition if detail.link == WHERE else "in"
                yield from [_state(target, "be", preposition, detail.value)] * _is_place(detail.value)
        return
    has_arrived = (lemma, link) in (("enter", ""), ("arrive", "at"), ("arrive", "in"))
    place = target if has_arrived else goal if link and lemma in vocabulary.MOTION_VERBS else None
    if place and _is_place(place):
        yield _state(fact.subject, "be", "at" if place.text in ("home", "work", "school") else "in", place)


def _endings(subject: Noun, lemma: str, phrases: dict[str, Noun]) -> Iterator[Fact]:
    ended = [(verb, link, phrases.get("")) for verb, link in _ENDS.get(lemma, ())]
    if lemma == "switch":
        ended += [(verb, "", phrases.get("from")) for verb in ("use", "prefer")]
    if lemma == "move":
        ended.append(("live", "in", phrases.get("from")))
    for verb, link, target in ended:
        # "My car" may have been spoken of as "a car".
        spoken = ["the", *target.spoken[1:]] if target and target.spoken[:1] == ("my",) else []
        again = object_nouns(spoken, Discourse(), plural_means_some=True) if spoken else []
        for one in filter(None, [target, *again]):
            yield replace(_state(subject, verb, link, one), is_negative=True, only_ends=True)


def _state(subject: Noun, lemma: str, link: str, target: Noun | None) -> Fact:
    predicate = verb_predicate(Verb(lemma, ()), [link] if link else [], target)
    return Fact(subject, predicate, is_change=True, is_aside=True)


def _grain(noun: Noun) -> str:
    return "" if noun.spoken else times.grain(noun.term.text.split("_"))


def _is_home(noun: Noun) -> bool:
    return noun.is_name or noun.head in vocabulary.REGIONS


def _is_place(noun: Noun) -> bool:
    if noun.text in vocabulary.BARE_PLACES:
        return True
    is_definite = noun.text.startswith(("the ", "your ", "our ")) or "'s " in noun.text
    not_places = (vocabulary.PEOPLE, vocabulary.NOT_PLACES, vocabulary.OCCASIONS)
    return is_definite and bool(noun.head) and not any(noun.head in words for words in not_places)

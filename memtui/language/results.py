"""How things stand after a happening: who went to the kitchen is in the kitchen."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memtui.language import lexicon, names, times, vocabulary
from memtui.language.facts import WHEN, WHERE, Fact, kind_predicate, verb_predicate
from memtui.language.nouns import is_definite, object_nouns
from memtui.language.referents import ANY, ME, WE, Discourse, Noun
from memtui.language.verbs import Verb

_LEAVES_IT = {"open": "open", "close": "closed", "shut": "closed", "lock": "locked", "unlock": "unlocked"}
_HAVING = (("have", ""), ("own", ""), ("drive", ""))
_BEING_THERE = (("be", "in"), ("be", "at"))
_WORKING = (("work", "at"), ("work", "for"))
_LIVING = (("live", "in"),)
_USING = (("use", ""), ("prefer", ""))
_HABITS = (("drink", ""), ("eat", ""), ("play", ""), ("use", ""))
# The relations to its object that each verb ends.
_ENDS = {
    "sell": _HAVING,
    "lose": _HAVING,
    "leave": _WORKING + _LIVING + _BEING_THERE,
    "exit": _BEING_THERE,
    "quit": _WORKING + _HABITS,
    "resign_from": _WORKING,
    "retire_from": _WORKING,
    "give_up": _HABITS,
    "switch_from": _USING,
    "migrate_from": _USING,
    "move_from": _LIVING + _USING,
}
# As in "MySQL" and "iOS", and not in "McLean".
_INNER_CAPITAL = re.compile(r"(?<!\bMc)(?<!\bMac)(?<!\b[DL][ae])(?<=[a-z])[A-Z]")


def results(fact: Fact, lemma: str) -> Iterator[Fact]:
    target = fact.predicate.target
    if fact.is_negative or fact.statement.is_open:
        return
    yield from _outright(fact, lemma)
    if target is None:
        return
    link = fact.predicate.term.text.removeprefix(lemma).lstrip("_")
    # Each phrase by its preposition, the direct object under "".
    phrases = {detail.preposition: detail.value for detail in fact.details if detail.link != WHEN} | {
        link: target
    }
    grains = {_time_grain(detail.value) for detail in fact.details if detail.link == WHEN}
    for preposition, thing in phrases.items():
        ended = _ENDS.get(f"{lemma}_{preposition}".rstrip("_"), ())
        # Who left the office at five still works there.
        is_brief = lemma == "leave" and not grains.isdisjoint(("clock", "part of day"))
        yield from _endings(fact.subject, _BEING_THERE if is_brief and ended else ended, thing)
    # Who went somewhere last week is hardly there now.
    yield from _new_state(fact.subject, lemma, phrases) or ([] if grains else _whereabouts(fact, lemma, link))


def state(subject: Noun, lemma: str, link: str, target: Noun | None) -> Fact:
    predicate = verb_predicate(Verb(lemma, ()), [link] if link else [], target)
    return Fact(subject, predicate, is_change=True, is_aside=True)


def ending(subject: Noun, lemma: str, link: str, target: Noun | None = None) -> Fact:
    """With no `target`, it ends all of the relation's family."""
    return replace(
        state(subject, lemma, link, target or Noun(ANY, "anything")), is_negative=True, only_ends=True
    )


def _outright(fact: Fact, lemma: str) -> Iterator[Fact]:
    target = fact.predicate.target
    has_died = lemma == "die" or fact.predicate.term.text == "[pass_away]"
    if has_died:
        yield from (state(fact.subject, "be", "dead", None), ending(fact.subject, "live", "in"))
    is_job_lost = lemma in ("quit", "lose", "leave") and target is not None and target.head == "job"
    if is_job_lost or has_died or (lemma in ("retire", "resign") and target is None):
        yield ending(fact.subject, "work", "at")
    elif lemma == "lose" and target and target.head:
        yield ending(target, "be", "in")


def _new_state(subject: Noun, lemma: str, phrases: dict[str, Noun]) -> list[Fact]:
    thing, goal = phrases.get(""), phrases.get("to")
    if goal and lemma in vocabulary.RESCHEDULING_VERBS and not goal.spoken:
        grain = _time_grain(goal)
        link = {"clock": "at", "day": "on"}.get(grain, "in")
        return [state(thing or subject, "be", link, goal)] if grain else []
    if goal and thing and thing.head and lemma in ("change", "set", "update"):
        is_quality = len(goal.spoken) == 1 and lexicon.is_adjective(goal.text)
        return [
            state(thing, "be", goal.text, None)
            if is_quality
            else Fact(thing, kind_predicate(goal), is_change=True, is_aside=True)
        ]
    if goal and not thing:
        return _after_moving(subject, lemma, goal, phrases)
    if thing and lemma == "join" and _is_employer(thing) and phrases.keys() <= {"", "as", "from", "in"}:
        return [state(subject, "work", "at", thing)]
    if thing and thing.head == "job" and lemma in ("get", "start", "take", "accept") and "at" in phrases:
        return [state(subject, "work", "at", phrases["at"])]
    return (
        [state(thing, "be", _LEAVES_IT[lemma], None)] if thing and thing.head and lemma in _LEAVES_IT else []
    )


def _after_moving(subject: Noun, lemma: str, goal: Noun, phrases: dict[str, Noun]) -> list[Fact]:
    # A switch "for a week" or "at work" leaves the rest as it was.
    is_whole = phrases.keys() <= {"to", "from"}
    if lemma == "switch" and (_is_software(goal) or (goal.is_name and not goal.text.islower())):
        return [replace(state(subject, "use", "", goal), is_change=is_whole)] * ("for" not in phrases)
    if lemma in ("move", "migrate") and (_is_software(goal) or _is_software(phrases.get("from", goal))):
        # Only a program whose purpose is known can take another's place.
        is_known = _words_of(goal)[0] in names.PURPOSE_OF
        return [replace(state(subject, "use", "", goal), is_change=is_whole and is_known)]
    # A move "for a week" or "as a child" does not tell where one lives now.
    is_over = "as" in phrases and phrases["as"].head in ("child", "kid", "baby", "teenager", "student")
    is_over |= "for" in phrases and bool(_time_grain(phrases["for"]))
    if lemma in ("move", "relocate", "emigrate") and _is_home(goal) and not is_over:
        return [state(one, "live", "in", goal) for one in (subject, *[ME] * (subject.term == WE))]
    return []


def _whereabouts(fact: Fact, lemma: str, link: str) -> list[Fact]:
    target = fact.predicate.target
    # "Went to college" and "went to school in Leeds" tell of an education.
    if target and (target.text == "college" or (target.text == "school" and fact.details)):
        return []
    goals = [
        detail for detail in fact.details if detail.link in (WHERE, "to", "into") and _is_place(detail.value)
    ]
    if target and not link and lemma in vocabulary.PLACING_VERBS:
        return [
            state(target, "be", one.preposition if one.link == WHERE else "in", one.value)
            for one in goals[:1]
        ]
    has_arrived = (lemma, link) in (("enter", ""), ("arrive", "at"), ("arrive", "in"))
    if (
        target
        and _is_place(target)
        and (has_arrived or (link in ("to", "into") and lemma in vocabulary.MOTION_VERBS))
    ):
        return [
            state(fact.subject, "be", "at" if target.text in ("home", "work", "school") else "in", target)
        ]
    return []


def _endings(subject: Noun, relations: tuple[tuple[str, str], ...], thing: Noun) -> list[Fact]:
    # Who sells a car may have had two.
    if thing.text.startswith(("a ", "an ")):
        return []
    # "My car" may have been spoken of as "a car".
    again = [lexicon.article(thing.spoken[1]), *thing.spoken[1:]] if thing.spoken[:1] == ("my",) else []
    things = [
        thing,
        *(object_nouns(again, Discourse(), plural_means_some=True) if again and relations else []),
    ]
    return [ending(subject, lemma, link, one) for lemma, link in relations for one in things]


def _time_grain(noun: Noun) -> str:
    return times.grain(_words_of(noun))


def _words_of(noun: Noun) -> list[str]:
    return noun.term.text.strip("{}").split("_")


def _is_software(noun: Noun) -> bool:
    # "The edge" and "a cursor" are ordinary things.
    is_bare = noun.text.split()[0] not in lexicon.DETERMINERS
    return is_bare and (_words_of(noun)[0] in names.SOFTWARE or _INNER_CAPITAL.search(noun.text) is not None)


def _is_proper(noun: Noun) -> bool:
    """Whether it has a name that could be a town's or an employer's."""
    words = _words_of(noun)
    return noun.is_name and words[0] not in names.SOFTWARE and words[-1] not in vocabulary.GROUPS


def _is_home(noun: Noun) -> bool:
    return noun.head in vocabulary.REGIONS or (_is_proper(noun) and noun.term.text not in names.COMPANIES)


def _is_employer(noun: Noun) -> bool:
    return _is_proper(noun) and not is_definite(noun.text) and _words_of(noun)[0] not in names.OF_PEOPLE


def _is_place(noun: Noun) -> bool:
    if noun.text in vocabulary.BARE_PLACES:
        return True
    not_places = (vocabulary.PEOPLE, vocabulary.NOT_PLACES, vocabulary.OCCASIONS)
    return is_definite(noun.text) and bool(noun.head) and not any(noun.head in words for words in not_places)

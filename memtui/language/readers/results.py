"""How things stand after a happening: who went to the shed is in the shed, and who sold the car has none."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from memtui.language import lexicon, times
from memtui.language.facts import WHEN, Fact, kind_predicate, verb_predicate
from memtui.language.readers.nouns import kind_named
from memtui.language.referents import ANY, ME, WE, Noun, atom_of
from memtui.language.verbs import Verb
from memtui.language.word_classes import is_a
from ona.terms import INSTANCES, compound

_HAVING, _WORKING, _BEING_THERE = "have own drive", "work_at work_for", "be_in be_at"
_USING, _HABITS = "use prefer", "drink eat play use"
# For each deed, the relations to its object that it ends.
_ENDS = {
    **dict.fromkeys(("sell", "lose"), _HAVING),
    **dict.fromkeys(("resign_from", "retire_from", "fired_from"), _WORKING),
    **dict.fromkeys(("switch_from", "migrate_from"), _USING),
    "leave": f"{_WORKING} live_in {_BEING_THERE}",
    "exit": _BEING_THERE,
    "quit": f"{_WORKING} {_HABITS}",
    "give_up": _HABITS,
    "move_from": f"live_in {_USING}",
    "divorced_from": "be_married_to",
}
# For each deed, the relations that it ends whatever their object.
_ENDS_ALL = {
    **dict.fromkeys(("retire", "resign", "fired", "quit_job", "lose_job", "leave_job"), "work_at"),
    **dict.fromkeys(("die", "pass_away"), "work_at live_in"),
    **dict.fromkeys(("cancelled", "canceled"), "be_on"),
    "divorced": "be_married_to",
}
_LEAVES_IT = {"open": "open", "close": "closed", "shut": "closed", "lock": "locked", "unlock": "unlocked"}
_SETTING = lexicon.words("change update set")
_SHIFTING = _SETTING | lexicon.words("move push postpone reschedule go rise fall drop increase")
_PLACING = lexicon.words("put place move leave bring take set drop hide park hang")


@dataclass(frozen=True, slots=True)
class _Deed:
    subject: Noun
    verb: str
    # Each noun by its preposition, the direct object under "".
    nouns: dict[str, Noun]


def state(subject: Noun, relation: str, target: Noun | None = None) -> Fact:
    lemma, *links = relation.split("_")
    return Fact(subject, verb_predicate(Verb(lemma), links, target), is_change=True)


def without_undone(facts: list[Fact], *, went_back: bool) -> list[Fact]:
    """Who went there and back is where they were, and who sold the car and bought another has a car."""
    has_bought = any(fact.is_event and fact.predicate.term.text in ("buy", "get") for fact in facts)
    lost = [fact for fact in facts if has_bought and fact.only_ends and fact.predicate.term.text in _HAVING]
    return [fact for fact in facts if not (went_back and fact.is_aside) and fact not in lost]


def results_of(fact: Fact, verb: Verb) -> Iterator[Fact]:
    dates = [detail.value for detail in fact.details if detail.link == WHEN]
    if verb.used_to and not dates:
        yield from _no_longer(fact, verb)
    if verb.modal or not (verb.tense == "happened" or verb.lemma == "be"):
        return
    said, target = fact.predicate.term, fact.predicate.target
    # "Was fired" has its participle for an object.
    said, target = (target.term, None) if target and said.text == "was" else (said, target)
    name = said.text.strip("[]").removeprefix("was_")
    word, _, link = name.partition("_")
    nouns = {one.preposition: one.value for one in fact.details if one.link != WHEN}
    deed = _Deed(fact.subject, word, nouns | ({link: target} if target else {}))
    yield from _ended(deed, name, is_brief=any(_grain(date) in ("clock", "part of day") for date in dates))
    if verb.lemma == "be":
        is_passive = verb.tense == "past" or verb.is_change
        deed = replace(deed, verb=next(iter(lexicon.verb_lemmas(word, "VBN")), "") if is_passive else "")
    yield from _new_values(deed) or _new_ties(deed) or _handed_over(deed)
    # Who went somewhere last week is hardly there now.
    if not dates and verb.lemma != "be":
        yield from _whereabouts(deed)


def _no_longer(fact: Fact, verb: Verb) -> Iterator[Fact]:
    links, target = fact.predicate.term.text.strip("[]").split("_")[len(verb.name()) :], fact.predicate.target
    if links or verb.lemma != "be":
        yield _ending(Fact(fact.subject, verb_predicate(Verb(verb.lemma), links, target)))
    elif target and target.head:
        yield _ending(Fact(fact.subject, kind_predicate(kind_named(target.core, target.is_plural))))


def _ending(fact: Fact) -> Fact:
    return replace(fact, is_negative=True, is_change=True, only_ends=True)


def _endings(subject: Noun, relations: str, thing: Noun | None = None) -> list[Fact]:
    """With no `thing`, each ends all of its relation's family."""
    if thing and thing.sort == "indefinite" and not thing.is_plural:
        # Who sells a car may have had two.
        return []
    things = [thing or Noun(ANY, "anything")]
    if thing and thing.owner:
        # "My car" may have been spoken of as "a car".
        term, text = compound(INSTANCES, atom_of(thing.core)), [lexicon.article(thing.core[0]), *thing.core]
        things.append(replace(thing, term=term, text=" ".join(text), sort="indefinite", owner=None))
    return [_ending(state(subject, relation, one)) for relation in relations.split() for one in things]


def _ended(deed: _Deed, name: str, *, is_brief: bool) -> Iterator[Fact]:
    thing = deed.nouns.get("")
    subject = ME if deed.subject.term == WE and deed.verb == "divorced" else deed.subject
    yield from _endings(subject, _ENDS_ALL.get(f"{name}_{thing.head}" if thing else name, ""))
    if name in ("die", "pass_away"):
        yield state(subject, "be_dead")
    for word in ("wife", "husband", "spouse") if deed.verb == "divorced" else ():
        if spouse := subject.possessing(Noun(ANY, word, core=(word,), head=word)):
            yield _ending(Fact(spouse, kind_predicate(Noun(ANY, "anyone"))))
    for link, noun in deed.nouns.items():
        ended = _ENDS.get(f"{deed.verb}_{link}".rstrip("_"), "")
        # Who left the office at five still works there.
        yield from _endings(
            subject, _BEING_THERE if is_brief and deed.verb == "leave" and ended else ended, noun
        )
    if deed.verb == "lose" and thing and thing.head:
        yield from _endings(thing, "be_in")


def _new_values(deed: _Deed) -> list[Fact]:
    """ "The meeting moved to Friday" and "the rent went up to 900" say how it is now."""
    thing = deed.nouns.get("", deed.subject)
    if deed.verb in _LEAVES_IT and thing is not deed.subject and thing.head:
        return [state(thing, f"be_{_LEAVES_IT[deed.verb]}")]
    links = ("up_to", "down_to") if deed.verb == "go" else ("to", "back_to", "up_to", "down_to")
    value = next((deed.nouns[link] for link in links if link in deed.nouns), None)
    if (
        not value
        or deed.verb not in _SHIFTING
        or not thing.head
        or thing.may_be_someone
        or "for" in deed.nouns
    ):
        return []
    if value.sort == "time" and (is_a(thing.head, "occasion") or not value.text.isdigit()):
        return [state(thing, "be_" + {"clock": "at", "day": "on"}.get(_grain(value), "in"), value)]
    if value.text[0].isdigit() or (deed.verb in _SETTING and lexicon.is_adjective(value.text)):
        return [Fact(thing, verb_predicate(Verb("be"), value.text.split()), is_change=True)]
    is_set = deed.verb in _SETTING and (thing is not deed.subject or value.is_name)
    return [Fact(thing, kind_predicate(value), is_change=True)] if is_set else []


def _new_ties(deed: _Deed) -> list[Fact]:
    """Where the subject now lives or works, or what it now uses."""
    subject, verb, nouns = deed.subject, deed.verb, deed.nouns
    thing, goal = nouns.get(""), nouns.get("to")
    if goal and not thing and verb in ("move", "relocate", "emigrate") and _is_home(goal):
        # A move "for a week" or "as a child" does not tell where one lives now.
        is_over = "as" in nouns and not is_a(nouns["as"].head, "job")
        is_over |= "for" in nouns and nouns["for"].sort == "time"
        movers = [subject, ME] if subject.term == WE else [subject]
        return [] if is_over else [state(one, "live_in", goal) for one in movers]
    is_switch = verb in ("switch", "migrate") or (verb == "move" and "from" in nouns)
    if goal and not thing and goal.is_name and is_switch and "for" not in nouns:
        return [replace(state(subject, "use", goal), is_change=False)]
    if thing and verb == "join" and _may_employ(thing) and nouns.keys() <= {"", "as", "from", "in"}:
        return [state(subject, "work_at", thing)]
    is_hired = thing and thing.head == "job" and verb in ("get", "start", "take", "accept") and "at" in nouns
    return [state(subject, "work_at", nouns["at"])] if is_hired else []


def _handed_over(deed: _Deed) -> list[Fact]:
    is_given = deed.verb in ("give", "hand", "pass")
    thing, other = deed.nouns.get(""), deed.nouns.get("to" if is_given else "from")
    if not thing or not other or not (is_given or deed.verb in ("take", "receive", "borrow")):
        return []
    is_someone = (other.may_be_someone or other.sort == "speaker") and not _is_home(other)
    if not is_someone or thing.sort != "definite" or is_a(thing.head, "abstract"):
        return []
    giver, taker = (deed.subject, other) if is_given else (other, deed.subject)
    return [replace(state(taker, "have", thing), is_change=False), *_endings(giver, "have", thing)]


def _whereabouts(deed: _Deed) -> list[Fact]:
    thing = None if deed.verb == "enter" else deed.nouns.get("")
    ways = {"enter": ("",), "arrive": ("at", "in")}.get(deed.verb, ("to", "into", "over_to"))
    # Who tells of having gone somewhere is seldom still there.
    has_gone = not (thing or deed.subject.is_first_person) and (len(ways) < 3 or is_a(deed.verb, "motion"))
    for link, place in deed.nouns.items():
        # "Went to school in Leeds" tells of an education.
        is_bare_place = place.sort == "stuff" and place.head in lexicon.BARE_PLACES and len(deed.nouns) == 1
        if (
            not (is_bare_place or place.sort in ("definite", "owned"))
            or not place.head
            or is_a(place.head, "person")
        ):
            continue
        if thing and deed.verb in _PLACING and link in lexicon.PLACE_PREPOSITIONS | {"to", "into"}:
            return [state(thing, "be_in" if link.endswith("to") else f"be_{link}", place)]
        if has_gone and link in ways:
            return [state(deed.subject, "be_at" if is_bare_place else "be_in", place)]
    return []


def _grain(noun: Noun) -> str:
    return times.grain(noun.term.text.split("_"))


def _is_home(noun: Noun) -> bool:
    is_on_the_map = is_a(noun.term.text.strip("{}"), "town", "state", "country", "continent")
    return is_a(noun.head, "region") or (is_on_the_map and not noun.head)


def _may_employ(noun: Noun) -> bool:
    """Not a person, and not a name such as "Oslo Chess Club"."""
    words = [word.lower() for word in noun.core]
    is_group = len(words) > 1 and is_a(words[-1], "abstract")
    return noun.is_name and not is_a(words[0], "first name", "town") and not is_group

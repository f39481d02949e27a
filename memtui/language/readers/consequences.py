"""What a fact brings with it: "my sister Ada" says who Ada is, and who went to the shed is in the shed."""

from collections.abc import Iterator
from dataclasses import replace

from memtui.language import lexicon, times
from memtui.language.facts import WHEN, Detail, Fact, kind_predicate, verb_predicate
from memtui.language.readers.nouns import as_name, kind_named
from memtui.language.referents import ANY, ME, WE, Noun, atom_of
from memtui.language.verbs import Verb
from memtui.language.word_classes import is_a
from ona.terms import INSTANCES, PROPERTIES, compound

_HAVING, _WORKING, _BEING_THERE, _USING = "have own drive", "work_at work_for", "be_in be_at", "use prefer"
_HABITS = "drink eat play use"
# For each deed, the relations to its object that it ends.
_ENDS = {
    "sell": _HAVING,
    "lose": _HAVING,
    "leave": f"{_WORKING} live_in {_BEING_THERE}",
    "exit": _BEING_THERE,
    "quit": f"{_WORKING} {_HABITS}",
    "give_up": _HABITS,
    "move_from": f"live_in {_USING}",
    "divorced_from": "be_married_to",
    **dict.fromkeys(("resign_from", "retire_from", "fired_from"), _WORKING),
    **dict.fromkeys(("switch_from", "migrate_from"), _USING),
}
# For each deed with no object, the relations that it ends, whatever their object.
_ENDS_ALL = {
    **dict.fromkeys(("retire", "resign", "fired", "quit_job", "lose_job", "leave_job"), "work_at"),
    **dict.fromkeys(("die", "pass_away"), "work_at live_in"),
    **dict.fromkeys(("cancelled", "canceled"), "be_on"),
    "divorced": "be_married_to",
}
_LEAVES_IT = {"open": "open", "close": "closed", "shut": "closed", "lock": "locked", "unlock": "unlocked"}
_SETTING = lexicon.words(
    "move push postpone reschedule change update set go_up go_down rise fall drop increase"
)


def with_consequences(fact: Fact, verb: Verb) -> Iterator[Fact]:
    if fact.conditions or fact.is_aside or fact.is_follower:
        yield fact
        return
    results = [] if fact.is_negative else list(_results(fact, verb))
    # "Was selling the car" has the term of "sold the car", which may not have come about.
    if verb.is_unfinished and results:
        return
    yield from filed(fact)
    if not fact.is_negative:
        implied = [*_introductions(fact), *results]
        frame = replace(fact.frame, frequency=1.0)
        yield from (replace(one, frame=frame, speaker=fact.speaker, is_aside=True) for one in implied)


def without_undone(facts: list[Fact], *, is_undone: bool) -> list[Fact]:
    """Who went there and back is where they were, and who sold the car and bought another has a car."""
    deeds = [fact.predicate.term.text for fact in facts if fact.is_event]
    if is_undone:
        return [fact for fact in facts if not fact.is_aside]
    has_bought = "buy" in deeds or "get" in deeds
    return [
        fact
        for fact in facts
        if not (has_bought and fact.only_ends and fact.predicate.term.text in ("have", "own"))
    ]


def owned(fact: Fact) -> Noun | None:
    """For "I have a cat", my cat."""
    target = fact.predicate.target
    is_had = (
        fact.predicate.term.text in ("have", "own") and target is not None and target.sort == "indefinite"
    )
    return fact.subject.possessing(replace(target, count="", names=())) if target and is_had else None


def filed(fact: Fact) -> list[Fact]:
    """The fact in the form in which a later one can replace it, and a question find it."""
    thing, role = owned(fact), fact.predicate.kind
    dates = [detail for detail in fact.details if detail.link == WHEN or detail.value.term.is_open]
    if thing and is_a(thing.head, "occasion") and dates and not fact.is_negative:
        # Filed as "my meeting is at 5", so that "it is at 6" corrects it.
        having = replace(fact, details=tuple(detail for detail in fact.details if detail not in dates))
        when = (verb_predicate(Verb("be"), [detail.preposition or "on"], detail.value) for detail in dates)
        return [
            having,
            *(replace(having, subject=thing, predicate=one, details=(), is_follower=True) for one in when),
        ]
    if employer := _employer_in(fact):
        # Two claims, because one may keep the job and leave the employer.
        working = verb_predicate(Verb("work"), [employer.preposition], employer.value)
        return [replace(fact, details=()), replace(fact, predicate=working, details=())]
    if role and role.owner and not role.is_plural and fact.subject.is_name and not is_a(role.head, "several"):
        # "Bo is my boss" is filed as "my boss is Bo", so that the next boss replaces him.
        return [replace(fact, subject=role, predicate=kind_predicate(replace(fact.subject, title=None)))]
    return [fact]


def _employer_in(fact: Fact) -> Detail | None:
    """As in "works as a nurse at Mercy" and "is a nurse at Mercy"."""
    job = fact.predicate.target if fact.predicate.term.text == "work_as" else fact.predicate.kind
    is_job = job is not None and (job is fact.predicate.target or is_a(job.head, "job"))
    if (
        not is_job
        or (job and job.head == "volunteer")
        or len(fact.details) != 1
        or fact.is_negative
        or fact.is_event
    ):
        return None
    (detail,) = fact.details
    is_named = detail.value.is_name or detail.value.term.is_open
    return detail if is_named and detail.preposition in ("at", "for") else None


def _introductions(fact: Fact) -> Iterator[Fact]:
    subject, said = fact.subject, fact.predicate.term
    if subject.core == ("name",) and subject.owner and subject.owner.head and said.operator == PROPERTIES:
        # "My wife's name is Ada" also says that my wife is Ada.
        words = tuple(said.parts[0].text.title().split("_"))
        if subject.owner.may_be_someone:
            yield from filed(
                Fact(as_name(Noun(said.parts[0], " ".join(words), core=words)), kind_predicate(subject.owner))
            )
    for noun in fact.nouns:
        if noun.title:
            yield from filed(Fact(noun, kind_predicate(noun.title)))
            if is_a(noun.title.head, "animal"):
                yield Fact(noun, kind_predicate(kind_named([noun.title.head])))
        thing = (owned(fact) if noun is fact.predicate.target else None) or noun
        for name in noun.names if noun.head else ():
            yield Fact(name, kind_predicate(kind_named([noun.head])))
            if thing.owner and (
                one := thing.owner.possessing(replace(noun, core=(noun.head,), is_plural=False))
            ):
                yield Fact(name, kind_predicate(one)) if noun.is_plural else Fact(thing, kind_predicate(name))
    job = next((one.value for one in fact.details if one.link == "as" and is_a(one.value.head, "job")), None)
    if job and said.text in ("work_at", "work_for"):
        yield Fact(subject, verb_predicate(Verb("work"), ["as"], job))
    if said.text == "married_to":
        yield _state(subject, "be_married")
    if said.text == "live_in" and subject.term == WE:
        yield replace(fact, subject=ME, details=())


def _state(subject: Noun, relation: str, target: Noun | None = None) -> Fact:
    lemma, *links = relation.split("_")
    return Fact(subject, verb_predicate(Verb(lemma), links, target), is_change=True)


def _endings(subject: Noun, relations: str, thing: Noun | None = None) -> list[Fact]:
    """With no `thing`, each ends all of its relation's family."""
    if thing and thing.sort == "indefinite" and not thing.is_plural:
        # Who sells a car may have had two.
        return []
    things = [thing or Noun(ANY, "anything")]
    if thing and thing.owner:
        # "My car" may have been spoken of as "a car".
        text = " ".join([lexicon.article(thing.core[0]), *thing.core])
        things.append(
            replace(
                thing, term=compound(INSTANCES, atom_of(thing.core)), text=text, sort="indefinite", owner=None
            )
        )
    states = (_state(subject, relation, one) for relation in relations.split() for one in things)
    return [replace(state, is_negative=True, only_ends=True) for state in states]


def _results(fact: Fact, verb: Verb) -> Iterator[Fact]:
    subject, target = fact.subject, fact.predicate.target
    if verb.used_to and not any(detail.link == WHEN for detail in fact.details):
        links = fact.predicate.term.text.strip("[]").split("_")[len(verb.name()) :]
        kind = (
            kind_named(target.core) if target and verb.lemma == "be" and target.head and not links else None
        )
        now = (
            kind_predicate(kind)
            if kind
            else verb_predicate(Verb(verb.lemma), links, target)
            if links or verb.lemma != "be"
            else None
        )
        yield from [Fact(subject, now, True, is_change=True, only_ends=True)] if now else []
    deed = (target.term if target and fact.predicate.term.text == "was" else fact.predicate.term).text
    deed = deed.strip("[]").removeprefix("was_")
    if not (verb.tense == "happened" or verb.lemma == "be") or verb.modal:
        return
    lemma, _, link = deed.partition("_")
    # Each phrase by its preposition, the direct object under "".
    phrases = {one.preposition: one.value for one in fact.details if one.link != WHEN}
    phrases |= {link: target} if target and fact.predicate.term.text != "was" else {}
    grains = {_grain(detail.value) for detail in fact.details if detail.link == WHEN}
    if ended := _ENDS_ALL.get(f"{deed}_{phrases[''].head}" if "" in phrases else deed):
        yield from _endings(ME if subject.term == WE and deed == "divorced" else subject, ended)
        yield from [_state(subject, "be_dead")] if "live_in" in ended else []
    if lemma == "divorced":
        yield from _unmarried(ME if subject.term == WE else subject)
    for preposition, thing in phrases.items():
        ended = _ENDS.get(f"{lemma}_{preposition}".rstrip("_"), "")
        # Who left the office at five still works there.
        is_brief = lemma == "leave" and not grains.isdisjoint(("clock", "part of day"))
        yield from _endings(subject, _BEING_THERE if is_brief and ended else ended, thing)
    if lemma == "lose" and target and target.head:
        yield from _endings(target, "be_in")
    if verb.lemma == "be":
        lemma = (
            next(iter(lexicon.verb_lemmas(lemma, "VBN")), "")
            if verb.tense == "past" or verb.is_change
            else ""
        )
    yield from _new_values(subject, lemma, phrases) or _new_ties(subject, lemma, phrases)
    # Who went somewhere last week is hardly there now.
    yield from _whereabouts(subject, lemma, phrases) if not grains and verb.lemma != "be" else []


def _unmarried(subject: Noun) -> Iterator[Fact]:
    for word in ("wife", "husband", "spouse"):
        if spouse := subject.possessing(Noun(ANY, word, core=(word,), head=word)):
            yield Fact(spouse, kind_predicate(Noun(ANY, "anyone")), True, is_change=True, only_ends=True)


def _new_values(subject: Noun, lemma: str, phrases: dict[str, Noun]) -> list[Fact]:
    """ "The meeting moved to Friday" and "the rent went up to 900" say how it is now."""
    link = next((link for link in phrases if link.endswith("to")), "")
    thing, value = phrases.get("", subject), phrases.get(link) if link else None
    lemma = f"{lemma}_{link[:-3]}" if lemma == "go" else lemma
    if lemma in _LEAVES_IT and thing is not subject and thing.head:
        return [_state(thing, f"be_{_LEAVES_IT[lemma]}")]
    if not value or lemma not in _SETTING or not thing.head or thing.may_be_someone or "for" in phrases:
        return []
    if (
        (grain := _grain(value))
        and (value.sort == "time")
        and (grain != "clock" or is_a(thing.head, "occasion") or not value.text.isdigit())
    ):
        return [_state(thing, "be_" + {"clock": "at", "day": "on"}.get(grain, "in"), value)]
    if value.text[0].isdigit() or (lemma in ("change", "update", "set") and lexicon.is_adjective(value.text)):
        return [Fact(thing, verb_predicate(Verb("be"), value.text.split()), is_change=True)]
    is_set = lemma in ("change", "update", "set") and (thing is not subject or value.is_name)
    return [Fact(thing, kind_predicate(value), is_change=True)] if is_set else []


def _new_ties(subject: Noun, lemma: str, phrases: dict[str, Noun]) -> list[Fact]:
    """Where the subject now lives or works, or what it now uses or has."""
    thing, goal = phrases.get(""), phrases.get("to")
    if goal and not thing and lemma in ("move", "relocate", "emigrate") and _is_home(goal):
        # A move "for a week" or "as a child" does not tell where one lives now.
        is_over = ("as" in phrases and not is_a(phrases["as"].head, "job")) or (
            "for" in phrases and phrases["for"].sort == "time"
        )
        return (
            []
            if is_over
            else [
                _state(one, "live_in", goal)
                for one in {subject.term: subject, **({ME.term: ME} if subject.term == WE else {})}.values()
            ]
        )
    if (
        goal
        and not thing
        and goal.is_name
        and "for" not in phrases
        and (lemma in ("switch", "migrate") or (lemma == "move" and "from" in phrases))
    ):
        return [replace(_state(subject, "use", goal), is_change=False)]
    is_firm = (
        thing is not None
        and thing.is_name
        and not is_a(thing.core[0].lower(), "first name", "town")
        and not (len(thing.core) > 1 and is_a(thing.core[-1].lower(), "abstract"))
    )
    if lemma == "join" and is_firm and phrases.keys() <= {"", "as", "from", "in"}:
        return [_state(subject, "work_at", thing)]
    if thing and thing.head == "job" and lemma in ("get", "start", "take", "accept") and "at" in phrases:
        return [_state(subject, "work_at", phrases["at"])]
    giver, taker = (
        (phrases.get("from"), subject)
        if lemma in ("take", "get", "receive", "borrow")
        else (subject, goal)
        if lemma in ("give", "hand", "pass")
        else (None, None)
    )
    if (
        thing
        and giver
        and taker
        and thing.sort == "definite"
        and not is_a(thing.head, "abstract")
        and (giver.may_be_someone or giver.sort == "speaker")
        and not _is_home(giver)
    ):
        return [replace(_state(taker, "have", thing), is_change=False), *_endings(giver, "have", thing)]
    return []


def _whereabouts(subject: Noun, lemma: str, phrases: dict[str, Noun]) -> list[Fact]:
    thing = phrases.get("")
    places = {link: noun for link, noun in phrases.items() if _is_place(noun, phrases)}
    if lemma == "enter" and "" in places:
        return [_state(subject, "be_in", places[""])]
    is_placing = lemma in (
        "put",
        "place",
        "move",
        "leave",
        "bring",
        "take",
        "set",
        "drop",
        "hide",
        "park",
        "hang",
    )
    for link, place in places.items():
        has_arrived = link in (
            ("at", "in") if lemma == "arrive" else ("to", "into") if is_a(lemma, "motion") else ()
        )
        if thing and is_placing and link in lexicon.PLACE_PREPOSITIONS | {"to", "into"}:
            return [_state(thing, "be_in" if link.endswith("to") else f"be_{link}", place)]
        if has_arrived and not thing and not subject.is_first_person:
            return [_state(subject, "be_at" if place.sort == "stuff" else "be_in", place)]
    return []


def _grain(noun: Noun) -> str:
    return times.grain(noun.term.text.split("_")) if noun.sort in ("time", "amount") else ""


def _is_home(noun: Noun) -> bool:
    return is_a(noun.head, "region") or (
        not noun.head and is_a(noun.term.text.strip("{}"), "town", "state", "country", "continent")
    )


def _is_place(noun: Noun, phrases: dict[str, Noun]) -> bool:
    if noun.sort == "stuff":
        # "Went to school in Leeds" tells of an education.
        return noun.head in lexicon.BARE_PLACES and len(phrases) == 1
    return noun.sort in ("definite", "owned") and bool(noun.head) and not is_a(noun.head, "person")

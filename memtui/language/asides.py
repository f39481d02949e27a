"""What a fact says in passing: "my sister Ada" says who Ada is, and "my meeting at 5" when it is."""

from collections.abc import Iterator
from dataclasses import replace

from memtui.language import lexicon, vocabulary
from memtui.language.facts import WHEN, Detail, Fact, kind_predicate, verb_predicate
from memtui.language.nouns import kind_noun, possessed, subject_nouns
from memtui.language.referents import ANY, ME, WE, Discourse, Noun
from memtui.language.results import ending, state
from memtui.language.verbs import Verb
from ona.terms import INSTANCES, PROPERTIES

_SPOUSES = ("wife", "husband", "spouse")


def with_asides(fact: Fact, discourse: Discourse) -> Iterator[Fact]:
    thing = owned(fact, discourse)
    times = [detail for detail in fact.details if detail.link == WHEN or detail.value.term.is_open]
    if thing and thing.head in vocabulary.OCCASIONS and times and not fact.is_negative:
        # Filed as "my meeting is at 5", so that "it is at 6" corrects it.
        yield replace(fact, details=tuple(detail for detail in fact.details if detail not in times))
        for detail in times:
            when = verb_predicate(Verb("be", ()), [detail.preposition or "on"], detail.value)
            yield Fact(thing, when, is_detail=True)
    elif employer := _employer_in(fact):
        # Two claims, because one may keep the job and leave the employer.
        yield replace(fact, details=())
        working = verb_predicate(Verb("work", ()), [employer.preposition], employer.value)
        yield replace(fact, predicate=working, details=())
    else:
        yield _filed(fact)
    if not fact.is_negative:
        yield from _introductions(fact, discourse)
        yield from _consequences(fact)
        yield from _job_in(fact)


def _consequences(fact: Fact) -> Iterator[Fact]:
    subject, target = fact.subject, fact.predicate.target
    said = fact.predicate.term.text
    said = (target.term.text if target and said == "was" else said).strip("[]").removeprefix("was_")
    if fact.predicate.term.text == "married_to":
        yield state(subject, "be", "married", None)
    elif said in ("cancelled", "canceled", "called_off"):
        yield ending(subject, "be", "on")
    elif said in ("fired", "sacked"):
        yield ending(subject, "work", "at")
    elif said == "fired_from":
        yield from (ending(subject, "work", link, target) for link in ("at", "for"))
    elif said in ("divorced", "divorced_from") and fact.is_change:
        yield from _unmarried(ME if subject.term == WE else subject, target)
    elif said == "live_in" and subject.term == WE:
        yield replace(fact, subject=ME, details=(), is_aside=True)


def _unmarried(subject: Noun, other: Noun | None) -> Iterator[Fact]:
    yield ending(subject, "be", "married_to", other)
    whoever = kind_predicate(other or Noun(ANY, "anyone"))
    for spouse in filter(None, (possessed(subject, [one], Discourse()) for one in _SPOUSES)):
        yield Fact(spouse, whoever, True, is_change=True, is_aside=True, only_ends=True)


def _employer_in(fact: Fact) -> Detail | None:
    """As in "works as a nurse at Mercy" and "is a nurse at Mercy"."""
    said, target = fact.predicate.term.text, fact.predicate.target
    if target:
        is_job = said == "work_as" and target.head != "volunteer"
    else:
        is_job = said.rpartition("_")[2] in vocabulary.JOBS - {"student"}
    if not is_job or len(fact.details) != 1 or fact.is_negative or fact.is_event:
        return None
    (detail,) = fact.details
    is_named = detail.value.is_name or detail.value.term.is_open
    return detail if is_named and detail.preposition in ("at", "for") else None


def _job_in(fact: Fact) -> Iterator[Fact]:
    """ "Works at Mercy as a nurse" also says "works as a nurse"."""
    if fact.predicate.term.text in ("work_at", "work_for") and not fact.statement.is_open:
        for detail in fact.details:
            if detail.link == "as" and detail.value.head in vocabulary.JOBS:
                working = verb_predicate(Verb("work", ()), ["as"], detail.value)
                yield Fact(fact.subject, working, is_change=len(fact.details) == 1, is_aside=True)


def owned(fact: Fact, discourse: Discourse) -> Noun | None:
    """For "I have a cat", my cat."""
    target = fact.predicate.target
    if target is None or fact.predicate.term.text not in ("have", "own") or target.spoken[:1] != ("the",):
        return None
    return possessed(fact.subject, target.spoken[1:], discourse.blank())


def _filed(fact: Fact) -> Fact:
    """ "Bo is my boss" is filed as "my boss is Bo", so that the next boss replaces him."""
    role = fact.predicate.role
    if role is None or not fact.subject.is_name or role.head in vocabulary.SEVERAL_AT_ONCE:
        return fact
    return replace(fact, subject=role, predicate=kind_predicate(replace(fact.subject, title=None)))


def _bearer_of_name(fact: Fact, discourse: Discourse) -> Iterator[Fact]:
    """ "My wife's name is Ada" also says that my wife is Ada."""
    owner, is_name, _ = " ".join(fact.subject.spoken).rpartition("'s name")
    if is_name and fact.predicate.term.operator == PROPERTIES and not fact.is_aside:
        roles = subject_nouns(owner.split(), discourse, is_plural=False, is_particular=False)
        name = kind_noun(fact.predicate.term.parts[0].text.title().split("_"), discourse)
        if name and roles and roles[0].head and roles[0].may_be_someone:
            yield _filed(Fact(name, kind_predicate(roles[0]), is_aside=True))


def _introductions(fact: Fact, discourse: Discourse) -> Iterator[Fact]:
    yield from _bearer_of_name(fact, discourse)
    introduced = [detail.value for detail in fact.details if detail.value.title]
    for noun in filter(None, (fact.subject, fact.predicate.target, *introduced)):
        head = noun.title.head if noun.title else noun.head
        if noun.title:
            yield _filed(Fact(noun, kind_predicate(noun.title), is_aside=True))
        is_named = noun.name or (noun.title and head in vocabulary.PETS)
        if is_named and (kind := kind_noun([lexicon.article(head), head], discourse)):
            yield Fact(noun.name or noun, kind_predicate(kind), is_aside=True)
        thing = owned(fact, discourse) if noun.term.operator == INSTANCES else noun
        if noun.name and thing:
            yield Fact(thing, kind_predicate(noun.name), is_aside=True)

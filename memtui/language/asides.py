"""What a fact says in passing: "my sister Ada" says who Ada is, and "my meeting at 5" when it is."""

from collections.abc import Iterator
from dataclasses import replace

from memtui.language import lexicon, vocabulary
from memtui.language.facts import WHEN, Fact, kind_predicate, verb_predicate
from memtui.language.nouns import kind_noun, possessed
from memtui.language.referents import Discourse, Noun
from memtui.language.results import ending, state
from memtui.language.verbs import Verb
from ona.terms import INSTANCES


def with_asides(fact: Fact, discourse: Discourse) -> Iterator[Fact]:
    thing, predicate = owned(fact, discourse), fact.predicate
    times = [detail for detail in fact.details if detail.link == WHEN or detail.value.term.is_open]
    if thing and thing.head in vocabulary.OCCASIONS and times and not fact.is_negative:
        # Filed as "my meeting is at 5", so that "it is at 6" corrects it.
        yield replace(fact, details=tuple(detail for detail in fact.details if detail not in times))
        for detail in times:
            when = verb_predicate(Verb("be", ()), [detail.preposition or "on"], detail.value)
            yield Fact(thing, when, is_detail=True)
    else:
        yield _filed(fact)
    if not fact.is_negative:
        yield from _introductions(fact, discourse)
        if predicate.term.text == "married_to":
            yield state(fact.subject, "be", "married", None)
        if predicate.term.text in ("[cancelled]", "[canceled]"):
            yield ending(fact.subject, "be", "on")
        if predicate.term.text in ("[fired]", "[sacked]"):
            yield ending(fact.subject, "work", "at")
        if predicate.term.text in ("fired_from", "was_fired_from"):
            yield from (ending(fact.subject, "work", link, predicate.target) for link in ("at", "for"))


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


def _introductions(fact: Fact, discourse: Discourse) -> Iterator[Fact]:
    for noun in filter(None, (fact.subject, fact.predicate.target)):
        head = noun.title.head if noun.title else noun.head
        if noun.title:
            yield _filed(Fact(noun, kind_predicate(noun.title), is_aside=True))
        is_named = noun.name or (noun.title and head in vocabulary.PETS)
        if is_named and (kind := kind_noun([lexicon.article(head), head], discourse)):
            yield Fact(noun.name or noun, kind_predicate(kind), is_aside=True)
        thing = owned(fact, discourse) if noun.term.operator == INSTANCES else noun
        if noun.name and thing:
            yield Fact(thing, kind_predicate(noun.name), is_aside=True)

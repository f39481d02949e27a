"""Facts as claims: statements with a truth value, and the words they were read from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from memtui.claims import Bearing, Claim
from memtui.language import times
from memtui.language.facts import HOW_MANY, PLAIN, WHEN, Detail, Fact, detail_statement, kind_predicate
from memtui.language.referents import ANYONE
from memtui.language.to_english import in_english
from ona.terms import CONJUNCTION, IMPLICATION, NEGATION, Term, compound


def claim_text(claim: Claim) -> str:
    return in_english(claim.statement, claim.truth.frequency, claim.wording, happened=claim.is_event)


def claims_of(facts: Sequence[Fact]) -> Iterator[Claim]:
    """Only what is stated gives a claim, and another speaker's "I" gives none."""
    dates = [d.value.term.text for fact in facts for d in fact.details if d.link in (WHEN, "since")]
    year = times.year_in("_".join(dates).split("_"))
    for fact in facts:
        is_personal = any(noun.is_first_person for one in (fact, *fact.conditions) for noun in one.nouns)
        if fact.frame.mood == "stated" and (fact.speaker == "user" or not is_personal):
            yield from [_rule(fact)] if fact.conditions else _claims_of(fact, year)


def _force_of(fact: Fact) -> Bearing:
    force = fact.frame.force
    # A doubtful word does not unseat a firm one, and what is merely implied corrects nothing.
    if fact.frame.confidence < PLAIN.confidence or (fact.is_aside and not fact.is_change):
        return "adds"
    if fact.is_change and (force == "states" or fact.only_ends):
        if fact.only_ends:
            return "ends"
        # Who takes up a verb's object keeps the others, but who becomes a doctor changes jobs.
        return "begins" if fact.predicate.target and not fact.is_negative else "changes"
    # Who works somewhere at weekends may work elsewhere too, and "a cup" may be another cup.
    is_partial = fact.is_follower or fact.is_on_the_side or fact.subject.sort == "indefinite"
    is_partial |= not fact.is_negative and any(map(_is_regular, fact.details))
    return "adds" if is_partial and force == "states" else force


def _is_regular(detail: Detail) -> bool:
    return detail.link == WHEN and times.is_recurring(detail.value.term.text.split("_"))


def _claims_of(fact: Fact, year: int | None) -> Iterator[Claim]:
    force, truth = _force_of(fact), fact.frame.truth(fact.is_negative)
    if fact.only_ends and force != "ends":
        return
    main = Claim(fact.statement, truth, fact.wording, force, fact.is_event, fact.words)
    # Who tells of having quit in 2020 also tells how things are now.
    is_history = fact.is_change and (fact.only_ends or not fact.is_negative)
    main = replace(main, year=year if is_history else None, is_follower=fact.is_follower)
    if fact.is_negative and fact.is_change and not any(map(_is_regular, fact.details)):
        # "Stopped smoking in May" dates the stopping, and does not limit it.
        fact = replace(fact, details=tuple(detail for detail in fact.details if detail.link != WHEN))
    # Who does not drink coffee at night may well drink coffee, and who is sad when it rains is not sad.
    is_limited = fact.tense == "present" and any(one.preposition == "when" for one in fact.details)
    stands_alone = not (is_limited or (fact.is_negative and fact.details))
    if stands_alone:
        yield main
    is_total = fact.is_up_to_now or not fact.is_event
    for detail in fact.details:
        # A total replaces the last one, but a thing may happen many times over.
        is_replacing = force not in ("states", "changes", "begins")
        is_replacing |= (detail.link == HOW_MANY and is_total) or not stands_alone
        yield Claim(
            detail_statement(fact.statement, detail.link, detail.value.term),
            truth,
            fact.detail_wording(detail),
            force if is_replacing else "adds",
            words=fact.words,
            is_follower=stands_alone,
        )
    if fact.is_negative and fact.subject.member and stands_alone and not fact.is_event and not fact.only_ends:
        # Nothing can be deduced from frequency 0, so a denial reaches a kind's members through a rule.
        member = Fact(ANYONE, kind_predicate(fact.subject))
        yield _rule(replace(fact, subject=ANYONE, conditions=(member,), is_follower=True))


def _rule(fact: Fact) -> Claim:
    premise = reduce(lambda left, right: compound(CONJUNCTION, left, right), map(_asserted, fact.conditions))
    parts = (*fact.conditions, fact)
    return Claim(
        compound(IMPLICATION, premise, _asserted(fact)),
        fact.frame.truth(False),
        {key: forms for part in parts for key, forms in part.wording.items()},
        words=frozenset().union(*(part.words for part in parts)),
        is_follower=fact.is_follower,
    )


def _asserted(fact: Fact) -> Term:
    return compound(NEGATION, fact.statement) if fact.is_negative else fact.statement

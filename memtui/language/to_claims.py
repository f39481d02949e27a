"""Facts as claims: statements with a truth value, and the words they were read from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.claims import Bearing, Claim
from memtui.language import times
from memtui.language.facts import HOW_MANY, WHEN, Detail, Fact, detail_statement
from memtui.language.framing import Frame
from memtui.language.to_english import in_english
from ona.terms import IMPLICATION, NEGATION, atom, compound, inheritance


def claim_text(claim: Claim) -> str:
    return in_english(claim.statement, claim.truth.frequency, claim.wording, happened=claim.is_event)


def claims_of(facts: Sequence[Fact], frame: Frame) -> Iterator[Claim]:
    dates = [d.value.text.split() for fact in facts for d in fact.details if d.link in (WHEN, "since")]
    year = times.year_in([word for date in dates for word in date])
    for fact in facts:
        yield from _claims_of(fact, frame, year)


def _force_of(fact: Fact, frame: Frame) -> Bearing:
    # A doubtful word does not unseat a firm one, and what is merely implied corrects nothing.
    if frame.confidence < Frame().confidence or (fact.is_aside and not fact.is_change):
        return "adds"
    if fact.is_change and (frame.force == "states" or fact.only_ends):
        return "ends" if fact.only_ends else "changes"
    # Who works somewhere at weekends may work elsewhere too, and "a cup" may be another cup.
    is_partial = fact.is_detail or fact.subject.text.startswith(("a ", "an "))
    is_partial |= any(
        noun and noun.head == "volunteer"
        for noun in (fact.predicate.target, *(one.value for one in fact.details))
    )
    is_partial |= not fact.is_negative and any(_is_regular(detail) for detail in fact.details)
    return "adds" if is_partial and frame.force == "states" else frame.force


def _is_regular(detail: Detail) -> bool:
    text = detail.value.text
    is_repeated = text.endswith("s") or text.startswith("every")
    return detail.link == WHEN and (is_repeated or text.removeprefix("the ") in times.PARTS_OF_DAY)


def _claims_of(fact: Fact, frame: Frame, year: int | None) -> Iterator[Claim]:
    force, truth = _force_of(fact, frame), frame.truth(fact.is_negative)
    if fact.only_ends and force != "ends":
        return
    main = Claim(fact.statement, truth, fact.wording, force, fact.is_event, fact.words)
    # Who tells of having quit in 2020 also tells how things are now.
    is_history = fact.is_change and (fact.only_ends or not fact.is_negative)
    main = replace(main, year=year if is_history else None, is_follower=fact.is_detail)
    if fact.is_negative and fact.is_change and not any(map(_is_regular, fact.details)):
        # "Stopped smoking in May" dates the stopping, and does not limit it.
        fact = replace(fact, details=tuple(detail for detail in fact.details if detail.link != WHEN))
    # Who does not drink coffee at night may well drink coffee.
    stands_alone = not (fact.is_negative and fact.details)
    if stands_alone:
        yield main
    for detail in fact.details:
        # A count replaces the last one, but a thing may happen at many times and places.
        is_replacing = force not in ("states", "changes") or detail.link == HOW_MANY or not stands_alone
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
        anything = replace(fact.subject, term=atom("$1"))
        denied = compound(NEGATION, replace(fact, subject=anything).statement)
        rule = compound(IMPLICATION, inheritance(anything.term, fact.subject.term), denied)
        yield Claim(rule, frame.truth(False), fact.wording, words=fact.words, is_follower=True)

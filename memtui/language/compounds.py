"""Sentences of several clauses, joined by "and", "but", "because" or "if"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from memtui.claims import Claim
from memtui.language import lexicon, times, vocabulary
from memtui.language.clauses import MAX_TOKENS, mention_in, readings
from memtui.language.facts import WHY, Detail, Fact, kind_predicate
from memtui.language.framing import Frame, unframed
from memtui.language.nouns import kind_noun, object_nouns, subject_nouns, verbatim_noun
from memtui.language.referents import USER, WE, Discourse, Noun
from memtui.language.to_claims import claims_of
from memtui.language.verbs import verb_groups
from ona.terms import CONJUNCTION, IMPLICATION, NEGATION, Term, atom, compound

_MAX_CLAUSES = 4
_MAX_ENDING = 3
_ANYONE = Noun(atom("$1"), "something")
_CONDITION_FIRST = re.compile(r"(?i:if|when|whenever) (.+?) (?:, then|then|,) (.+)")
_CONDITION_LAST = re.compile(r"(.+?)(?: ,)? (?:if|whenever) (.+)")
_REASON = re.compile(r"(.+?)(?: ,)? (because of|because|due to|thanks to|so that) (.+)")
_CONTRAST = re.compile(r"(.+?)(?: ,)? (?:(?<=, )not|and not|but not|instead of|rather than) (.+)")
# What was done and then undone leaves things as they were.
_AND_BACK = re.compile(r" (?:and|but)(?: then)?(?: I| we)?(?: went| came| moved| switched| changed)? back$")
_ECHO = re.compile(
    r"(?P<first>.+?)(?: ,)? (?:but|and|though|although|;) "
    r"(?:(?P<also>so|neither|nor) (?:is|am|are|do|does|can|has|have) "
    r"(?P<late>.+)"
    r"|(?P<early>(?:\S+ ){0,3}?\S+) (?:is|am|are|do|does|can|has|have)(?P<denied> not)?(?: too| either)?)"
)
_GIVEN_UP = re.compile(
    r"(?P<habit>.+? used to .+?)(?: ,)? (?:but|and|until|[,;])(?: then)?"
    r"(?: (?P<pronoun>[Ii]|we|he|she|they))?(?: have| has)?"
    r"(?: (?:quit|stopped|(?:gave|given)(?: it| that)? up)(?: (?P<when>.+))?"
    r"|(?: do| does| am| is| are)? (?:not (?:any ?more|any longer|now)|no longer(?: do| does)?))"
)


@dataclass(frozen=True, slots=True)
class Said:
    claims: list[Claim]
    # What the next sentence is read with.
    discourse: Discourse


@dataclass(frozen=True, slots=True)
class _Clause:
    facts: list[Fact]
    frame: Frame
    words: Sequence[str]


def read_sentence(tokens: Sequence[str], discourse: Discourse) -> Said | None:
    """None unless every clause has exactly one reading."""
    if len(tokens) > MAX_TOKENS:
        return None
    text = " ".join(tokens)
    if _AND_BACK.search(text):
        return None
    if match := _CONDITION_FIRST.fullmatch(text):
        return _rule(match[1].split(), match[2].split(), discourse)
    if tokens and tokens[0].lower() == "if":
        rules = (
            _rule(list(tokens[1:cut]), list(tokens[cut:]), discourse) for cut in range(3, len(tokens) - 1)
        )
        found = [rule for rule in rules if rule]
        return found[0] if len(found) == 1 else None
    if match := _CONDITION_LAST.fullmatch(text):
        return _rule(match[2].split(), match[1].split(), discourse, is_reversed=True)
    if match := _REASON.fullmatch(text):
        clauses = _with_reason(match[1].split(), match[2], match[3].split(), discourse)
    else:
        clauses = (
            _given_up(text, discourse)
            or _echoed(text, discourse)
            or _clauses(tokens, discourse)
            or _contrasted(text, discourse)
            or _corrected(tokens, discourse)
        )
    if not clauses:
        return None
    claims = [claim for one in clauses for claim in claims_of(_not_made_good(one.facts, clauses), one.frame)]
    return Said(claims, _after(clauses, discourse))


def _not_made_good(facts: list[Fact], clauses: Sequence[_Clause]) -> list[Fact]:
    """Who sold the car and bought another still has a car."""
    has_bought = any(fact.predicate.term.text in ("buy", "get") for one in clauses for fact in one.facts)

    def is_made_good(fact: Fact) -> bool:
        is_had = fact.predicate.term.text in ("have", "own")
        return (
            fact.only_ends and is_had and bool(fact.predicate.target and fact.predicate.target.text.islower())
        )

    return [fact for fact in facts if not (has_bought and is_made_good(fact))]


def _after(clauses: Sequence[_Clause], discourse: Discourse) -> Discourse:
    for clause in clauses:
        discourse = discourse.after(mention_in(clause.facts, discourse))
        discourse = replace(discourse, last_words=tuple(clause.words) or discourse.last_words)
    return discourse


def _single(tokens: Sequence[str], discourse: Discourse) -> list[_Clause]:
    words, frame = unframed(tokens)
    found = readings(words, discourse)
    return [_Clause(found[0], frame, words)] if len(found) == 1 else []


def _clauses(tokens: Sequence[str], discourse: Discourse, room: int = _MAX_CLAUSES) -> list[_Clause]:
    if whole := _single(tokens, discourse):
        return whole
    joints = [place for place, word in enumerate(tokens) if word in ("and", "but", ";", ",")]
    for place in joints[: _MAX_CLAUSES * 2] if room > 1 else ():
        left, right = list(tokens[:place]), list(tokens[place + 1 :])
        if right[:1] in (["and"], ["but"]):
            right = right[1:]
        elif tokens[place] == "," and "and" not in right and not _starts_with_pronoun(right):
            continue
        if not right or not (first := _single(left, discourse)):
            continue
        later = _after(first, discourse)
        shared = _left_out(first[0], tokens[place], right)
        if shared is None:
            continue
        rest = _clauses([*shared, *right], discourse, room - 1) if shared else []
        if rest := rest or _clauses(right, later, room - 1):
            return [*first, *(replace(one, frame=one.frame.within(first[0].frame)) for one in rest)]
    return []


def _left_out(first: _Clause, joint: str, right: list[str]) -> list[str] | None:
    """The words of the first clause that the next one shares. None if that is unclear."""
    subject = _subject_of(first.words)
    verbs = verb_groups(unframed(right)[0] or [","])
    if not subject or not verbs:
        return []
    is_denial = first.facts[0].is_negative
    # "I don't eat meat and fish" does not say that I fish, and "I use tabs and spaces" has no "I spaces".
    may_be_noun = right[0] not in vocabulary.SELDOM_NOUNS and "NOUN" in lexicon.lemmas(right[0])
    is_object = may_be_noun and object_nouns(right, Discourse(), plural_means_some=True)
    disagrees = subject[-1].lower() in ("i", "we") and lexicon.verb_lemmas(right[0], "VBZ")
    if disagrees or (is_denial and is_object):
        return None
    if right[0] == "raised" and "born" in first.words:
        return list(first.words[: first.words.index("born")])
    lead = _before_infinitive(first.words, len(subject))
    if not lead or joint == "but" or not lexicon.is_bare_verb(right[0]) or right[0] in lexicon.AUXILIARIES:
        return subject
    is_state = right[0] in vocabulary.STATE_VERBS and lead[-2:] != ["used", "to"]
    if is_state and lead[-1] == "can":
        return subject
    # In "I want to buy a house and live in Leeds", I may live there already.
    return None if is_state or is_denial else lead


def _before_infinitive(words: Sequence[str], start: int) -> list[str]:
    """As "I will", "I used to" and "I want to", which also cover a second verb after "and"."""
    for place in reversed(range(start, len(words) - 1)):
        verbs = lexicon.lemmas(words[place - 1]).get("VERB", ())
        is_leading = words[place - 1] in ("used", "going") or not vocabulary.INFINITIVE_VERBS.isdisjoint(
            verbs
        )
        is_marker = words[place] == "to" and is_leading and lexicon.is_bare_verb(words[place + 1])
        if is_marker or words[place] in lexicon.MODALS:
            return list(words[: place + 1])
    return []


def _given_up(text: str, discourse: Discourse) -> list[_Clause]:
    """ "I used to smoke but quit" also says that I stopped smoking."""
    match = _GIVEN_UP.fullmatch(text)
    habit = _clauses(match["habit"].split(), discourse) if match else []
    if not match or not habit or habit[0].facts[0].is_negative:
        return []
    pronoun, when = (match["pronoun"] or "").lower(), (match["when"] or "").split()
    # In "Bo used to smoke but I quit", someone else did.
    is_other = pronoun and (pronoun in ("i", "we")) != (habit[0].facts[0].subject.term in (USER, WE))
    if is_other or (when and not times.grain(when[when[0] == "in" :])):
        return []
    endings = []
    for clause in habit:
        before, _, after = " ".join(clause.words).partition(" used to ")
        if after:
            verb, *rest = after.split()
            stopped = [*before.split(), "stopped", lexicon.inflect(verb, "VBG"), *rest, *when]
            endings += _single(stopped, discourse)
    return [*habit, *(replace(one, frame=one.frame.within(habit[0].frame)) for one in endings)]


def _echoed(text: str, discourse: Discourse) -> list[_Clause]:
    """ "I am not tall, but Bo is" and "I swim, and so does Bo" say the same of someone else."""
    match = _ECHO.fullmatch(text)
    first = _single(match["first"].split(), discourse) if match else []
    if not match or not first:
        return []
    said = [fact for fact in first[0].facts if not fact.is_aside]
    words = (match["late"] or match["early"]).split()
    others = subject_nouns(words, _after(first, discourse), is_plural=None, is_particular=False)
    if len(others) != 1 or len(said) != 1 or said[0].is_event or others[0].term in said[0].statement.atoms():
        return []
    is_negative = bool(match["denied"]) or match["also"] in ("neither", "nor")
    echo = replace(said[0], subject=others[0], is_negative=is_negative, is_change=False)
    return [*first, _Clause([echo], Frame(confidence=first[0].frame.confidence), ())]


def _starts_with_pronoun(words: Sequence[str]) -> bool:
    return bool(words) and words[0].lower() in ("i", "we", "he", "she", "it", "they")


def _subject_of(tokens: Sequence[str]) -> list[str]:
    words = unframed(tokens)[0]
    places = range(1, len(words))
    ends = [p for p in places if words[p] in lexicon.AUXILIARIES] or [
        p for p in places if words[p - 1].lower() not in lexicon.DETERMINERS and verb_groups(words[p:])
    ]
    return words[: ends[0]] if ends else []


def _contrasted(text: str, discourse: Discourse) -> list[_Clause]:
    """ "Bo is in Oslo, not Bergen" also says that Bo is not in Bergen."""
    match = _CONTRAST.fullmatch(text)
    first = _single(match[1].split(), discourse) if match else []
    if not match or not first or first[0].facts[0].is_negative:
        return []
    others = [replace(fact, is_negative=True) for fact in _in_place(first[0], match[2].split(), discourse)]
    return [first[0], _Clause(others, replace(first[0].frame, force="changes"), ())] if others else []


def _corrected(tokens: Sequence[str], discourse: Discourse) -> list[_Clause]:
    """ "No, Bergen" says the last clause again with another ending."""
    words, frame = unframed(tokens)
    # Only a name or a time is taken so, or "No, thanks" would be.
    is_short = 0 < len(words) <= _MAX_ENDING and (not words[-1].islower() or times.grain(words[-1:]))
    last = _single(discourse.last_words, discourse) if frame.force == "corrects" and is_short else []
    facts = _in_place(last[0], words, discourse) if last else []
    return [_Clause(facts, frame, ())] if facts else []


def _in_place(clause: _Clause, ending: list[str], discourse: Discourse) -> list[Fact]:
    """What the clause would say with these words in place of its objects."""

    def shape(fact: Fact) -> tuple[object, ...]:
        return fact.subject.term, fact.predicate.target and fact.predicate.term, fact.details

    said = [fact for fact in clause.facts if not fact.is_aside]
    for cut in range(len(clause.words) - 1, 1, -1):
        for other in _single([*clause.words[:cut], *ending], discourse):
            facts = [fact for fact in other.facts if not fact.is_aside]
            is_new = {fact.statement for fact in facts}.isdisjoint(fact.statement for fact in said)
            is_whole = clause.words[cut - 1] in lexicon.FUNCTION_WORDS or lexicon.lemmas(
                clause.words[cut - 1]
            ).get("VERB")
            if is_new and is_whole and set(map(shape, facts)) == set(map(shape, said)):
                return facts
    return []


def _with_reason(tokens: list[str], link: str, reason: list[str], discourse: Discourse) -> list[_Clause]:
    clauses, value = _single(tokens, discourse), verbatim_noun(reason)
    if not clauses or value is None:
        return []
    reasons = _single(reason, _after(clauses, discourse)) if link == "because" else []
    facts = [
        fact if fact.is_aside else replace(fact, details=(*fact.details, Detail(WHY, link, value)))
        for fact in clauses[0].facts
    ]
    return [*reasons, replace(clauses[0], facts=facts)]


def _rule(
    condition: list[str], consequence: list[str], discourse: Discourse, *, is_reversed: bool = False
) -> Said | None:
    if not {"would", "were", "had"}.isdisjoint(condition + consequence):
        return None
    # The rule says what follows, so its "will" adds nothing.
    consequence = ["might" if word == "will" else word for word in consequence]
    first, second = (consequence, condition) if is_reversed else (condition, consequence)
    first, kinds = _generalized(first, discourse)
    is_general = bool(kinds) or any(word.lower() in ("someone", "something", "anyone") for word in first)
    within = replace(discourse, anyone=_ANYONE) if is_general else discourse
    opening = _clauses(first, within)
    closing = _clauses(second, _after(opening, within))
    conditions, consequences = (closing, opening) if is_reversed else (opening, closing)
    causes = [*kinds, *(fact for clause in conditions for fact in clause.facts if not fact.is_aside)]
    effects = [fact for clause in consequences for fact in clause.facts if not fact.is_aside]
    if not opening or not closing or any(fact.details or fact.is_event for fact in causes + effects):
        return None
    frame = unframed([word for word in consequence if word != "might"])[1]
    premise = reduce(lambda left, right: compound(CONJUNCTION, left, right), map(_asserted, causes))
    wording = {key: forms for fact in causes + effects for key, forms in fact.wording.items()}
    words = frozenset().union(*(fact.words for fact in causes + effects))
    rules = [compound(IMPLICATION, premise, _asserted(effect)) for effect in effects]
    claims = [Claim(rule, frame.truth(False), wording, words=words) for rule in rules]
    return Said(claims, discourse.blank())


def _generalized(words: list[str], discourse: Discourse) -> tuple[list[str], list[Fact]]:
    """ "A cat is hungry" as "something is hungry", with the fact that it is a cat."""
    subject = _subject_of(words)
    is_any = subject and subject[0].lower() in lexicon.ARTICLES and words[: len(subject)] == subject
    if is_any and (kind := kind_noun([subject[0].lower(), *subject[1:]], discourse)):
        return ["something", *words[len(subject) :]], [Fact(_ANYONE, kind_predicate(kind))]
    return words, []


def _asserted(fact: Fact) -> Term:
    return compound(NEGATION, fact.statement) if fact.is_negative else fact.statement

"""One clause as facts: its subjects, its verb, and what follows the verb."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.language import lexicon, names, times, vocabulary
from memtui.language.asides import owned, with_asides
from memtui.language.complements import Complement, complement
from memtui.language.facts import HOW_MANY, WHEN, WHERE, Detail, Fact, verb_predicate
from memtui.language.nouns import atom_of, listed, subject_nouns
from memtui.language.referents import GAP, PRONOUNS, Discourse, Mention, Noun
from memtui.language.results import results
from memtui.language.verbs import Tense, Verb, verb_groups

MAX_TOKENS = 40

_WEATHER = frozenset({"rain", "snow", "hail", "thunder", "drizzle", "freeze"})
_FINITE = lexicon.AUXILIARIES - {"has", "have", "had"}


def readings(words: Sequence[str], discourse: Discourse, tense: Tense | None = None) -> list[list[Fact]]:
    """Every way to take the words as one clause. With a `tense`, as if its verb were in that one."""
    if len(words) > MAX_TOKENS:
        return []
    places = range(1, len(words))
    # After a number, "am" is the time of day.
    auxiliaries = [p for p in places if words[p] in _FINITE and not words[p - 1][-1].isdigit()] or [
        p for p in places if words[p] in _FINITE - {"am"}
    ]
    found = {}
    for place in auxiliaries[:1] or places:
        if words[place].islower() and (auxiliaries or words[place - 1] not in lexicon.AUXILIARIES):
            verbs = verb_groups(words[place:])
            clauses = (_clause(words[:place], words[place], verb, discourse, tense) for verb in verbs)
            found[place] = next(filter(None, clauses), [])
    found = {place: facts for place, facts in found.items() if facts}
    # In "stray cats like fish", a word that only a verb explains goes before a plural that could be one.
    plain = [
        facts
        for place, facts in found.items()
        if not _is_likely_a_plural(words[place]) and not _ends_a_compound(words, place)
    ]
    return plain if len(plain) == 1 else list(found.values())


def _ends_a_compound(words: Sequence[str], place: int) -> bool:
    """In "the night ferry leaves", "ferry" is no likelier a verb than "leaves"."""
    word, before = words[place], words[place - 1]
    is_bare = (
        lexicon.is_bare_verb(word)
        and not lexicon.verb_lemmas(word, "VBD")
        and word not in vocabulary.SELDOM_NOUNS
    )
    is_singular = (
        before.islower() and "NOUN" in lexicon.lemmas(before) and not lexicon.is_known_plural(before)
    )
    return is_bare and is_singular and before not in lexicon.FUNCTION_WORDS and "NOUN" in lexicon.lemmas(word)


def _is_likely_a_plural(word: str) -> bool:
    return lexicon.is_known_plural(word) and vocabulary.SELDOM_NOUNS.isdisjoint(
        lexicon.verb_lemmas(word, "VBZ")
    )


def mention_in(facts: Sequence[Fact], discourse: Discourse) -> Mention:
    said = [fact for fact in facts if not fact.is_aside and not fact.is_detail]
    objects: list[Noun] = []
    places: list[Noun] = []
    for fact in said:
        if target := fact.predicate.target:
            # After "I have a cat", "it" and "the cat" are my cat.
            target = target.name or owned(fact, discourse) or _again(target)
            is_place = fact.predicate.term.text.rpartition("_")[2] in lexicon.PLACE_PREPOSITIONS | {"for"}
            (places if is_place else objects).append(target)
        for detail in fact.details:
            (objects if detail.link in ("to", "with") else places).append(detail.value)
        if owner := re.fullmatch(r"([A-Z]\w*)'s \w+", fact.subject.text):
            objects += subject_nouns([owner[1]], discourse, is_plural=False, is_particular=False)
    subjects = {fact.subject.term: _again(fact.subject) for fact in said}
    return Mention(tuple(subjects.values()), tuple(dict.fromkeys(objects)), tuple(dict.fromkeys(places)))


def _again(noun: Noun) -> Noun:
    """What came as "a car" is "the car" from then on."""
    return replace(noun, text=" ".join(noun.spoken)) if noun.spoken[:1] == ("the",) else noun


def _clause(
    before: Sequence[str], first: str, verb: Verb, discourse: Discourse, tense: Tense | None
) -> list[Fact]:
    if _is_order(before) or (first not in lexicon.AUXILIARIES and _may_be_heading(before, first, verb)):
        return []
    before, verb = _with_no_as_not(before, verb)
    if _is_unclear(verb):
        return []
    if verb.is_negative:
        # Who does not like tea or coffee likes neither.
        verb = replace(verb, rest=["and" if word in ("or", "nor") else word for word in verb.rest])
    if verb.lemma in _WEATHER and [word.lower() for word in before] == ["it"] and not verb.rest:
        predicate = verb_predicate(Verb(verb.lemma, ()), [], None)
        return [Fact(Noun(atom_of(["weather"]), "it"), predicate, verb.is_negative, is_change=True)]
    if verb.is_passive:
        before, verb = _made_active(before, verb)
    if verb.lemma == "be" and (verb.tense == "past" or verb.is_change) and list(verb.rest[1:2]) == ["to"]:
        moved = set(lexicon.verb_lemmas(verb.rest[0], "VBN")) & vocabulary.RESCHEDULING_VERBS
        verb = replace(verb, lemma=min(moved), rest=verb.rest[1:], tense="happened") if moved else verb
    verb = _as_new_value(before, verb)
    # "A cat is in the garden" is not about cats at large.
    is_particular = verb.tense != "present" or (before[0].lower() in lexicon.ARTICLES and "the" in verb.rest)
    subjects = subject_nouns(before, discourse, is_plural=verb.is_plural, is_particular=is_particular)
    # "Sue and I broke up" is not said of each.
    is_joint = len(subjects) > 1 and verb.is_event and set(verb.rest) <= vocabulary.PARTICLES | {"together"}
    if is_joint or (len(subjects) > 1 and verb.is_negative and verb.is_passive):
        return []
    if len(subjects) > 1 and verb.lemma == "be" and verb.rest[0] in lexicon.ARTICLES:
        # Two who are a team are not each a team.
        subjects = [Noun(atom_of(before), " ".join(lexicon.addressed_back(before)), is_plural=True)]
    if verb.tense == "ongoing" and not verb.rest and before[-1] in vocabulary.PURSUITS:
        verb = Verb("be", [lexicon.inflect(verb.lemma, "VBG")], is_negative=verb.is_negative)
    retimed = replace(verb, tense=tense, used_to=False) if tense else verb
    return _facts(subjects, retimed, discourse)


def _as_new_value(before: Sequence[str], verb: Verb) -> Verb:
    """ "My number changed to 5" and "the rent went up to 900" say what it is now."""
    rest = [word for word in verb.rest if word not in ("up", "down")]
    lemma = verb.lemma
    if lemma == "be" and rest and (verb.tense == "past" or verb.is_change):
        lemma, rest = next(iter(lexicon.verb_lemmas(rest[0], "VBN")), ""), rest[1:]
    elif verb.tense != "happened":
        return verb
    if verb.is_negative or "to" not in rest[:-1] or rest[0] not in ("to", "from"):
        return verb
    value = rest[rest.index("to") + 1 :]
    head = before[-1].lower()
    is_thing = head == "it" or (len(before) > 1 and head not in vocabulary.PEOPLE | vocabulary.PETS)
    # "Went up to 900 for Bo" is not about me, and "changed to gate 12" says where, not what.
    is_bare = {",", "for", "and", "then"}.isdisjoint(value)
    is_amount = value[0][0].isdigit() and head not in vocabulary.OCCASIONS
    has_moved = lemma in vocabulary.VERBS_OF_AMOUNT or (lemma == "go" and verb.rest[0] in ("up", "down"))
    is_set = lemma in ("change", "update") and (is_amount or head in vocabulary.LABELS)
    return (
        Verb("be", value, is_change=True)
        if is_thing and is_bare and (is_set or (is_amount and has_moved))
        else verb
    )


def _facts(subjects: Sequence[Noun], verb: Verb, discourse: Discourse) -> list[Fact]:
    facts: list[Fact] = []
    for subject in subjects:
        # In "Bo is her brother", "her" is someone else.
        scene = (
            discourse
            if verb.lemma == "be" and verb.rest[0] in PRONOUNS
            else replace(discourse, subject=subject)
        )
        said = complement(verb, replace(subject, is_plural=subject.is_plural or len(subjects) > 1), scene)
        if said is None:
            return []
        facts += _said_of(subject, verb, said)
        if verb.used_to and not verb.is_negative:
            facts += _no_longer(subject, verb, discourse)
    # "Was selling the car" has the term of "sold the car", which may not have come about.
    if verb.is_unfinished and any(fact.is_change for fact in facts):
        return []
    # "Has two meetings, Monday and Tuesday" does not list three things.
    targets = [fact.predicate.target for fact in facts if fact.predicate.target and not fact.is_aside]
    if "," in verb.rest and len(targets) > 2 and targets[0].count == str(len(targets) - 1):
        return []
    is_fiction = any(
        d.link == WHERE and d.value.head in vocabulary.FICTIONS and not f.is_event
        for f in facts
        for d in f.details
    )
    return [] if is_fiction else [one for fact in facts for one in with_asides(fact, discourse)]


def _no_longer(subject: Noun, verb: Verb, discourse: Discourse) -> list[Fact]:
    now = complement(replace(verb, tense="present"), subject, discourse)
    # Who used to drink coffee at night may well drink it still.
    if now is None or any(detail.link == WHEN for detail in now.details):
        return []
    return [Fact(subject, one, True, is_change=True, is_aside=True, only_ends=True) for one in now.predicates]


def _said_of(subject: Noun, verb: Verb, said: Complement) -> Iterator[Fact]:
    for predicate in said.predicates:
        count = predicate.target.count if predicate.target else ""
        counting = [Detail(HOW_MANY, "", Noun(atom_of([count]), count))] if count not in ("", "0") else []
        is_negative = verb.is_negative != (count == "0")
        fact = Fact(
            subject, predicate, is_negative, verb.is_event, (*counting, *said.details), verb.is_change
        )
        yield fact
        if verb.tense == "happened":
            yield from results(fact, verb.lemma)
    # Not being a black cat says nothing about being a cat.
    if not verb.is_negative:
        yield from (Fact(subject, wider, is_aside=True) for wider in said.wider)


def _with_no_as_not(before: Sequence[str], verb: Verb) -> tuple[Sequence[str], Verb]:
    """ "No cats swim" and "has no car" are denials."""
    if not verb.is_negative and len(before) > 1 and before[0].lower() == "no":
        subject = ["every", *before[1:]] if verb.is_plural is False else before[1:]
        return subject, replace(verb, is_negative=True)
    if not verb.is_negative and len(verb.rest) > 1 and verb.rest[0] == "neither":
        return before, replace(verb, rest=verb.rest[1:], is_negative=True)
    if not verb.is_negative and len(verb.rest) > 1 and verb.rest[0] == "no":
        is_one = verb.lemma in ("have", "own", "be") and not lexicon.is_known_plural(verb.rest[-1])
        article = [lexicon.article(verb.rest[1])] if is_one else []
        return before, replace(verb, rest=[*article, *verb.rest[1:]], is_negative=True)
    return before, verb


def _made_active(before: Sequence[str], verb: Verb) -> tuple[Sequence[str], Verb]:
    rest = list(verb.rest)
    by = rest.index("by")
    ends = (
        p
        for p in range(by + 2, len(rest))
        if rest[p] in lexicon.PREPOSITIONS - {"of"} or rest[p] in times.OPENERS
    )
    end = next(ends, len(rest))
    is_plain = before[0].lower() in lexicon.FUNCTION_WORDS or lexicon.is_known_plural(before[0])
    patient = [before[0].lower() if is_plain else before[0], *before[1:]]
    agent = rest[by + 1 : end]
    # "By Friday" names no one.
    if not agent or times.grain(agent):
        agent = [","]
    return agent, replace(verb, rest=[*patient, *rest[:by], *rest[end:]], is_plural=None)


def _is_unclear(verb: Verb) -> bool:
    # "Not tea and coffee" may deny either or both, and "not all cats" denies little.
    has_second_verb = any(_starts_with_verb(item) for item in listed(verb.rest)[1:])
    return has_second_verb or (verb.is_negative and not {"and", "all", "every"}.isdisjoint(verb.rest))


def _starts_with_verb(words: Sequence[str]) -> bool:
    classes = lexicon.lemmas(words[0]) if len(words) > 1 and words[0].islower() else {}
    if "VERB" not in classes:
        return False
    if "ADJ" in classes and words[0] not in ("like", "own"):
        # "Live music" is a thing, and "live in Oslo" is not.
        return words[0] in vocabulary.SELDOM_NOUNS and words[1] in lexicon.PREPOSITIONS
    # "Ice cream" is a thing, and "hate coffee" is not.
    return (
        "NOUN" not in classes
        or words[0] not in classes["NOUN"]
        or words[0] in vocabulary.SELDOM_NOUNS
        or words[1] in lexicon.FUNCTION_WORDS
    )


def _is_order(before: Sequence[str]) -> bool:
    """True of "Make sure tests pass", whose first words only look like its subject."""
    first = before[0].lower()
    if len(before) < 2 or not _may_start_order(first) or lexicon.is_quality(first) or not before[1].islower():
        return False
    return first in vocabulary.SELDOM_NOUNS or before[1] == "sure" or "NOUN" not in lexicon.lemmas(first)


def _may_start_order(word: str) -> bool:
    return word not in names.OF_PEOPLE and word not in lexicon.FUNCTION_WORDS and lexicon.is_bare_verb(word)


def _may_be_heading(before: Sequence[str], word: str, verb: Verb) -> bool:
    """True of "Test results" and "Check logs for errors", whose second word only looks like their verb."""
    first, rest = before[0].lower(), verb.rest
    if first == GAP or first in lexicon.FUNCTION_WORDS or lexicon.is_known_plural(before[-1]):
        return False
    is_like_a_noun = not rest or rest[0] in lexicon.PREPOSITIONS
    may_be_noun = "NOUN" in lexicon.lemmas(word) or (is_like_a_noun and verb.is_plural is False)
    if not may_be_noun or (rest and rest[0] in lexicon.DETERMINERS) or verb.lemma in vocabulary.SELDOM_NOUNS:
        return False
    is_described = "NOUN" in lexicon.lemmas(word) and (lexicon.is_quality(first) or len(before) > 1)
    return _may_start_order(first) or (is_like_a_noun and is_described and first not in names.OF_PEOPLE)

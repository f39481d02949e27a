"""What follows a verb: objects, descriptions and details."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from memtui.language import lexicon, times, vocabulary
from memtui.language.facts import HOW, WHEN, WHERE, WHY, Detail, Predicate, kind_predicate, verb_predicate
from memtui.language.nouns import kind_noun, listed, object_nouns, time_noun, verbatim_noun
from memtui.language.referents import GAP, UNKNOWN, Discourse, Noun
from memtui.language.to_english import wording_for
from memtui.language.verbs import Verb

# These say no more than the preposition after them.
_MERE_POSITION = frozenset({"located", "situated", "based", "kept", "stored", "back"})


@dataclass(frozen=True, slots=True)
class Complement:
    predicates: list[Predicate]
    details: tuple[Detail, ...] = ()
    # Those that the predicates imply.
    wider: tuple[Predicate, ...] = ()


@dataclass(frozen=True, slots=True)
class _Phrase:
    preposition: str
    words: Sequence[str]

    @property
    def is_time(self) -> bool:
        grain = times.grain(self.words)
        # "In 5" is no time, as "at 5" is.
        return bool(grain) and (grain != "clock" or self.preposition not in ("in", "on", "with", "for"))

    @property
    def is_when(self) -> bool:
        return self.is_time and self.preposition in ("", "in", "on", "at", "during")


def complement(verb: Verb, subject: Noun, discourse: Discourse) -> Complement | None:
    if verb.lemma == "be":
        is_pursuit = subject.head in vocabulary.PURSUITS and verb.rest[0] == "to"
        return _activity(verb) if is_pursuit else _after_be(verb, subject, discourse)
    if verb.lemma in vocabulary.REPORTING_VERBS and not verb.is_passive:
        return None
    if activity := _activity(verb):
        return activity
    rest = [word for word in verb.rest if word != "back" or verb.lemma not in vocabulary.MOTION_VERBS]
    particles = [word for word in (rest[:1] or [""]) + rest[1:][-1:] if word in vocabulary.PARTICLES][:1]
    objects, phrases = _split([word for word in rest if word not in particles], verb)
    if list(objects) == ["home"] and verb.lemma in vocabulary.MOTION_VERBS:
        objects, phrases = [], [_Phrase("to", objects), *phrases]
    objects, phrases = _with_recipient(verb, objects, phrases, discourse)
    if not objects and [phrase.preposition for phrase in phrases[:2]] == ["from", "to"]:
        phrases[:2] = phrases[1::-1]
    # "Stopped working at 5" tells of one day.
    if (
        verb.is_change
        and verb.is_negative
        and any(one.is_time and times.grain(one.words) == "clock" for one in phrases)
    ):
        return None
    links = particles
    targets: Sequence[Noun | None] = [None]
    if objects:
        targets = object_nouns(objects, discourse, plural_means_some=_means_some(verb))
    elif (
        phrases and phrases[0].preposition and not ((verb.is_event or verb.is_change) and phrases[0].is_when)
    ):
        links = [*particles, phrases[0].preposition]
        targets = _values(phrases.pop(0), discourse, plural_means_some=_means_some(verb))
    details = _details(phrases, discourse)
    if not targets or details is None:
        return None
    return Complement([verb_predicate(verb, links, target) for target in targets], details)


def _means_some(verb: Verb) -> bool:
    return verb.tense != "present" or verb.lemma in vocabulary.VERBS_OF_SOME


def _activity(verb: Verb) -> Complement | None:
    """As in "wants to learn Rust", "likes playing chess" and "my plan is to move"."""
    rest = verb.rest
    if len(rest) > 1 and rest[0] == "to" and verb.lemma in vocabulary.INFINITIVE_VERBS | {"be"}:
        links, words = ["to"], rest[1:]
        is_activity = words[0] == GAP or lexicon.is_bare_verb(words[0])
    else:
        links, words = [], rest
        is_taste = len(rest) > 1 and verb.lemma in vocabulary.TASTE_VERBS
        is_activity = is_taste and lexicon.is_gerund(rest[0]) and "and" not in rest
    if not is_activity or any(word in lexicon.CLAUSE_WORDS for word in words):
        return None
    is_asked = list(words) in ([GAP], ["do", GAP])
    target = Noun(UNKNOWN, "what") if is_asked else verbatim_noun(words)
    return Complement([verb_predicate(verb, links, target)]) if target else None


def _split(words: Sequence[str], verb: Verb) -> tuple[Sequence[str], list[_Phrase]]:
    """The words before the first preposition or time, and the phrases from there on."""
    starts: list[int] = []
    for place, word in enumerate(words):
        is_taken = bool(starts) and starts[-1] == place - 1 and words[place - 1] in lexicon.PREPOSITIONS
        if (not is_taken and (_starts_time(words, place) or _starts_phrase(words, place, verb))) or (
            word.endswith("ly") and lexicon.lemmas(word).keys() == {"ADV"} and place == len(words) - 1
        ):
            starts.append(place)
    pieces = [words[start:end] for start, end in zip(starts, [*starts[1:], len(words)], strict=False)]
    phrases = [
        _Phrase(piece[0], piece[1:]) if piece[0] in lexicon.PREPOSITIONS else _Phrase("", piece)
        for piece in pieces
    ]
    return words[: starts[0]] if starts else words, phrases


def _starts_time(words: Sequence[str], place: int) -> bool:
    if place and (words[place - 1] in lexicon.DETERMINERS or words[place - 1] == "of"):
        return False
    if words[place].lower() in times.OPENERS:
        return any(times.grain(words[place : place + length]) for length in (1, 2))
    return list(words[place + 2 : place + 3]) == ["ago"]


def _starts_phrase(words: Sequence[str], place: int, verb: Verb) -> bool:
    word = words[place]
    if word not in lexicon.PREPOSITIONS:
        return False
    if place == 0:
        return True
    # Who likes books about cats need not like books, so the phrase stays with its noun.
    is_of_a_thing = verb.lemma in vocabulary.TASTE_VERBS or verb.lemma == "be"
    is_time = any(times.grain(words[place + 1 : end]) for end in range(place + 2, len(words) + 1))
    is_attached = is_of_a_thing and word in ("with", "without", "from") and not is_time
    return word not in ("of", "about") and not is_attached and list(words[place + 1 : place + 2]) != ["of"]


def _with_recipient(
    verb: Verb, objects: Sequence[str], phrases: list[_Phrase], discourse: Discourse
) -> tuple[Sequence[str], list[_Phrase]]:
    """ "Gave Bo a book" is "gave a book to Bo"."""
    # "Pays 900 euros a month" names no one.
    is_amount = bool(objects) and lexicon.is_number(objects[0]) and times.grain(objects[-1:]) == "span"
    if verb.lemma in vocabulary.GIVING_VERBS and "and" not in objects and not is_amount:
        for cut in range(1, len(objects)):
            starts_thing = objects[cut] in lexicon.DETERMINERS | {GAP, "some"} or lexicon.is_number(
                objects[cut]
            )
            recipients = object_nouns(objects[:cut], discourse, plural_means_some=True)
            if recipients and (starts_thing or not recipients[0].spoken):
                return objects[cut:], [_Phrase("to", objects[:cut]), *phrases]
    return objects, phrases


def _values(phrase: _Phrase, discourse: Discourse, *, plural_means_some: bool = True) -> list[Noun]:
    items = [_Phrase(phrase.preposition, words) for words in listed(phrase.words)]
    if all(item.is_time for item in items):
        return [] if phrase.preposition == "between" else [time_noun(one.words, discourse) for one in items]
    if phrase.preposition == "between":
        return []
    return object_nouns(phrase.words, discourse, plural_means_some=plural_means_some)


def _details(phrases: Sequence[_Phrase], discourse: Discourse) -> tuple[Detail, ...] | None:
    # "Uses Go at work and Rust at home" leaves out a second verb.
    if any(_hides_a_clause(one, after) for one, after in pairwise(phrases)):
        return None
    details = []
    for phrase in phrases:
        link, values = phrase.preposition, _values(phrase, discourse)
        if _Phrase(link, listed(phrase.words)[0]).is_when:
            link = WHEN
        elif link in lexicon.PLACE_PREPOSITIONS:
            link = WHERE
        elif not link or (link == "to" and _is_purpose(phrase.words)):
            link, values = WHY if link else HOW, list(filter(None, [verbatim_noun(phrase.words)]))
        if not values or (link == HOW and not lexicon.CLAUSE_WORDS.isdisjoint(phrase.words)):
            return None
        details += [Detail(link, phrase.preposition, value) for value in values]
    return tuple(details)


def _hides_a_clause(phrase: _Phrase, after: _Phrase) -> bool:
    first, *others = listed(phrase.words)
    is_unlike = any(item[0].islower() != first[0].islower() for item in others)
    return "and" in phrase.words and (phrase.preposition == after.preposition or is_unlike)


def _is_purpose(words: Sequence[str]) -> bool:
    is_verb = bool(words) and lexicon.is_bare_verb(words[0])
    return is_verb and (len(words) > 1 or "NOUN" not in lexicon.lemmas(words[0]))


def _after_be(verb: Verb, subject: Noun, discourse: Discourse) -> Complement | None:
    rest = list(verb.rest)
    rest = rest[len(rest) > 1 and rest[0] in ("all", "both") and rest[1] != "right" :]
    rest = rest[len(rest) > 1 and rest[0] in _MERE_POSITION and rest[1] in lexicon.PLACE_PREPOSITIONS :]
    if rest in (["on"], ["off"], ["up"], ["down"]):
        return Complement([verb_predicate(verb, rest, None)])
    if rest == ["home"]:
        rest = ["at", "home"]
    if len(rest) > 1 and rest[0] in ("called", "named"):
        rest = [word.title() if word.islower() else word for word in rest[1:]]
    grain = times.grain(rest)
    # A bare number is an hour for a meeting, and an age for a person.
    is_bare_number = (
        len(rest) == 1 and lexicon.is_number(rest[0]) and subject.head not in vocabulary.OCCASIONS
    )
    is_new_age = verb.is_change and rest[0].isdigit() and rest[-1].lower() not in times.MONTHS
    if (
        grain in ("day", "month", "clock")
        and not is_bare_number
        and not (is_new_age and subject.may_be_someone)
    ):
        return Complement([_at_time(verb, _Phrase("", rest), discourse)])
    place = _place_of_link(rest)
    # "Got married in May" dates the change, where "is due in May" is one description.
    is_dated = bool(place and verb.is_change and _Phrase(rest[place], rest[place + 1 :]).is_when)
    if place is not None and not is_dated:
        return _linked(replace(verb, rest=rest), place, subject, discourse)
    described, phrases = _split(rest, verb)
    if not described:
        return _linked(replace(verb, rest=rest), 0, subject, discourse)
    found = [_description(item, verb, subject, discourse) for item in listed(described)]
    details = _details(phrases, discourse)
    if not all(found) or details is None:
        return None
    return Complement([one[0] for one in found], details, tuple(p for one in found for p in one[1:]))


def _place_of_link(words: Sequence[str]) -> int | None:
    """Where the preposition is in "in", "fond of", "more useful than" or "as big as"."""
    if list(words[:3:2]) == ["as", "as"]:
        return 2 if lexicon.is_adjective(words[1]) else None
    for place, word in enumerate(words[:3]):
        if word in lexicon.PREPOSITIONS:
            leading = words[place == 2 and words[0] in ("more", "less") : place]
            return place if len(leading) < 2 and all(map(lexicon.is_adjective, leading)) else None
    return None


def _linked(verb: Verb, place: int, subject: Noun, discourse: Discourse) -> Complement | None:
    leading, words = list(verb.rest[:place]), verb.rest[place:]
    has_link = words[0] in lexicon.PREPOSITIONS
    _, phrases = _split(["at", *words[1:]] if has_link else words, verb)
    first = _Phrase(words[0], phrases[0].words) if has_link else phrases[0]
    # "The talk is at 5 in the hall" says two things of the talk.
    is_schedule = not leading and (first.is_time or subject.head in vocabulary.OCCASIONS)
    is_schedule |= leading == ["born"]
    said, others = ([first, *phrases[1:]], []) if is_schedule else ([first], phrases[1:])
    predicates = []
    for phrase in said:
        values = _values(phrase, discourse, plural_means_some=False)
        if not values:
            return None
        if phrase.preposition:
            predicates += [verb_predicate(verb, [*leading, phrase.preposition], value) for value in values]
        else:
            predicates.append(_at_time(verb, phrase, discourse))
    details = _details(others, discourse)
    return None if details is None else Complement(predicates, details)


def _at_time(verb: Verb, phrase: _Phrase, discourse: Discourse) -> Predicate:
    """ "Is Friday" is filed with "is on Friday"."""
    link = {"clock": "at", "month": "in"}.get(times.grain(phrase.words), "on")
    predicate = verb_predicate(verb, [link], time_noun(phrase.words, discourse))
    return replace(predicate, wording=wording_for("verb", predicate.term, verb.forms()))


def _description(words: Sequence[str], verb: Verb, subject: Noun, discourse: Discourse) -> list[Predicate]:
    """What is said, and then what that implies."""
    is_plain = verb.tense == "present" and not verb.modal
    if list(words) == [GAP]:
        return [Predicate(UNKNOWN, {}) if is_plain else verb_predicate(verb, [], Noun(UNKNOWN, "what"))]
    is_kind = subject.is_plural and len(words) == 1 and lexicon.singular(words[0]) != words[0]
    # A name is a label: what holds of Sam does not hold of my name.
    is_label = subject.head == "name" and len(words) <= 3 and all(map(lexicon.is_content_word, words))
    # The dictionary has many colours as nouns only. "My favourite fish is salmon" names no colour.
    is_colour = words[0] in vocabulary.COLOURS and {"favourite", "favorite"}.isdisjoint(subject.spoken)
    is_quality = len(words) == 1 and not is_kind and (lexicon.is_adjective(words[0]) or is_colour)
    if is_label or _is_measure(words) or is_quality:
        quality = verb_predicate(Verb("be", ()), list(words), None)
        noun = Noun(quality.term, " ".join(words), words=quality.words)
        return [quality if is_plain else verb_predicate(verb, [], noun)]
    kind = kind_noun(words, discourse)
    if kind is None or kind.title or kind.name:
        return []
    kinds = [one for one in (kind, kind.wider) if one]
    if is_plain:
        return [kind_predicate(one) for one in kinds]
    # Who was a pilot was not every pilot.
    as_roles = [
        object_nouns((one.member or one.text).split(), discourse.blank(), plural_means_some=True)
        for one in kinds
    ]
    return [verb_predicate(verb, [], roles[0]) for roles in as_roles if roles]


def _is_measure(words: Sequence[str]) -> bool:
    """As in "30", "555-0100" and "two metres tall"."""
    is_number = bool(words) and (words[0][0].isdigit() or lexicon.is_number(words[0]))
    return is_number and len(words) <= 4 and all(map(lexicon.is_content_word, words))

"""A clause as facts: one for each of its subjects and each thing that is said of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from memtui.language import lexicon, verbs
from memtui.language.facts import (
    HOW,
    HOW_MANY,
    WHEN,
    WHERE,
    WHY,
    Detail,
    Fact,
    Frame,
    Predicate,
    kind_predicate,
    verb_predicate,
)
from memtui.language.readers.clauses import OTHER_CLAUSES, Clause
from memtui.language.readers.nouns import Reach, as_name, nouns_of, time_noun, verbatim_noun
from memtui.language.readers.phrases import Phrase
from memtui.language.readers.trees import TIME, Node
from memtui.language.referents import PRONOUNS, UNKNOWN, Discourse, Noun, atom_of
from memtui.language.to_english import wording_for
from memtui.language.verbs import Verb
from memtui.language.word_classes import is_a

# These say no more than the preposition after them.
_MERE_POSITION = lexicon.words("located situated based kept stored back")
# A denial of one of these denies little.
_PARTIAL = lexicon.words("all every many much enough several")
_REASONS = ("because", "because of", "due to", "so that")


@dataclass(frozen=True, slots=True)
class _Said:
    predicate: Predicate
    # It comes with a "no" or a "not" of its own.
    is_denied: bool = False
    is_aside: bool = False


def facts_of(clause: Clause, discourse: Discourse) -> list[Fact]:
    """Empty if the subject or the object is unclear. A detail that is unclear is left out."""
    verb, node = clause.verb, clause.subject
    if node is None or _is_unclear(clause) or verb.lemma in lexicon.MODALS:
        return []
    if node.word == "it" and verb.lemma in ("rain", "snow", "hail") and not clause.object:
        weather = Noun(atom_of(["weather"]), "it")
        return [
            Fact(
                weather,
                verb_predicate(Verb(verb.lemma), []),
                verb.is_negative,
                frame=clause.frame,
                is_change=True,
            )
        ]
    facts = []
    for subject in subjects_of(clause, discourse):
        # In "Bo is her brother", "her" is someone else.
        is_other = verb.lemma == "be" and clause.object is not None and clause.object.words()[0] in PRONOUNS
        scene = discourse if is_other else replace(discourse, subject=subject)
        said, phrases = (_after_be if verb.lemma == "be" and not clause.is_verbatim else _after_verb)(
            clause, subject, scene
        )
        details = [_details(phrase, verb, scene) for phrase in phrases]
        for one in said:
            target = one.predicate.target
            count = target.count if target else ""
            is_negative = sum((verb.is_negative, one.is_denied, _is_denied(node), count == "0")) == 1
            counted = (
                [Detail(HOW_MANY, "", Noun(atom_of([count]), count, "amount"))]
                if count not in ("", "0")
                else []
            )
            # A phrase that was not read may limit it, so it replaces nothing.
            frame = clause.frame if all(details) else clause.frame & Frame("adds")
            own = () if one.is_aside else (*counted, *(detail for found in details for detail in found))
            fact = Fact(
                subject,
                one.predicate,
                is_negative,
                verb.tense,
                own,
                frame,
                "user" if discourse.by_user else "other",
            )
            # Not being a black cat says nothing about being a cat.
            if not (is_negative and (one.is_aside or not all(details))) and not _is_fiction(fact):
                facts.append(
                    replace(fact, is_change=verb.is_change and not one.is_aside, is_aside=one.is_aside)
                )
    return facts


def subjects_of(clause: Clause, discourse: Discourse) -> list[Noun]:
    node, verb = clause.subject, clause.verb
    if node is None:
        return []
    if node.is_verb and (node.role == "csubj" or node.children):
        return [noun for noun in (verbatim_noun(node.words()),) if noun]
    items = node.items()
    # "A cat is in the garden" is not about cats at large.
    said = [
        word
        for part in (clause.object, *(one.value for one in clause.phrases))
        if part
        for word in part.words()
    ]
    is_particular = (
        clause.is_particular
        or verb.tense != "present"
        or (node.words()[0] in lexicon.ARTICLES and "the" in said)
    )
    is_plural = verb.is_plural if len(items) == 1 and node.word != "i" else None
    found = [nouns_of(item, discourse, "some" if is_particular else "kind", is_plural) for item in items]
    nouns = [noun for item in found for noun in item] if all(found) else []
    if len(items) > 1 and verb.lemma == "be" and said[:1] in (["a"], ["an"]):
        # Two who are a team are not each a team.
        return [replace(noun, is_plural=True) for noun in (verbatim_noun(node.words()),) if noun]
    # "Sue and I broke up" is not said of each.
    if len(items) > 1 and verb.is_event and not said and clause.links:
        return []
    return [_as_subject(noun) for noun in nouns if noun.sort != "amount" or verb.lemma == "be"]


def _as_subject(noun: Noun) -> Noun:
    is_name = noun.sort == "stuff" and len(noun.core) == 1 and is_a(noun.core[0], "first name")
    return as_name(noun) if is_name else _with_count_said(noun)


def _with_count_said(noun: Noun) -> Noun:
    text = " ".join([noun.count, *lexicon.addressed_back(noun.core)])
    return replace(noun, text=text, count="") if noun.count else noun


def _is_denied(node: Node) -> bool:
    return bool(node.one("neg")) or any(one.word in ("no", "neither") for one in node.all("det", "preconj"))


def _is_unclear(clause: Clause) -> bool:
    """ "Tea or coffee" claims neither, "not tea and coffee" may deny either, and "not all" denies little."""
    is_negative = clause.verb.is_negative
    if (is_negative and clause.is_cut_short and not clause.is_verbatim) or _disagrees(clause):
        return True
    for node in filter(None, (clause.subject, clause.object, *(phrase.value for phrase in clause.phrases))):
        if node is clause.subject:
            if "or" in node.joints() or node.one("neg") or (is_negative and _is_denied(node)):
                return True
        elif is_negative and (
            "and" in node.joints() or not _PARTIAL.isdisjoint(node.words()[:2]) or _is_denied(node)
        ):
            return True
        elif "or" in node.joints() and not (is_negative or _is_denied(node)):
            return True
    # "Uses Go at work and Rust at home" leaves out a second verb.
    if any(
        one.preposition == after.preposition != "" and one.value and one.value.one("conj")
        for one, after in pairwise(clause.phrases)
    ):
        return True
    # "Stopped working at 5" tells of one day.
    return is_negative and clause.verb.is_change and any(phrase.grain == "clock" for phrase in clause.phrases)


def _disagrees(clause: Clause) -> bool:
    """A verb that does not agree with its subject is most often a noun that the parser took for a verb."""
    subject, verb = clause.subject, clause.verb
    if subject is None or subject.one("conj") or verb.lemma == "be" or verb.is_plural is None:
        return False
    if subject.word in ("i", "we", "you", "they"):
        return not verb.is_plural and verb.tense == "present"
    return (
        verb.is_plural
        and subject.tag in ("NN", "NNP")
        and not lexicon.is_known_plural(subject.text)
        and not subject.word.endswith("s")
        and not lexicon.is_invariant(subject.word)
    )


def _is_fiction(fact: Fact) -> bool:
    return not fact.is_event and any(
        one.link == WHERE and is_a(one.value.head, "fiction") for one in fact.details
    )


def _items(node: Node) -> Iterator[tuple[Node, bool]]:
    """Each item of a list, and whether it is denied."""
    is_neither = _is_denied(node) and bool(node.joints() & {"or", "nor"})
    first, *others = node.items()
    article = next((one for one in first.all("det") if one.word in lexicon.ARTICLES), None)
    yield first, is_neither or _is_denied(first)
    for item in others:
        is_bare = item.tag == "NN" and not item.one("det", "poss")
        # What the parser joins to a noun may be a second verb, as in "listening to music and playing games".
        if not first.is_verb and (item.one("dobj", "nsubj", "npadvmod") or item.word in verbs.STATES):
            continue
        if (
            article
            and is_bare
            and (is_a(item.word, "person", "animal") or not lexicon.is_uncountable(item.word))
        ):
            # In "a wife and mother" the article serves both.
            item = replace(
                item, children=(replace(article, text=lexicon.article(item.words()[0])), *item.children)
            )
        yield item, is_neither or _is_denied(item)


def _values(phrase: Phrase, discourse: Discourse, reach: Reach = "some") -> list[tuple[Noun, bool]]:
    if phrase.value is None or phrase.preposition == "between":
        return []
    found = []
    for item, is_denied in _items(phrase.value):
        if item.meant:
            nouns = [item.meant]
        elif phrase.is_verbatim:
            is_clause = phrase.preposition in (*_REASONS, "when")
            words = (item if is_clause else _without_other_clauses(item)).without("neg").words()
            words = words[1:] if words[0] == "to" and item.role == "conj" else words
            nouns = [
                noun
                for noun in (verbatim_noun(item.words() if is_clause else words, may_point=is_clause),)
                if noun
            ]
            is_denied = is_denied and not is_clause
        elif replace(phrase, value=item).grain:
            nouns = [
                time_noun(item.text.split() if item.tag == TIME else item.without("neg").words(), discourse)
            ]
        else:
            nouns = nouns_of(item, discourse, reach)
        found += [(noun, is_denied) for noun in nouns]
    return found


def _without_other_clauses(node: Node) -> Node:
    """A complement stays, since the words would be cut short without it."""
    others = (
        one for one in node.nodes() if one is not node and one.role in OTHER_CLAUSES and one.role != "ccomp"
    )
    clauses = [one for one in others if one.one("nsubj", "nsubjpass", "mark") and one.words()[0] != "as"]
    starts = {clause.nodes()[0].place for clause in clauses}
    return node.pruned(
        *clauses, *(one for one in node.nodes() if one.role == "cc" and one.place + 1 in starts)
    )


def _details(phrase: Phrase, verb: Verb, discourse: Discourse) -> list[Detail]:
    link = phrase.preposition.replace(" ", "_")
    if phrase.is_when or link == "when":
        link = WHEN
    elif phrase.preposition in _REASONS or (link == "to" and phrase.is_verbatim):
        link = WHY
    elif link in lexicon.PLACE_PREPOSITIONS and not phrase.is_verbatim:
        link = WHERE
    values = _values(phrase, discourse)
    if link == "like" or any(is_denied for _, is_denied in values):
        return []
    # What "got married in May" began has been so since.
    preposition = "since" if link == WHEN and verb.is_change and not verb.is_negative else phrase.preposition
    return [Detail(link or HOW, preposition, _with_count_said(noun)) for noun, _ in values]


def _after_verb(clause: Clause, subject: Noun, discourse: Discourse) -> tuple[list[_Said], Sequence[Phrase]]:
    verb, links, phrases = clause.verb, list(clause.links), list(clause.phrases)
    reach: Reach = "some" if verb.tense != "present" or verb.lemma in verbs.OF_SOME else "plural"
    if verb.lemma in verbs.REPORTING - {"hope", "feel", "believe", "hear", "tell", "ask"} or (
        verb.lemma == "do" and not clause.object
    ):
        return [], []
    if not clause.object and not links and [phrase.preposition for phrase in phrases[:2]] == ["from", "to"]:
        phrases[:2] = phrases[1::-1]
    is_dated = verb.is_event or verb.is_change
    first = next(
        (
            one
            for one in phrases
            if one.preposition not in ("", "when", *_REASONS) and not (is_dated and one.is_when)
        ),
        None,
    )
    if clause.object:
        targets = _values(Phrase("", clause.object, clause.is_verbatim), discourse, reach)
        targets = (
            targets
            if clause.is_verbatim or clause.object.tag == TIME
            else _objects(clause.object, discourse, reach)
        )
        if not (verb.name() or links):
            # As in "my job is helping people".
            return [_Said(kind_predicate(noun), is_denied) for noun, is_denied in targets], phrases
    elif first:
        phrases.remove(first)
        links, targets = [*links, *first.preposition.split()], _values(first, discourse, reach)
        if first.preposition in ("over", "under", "about", "around"):
            targets = [(_with_count_said(noun), is_denied) for noun, is_denied in targets]
    else:
        # "I live alone" does not say that I live, and "I know" leaves out what.
        manner = [
            one.value.word for one in phrases[:1] if one.value and one.is_verbatim and not one.preposition
        ]
        if verb.lemma in verbs.STATES and manner and lexicon.is_content_word(manner[0]):
            return [_Said(verb_predicate(verb, [*links, *manner]))], phrases[1:]
        is_whole = verb.lemma not in (verbs.STATES | verbs.REPORTING) - {"work", "study"} | {
            "see",
            "get",
            "go",
            "make",
        }
        return [_Said(verb_predicate(verb, links))] if (
            is_whole or links
        ) and not clause.is_cut_short else [], phrases
    return [_Said(verb_predicate(verb, links, noun), is_denied) for noun, is_denied in targets], phrases


def _objects(node: Node, discourse: Discourse, reach: Reach) -> list[tuple[Noun, bool]]:
    return [
        (noun, is_denied) for item, is_denied in _items(node) for noun in nouns_of(item, discourse, reach)
    ]


def _after_be(clause: Clause, subject: Noun, discourse: Discourse) -> tuple[list[_Said], Sequence[Phrase]]:
    verb, node, phrases = clause.verb, clause.object, list(clause.phrases)
    if node and node.word in _MERE_POSITION and phrases:
        node = None
    if node and (node.tag == TIME or (is_a(subject.head, "occasion") and Phrase("at", node).grain)):
        node, phrases = None, [Phrase("", replace(node, tag=TIME)), *phrases]
    if node is None and clause.links and not phrases:
        return [_Said(verb_predicate(verb, clause.links))], []
    first = phrases[0] if phrases else None
    if node is None and first and (first.value is None or (first.is_verbatim and not first.preposition)):
        state = first.value.word if first.value else first.preposition
        is_state = state in ("on", "off", "up", "down") or (bool(first.value) and not state.endswith("ly"))
        return [_Said(verb_predicate(verb, [state]))] if is_state else [], phrases[1:]
    is_quality = (
        node is not None
        and (node.tag.startswith(("JJ", "VBN")) or node.role == "acomp")
        and not node.one("conj", "det", "poss")
    )
    # "Got married in May" dates the change, where "is due in May" is one description.
    is_linked = (
        first is not None
        and first.preposition not in ("when", *_REASONS)
        and bool(first.preposition or not node)
    )
    if first and is_linked and (node is None or (is_quality and not (verb.is_change and first.is_when))):
        leading = node.without("punct", *OTHER_CLAUSES).words() if node else []
        # "The talk is at 5 in the hall" says two things of the talk.
        is_schedule = leading == ["born"] or (
            not leading and bool(first.grain or is_a(subject.head, "occasion"))
        )
        cut = len(phrases) if is_schedule else 1
        return [
            said for phrase in phrases[:cut] for said in _linked(verb, leading, phrase, discourse)
        ], phrases[cut:]
    items = list(_items(node)) if node else []
    if node and node.one("det"):
        # In "a fan of Bach and jazz", the last is not what the subject is.
        items = [
            (item, is_denied) for item, is_denied in items if item.tag != "NN" or item.one("det", "poss")
        ]
    return [
        replace(said, is_denied=is_denied)
        for item, is_denied in items
        for said in _description(item, verb, subject, discourse)
    ], phrases


def _linked(verb: Verb, leading: list[str], phrase: Phrase, discourse: Discourse) -> Iterator[_Said]:
    # "Is Friday" is filed with "is on Friday".
    link = phrase.preposition or {"clock": "at", "month": "in"}.get(phrase.grain, "on")
    for value, is_denied in (
        _values(phrase, discourse, "plural") if phrase.preposition or phrase.grain else ()
    ):
        predicate = verb_predicate(verb, [*leading, *link.split()], value)
        if not phrase.preposition:
            predicate = replace(predicate, wording=wording_for("verb", predicate.term, verb.forms(*leading)))
        yield _Said(predicate, is_denied)


def _description(node: Node, verb: Verb, subject: Noun, discourse: Discourse) -> list[_Said]:
    """What is said, and then what that implies."""
    is_plain = verb.tense == "present" and not verb.modal
    if node.meant and node.meant.term == UNKNOWN:
        return [_Said(Predicate(UNKNOWN, {}) if is_plain else verb_predicate(verb, [], node.meant))]
    if node.word in PRONOUNS or any(one.one("nsubj") for one in node.all("ccomp")):
        return []
    words = _without_other_clauses(node).without("neg", "appos", "relcl").words()
    words = words[1:] if len(words) > 1 and words[0] in ("so", "pretty", "super", "rather") else words
    if _is_quality(node, words, subject):
        if not (verbatim := verbatim_noun(words)):
            return []
        quality = verb_predicate(Verb("be"), words)
        quality = replace(
            quality, wording=wording_for("predicate", quality.term, Verb("be").forms(verbatim.text))
        )
        return [
            _Said(
                quality
                if is_plain
                else verb_predicate(verb, [], replace(verbatim, term=quality.term, words=quality.words))
            )
        ]
    is_plural = (
        True
        if subject.member and verb.is_plural and lexicon.may_be_plural(node.word) and not node.one("det")
        else None
    )
    # Who was a pilot was not every pilot.
    kinds = nouns_of(node, discourse.blank(), "kind" if is_plain else "some", is_plural) or nouns_of(
        node, discourse, "kind" if is_plain else "some"
    )
    if len(kinds) != 1 or kinds[0].count or kinds[0].sort == "speaker":
        return []
    if not is_plain:
        return [_Said(verb_predicate(verb, [], kinds[0]))]
    return [
        _Said(kind_predicate(kind), is_aside=kind is not kinds[0])
        for kind in (kinds[0], kinds[0].wider)
        if kind
    ]


def _is_quality(node: Node, words: list[str], subject: Noun) -> bool:
    """Whether it is an adjective, a measure such as "two metres tall", or a mere label, as a name is."""
    if (
        node.one("det", "poss")
        or not lexicon.is_content_word(node.text)
        and node.word not in ("on", "off", "up", "down")
    ):
        return False
    is_measure = (words[0][0].isdigit() or lexicon.is_number(words[0])) and len(words) <= 4
    is_kind = (
        subject.is_plural
        and subject.sort != "speaker"
        and lexicon.singular(node.text) != node.word
        and node.text.islower()
    )
    # The dictionary has many colours as nouns only. "My favourite fish is salmon" names no colour.
    is_colour = is_a(node.text, "colour") and {"favourite", "favorite"}.isdisjoint(subject.core)
    is_adjective = lexicon.is_adjective(node.text) and (len(words) == 1 or node.tag.startswith(("JJ", "VBN")))
    return (
        is_measure
        or (subject.head == "name" and len(words) <= 3)
        or (not is_kind and (is_adjective or is_colour))
    )

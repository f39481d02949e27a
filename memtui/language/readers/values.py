"""What an object or a phrase names: each item of its list, and whether a "no" or a "not" denies it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from memtui.language import lexicon, verbs
from memtui.language.facts import HOW, WHEN, WHERE, WHY, Detail, Predicate
from memtui.language.readers.clauses import OTHER_CLAUSES
from memtui.language.readers.nouns import Reach, nouns_of, time_noun, verbatim_noun
from memtui.language.readers.phrases import Phrase
from memtui.language.readers.trees import TIME, Node
from memtui.language.referents import Discourse, Noun
from memtui.language.verbs import Verb
from memtui.language.word_classes import is_a

# These bring in a reason or an occasion, and never complete a verb as "in" does "live".
CONNECTIVES = ("because", "because of", "due to", "when", "while")


class Said(NamedTuple):
    predicate: Predicate
    is_denied: bool = False
    is_aside: bool = False


def is_denied(node: Node) -> bool:
    return bool(node.one("neg")) or any(one.word in ("no", "neither") for one in node.all("det", "preconj"))


def items_of(node: Node) -> Iterator[tuple[Node, bool]]:
    is_neither = is_denied(node) and bool(node.joints() & {"or", "nor"})
    first, *others = node.items()
    has_article = any(one.word in lexicon.ARTICLES for one in first.all("det"))
    yield first, is_denied(first)
    for item in others:
        # What the parser joins to a noun may be a second verb, as in "listening to music and playing games".
        is_a_verb = item.one("dobj", "nsubj", "npadvmod") or item.text.removesuffix("s") in verbs.STATES
        is_countable = is_a(item.word, "person", "animal") or not lexicon.is_uncountable(item.word)
        if has_article and is_countable and item.tag == "NN" and not item.one("det", "poss"):
            # In "a wife and mother" the article serves both.
            article = Node(lexicon.article(item.words()[0]), "DT", -1, "det")
            item = replace(item, children=(article, *item.children))
        if item.is_verb if first.is_verb and first.role == "xcomp" else not is_a_verb:
            yield item, is_neither or is_denied(item)


def values_of(phrase: Phrase, discourse: Discourse, reach: Reach = "some") -> list[tuple[Noun, bool]]:
    if phrase.value is None or phrase.preposition == "between":
        return []
    if phrase.is_verbatim and phrase.preposition in CONNECTIVES:
        return [(noun, False) for noun in (verbatim_noun(phrase.value.words(), may_point=True),) if noun]
    found = []
    for item, denied in items_of(phrase.value):
        words = without_other_clauses(item).without("neg").words()
        if phrase.is_verbatim and not item.meant:
            nouns = [verbatim_noun(words[1:] if words[:1] == ["to"] and item.role == "conj" else words)]
        elif phrase.preposition and item.tag != TIME and replace(phrase, value=item).grain:
            nouns = [time_noun(words, discourse)]
        else:
            nouns = [*nouns_of(item, discourse, reach)]
        found += [(noun, denied) for noun in nouns if noun]
    return found


def details_of(phrase: Phrase, verb: Verb, discourse: Discourse) -> list[Detail]:
    link = phrase.preposition.replace(" ", "_")
    if phrase.is_when or link in ("when", "while"):
        link = WHEN
    elif phrase.preposition in CONNECTIVES or (link == "to" and phrase.is_verbatim):
        link = WHY
    elif link in lexicon.PLACE_PREPOSITIONS and not phrase.is_verbatim:
        link = WHERE
    values = values_of(phrase, discourse)
    if link == "like" or any(denied for _, denied in values):
        return []
    # What "got married in May" began has been so since.
    preposition = (
        "since" if phrase.is_when and verb.is_change and not verb.is_negative else phrase.preposition
    )
    return [Detail(link or HOW, preposition, with_count_said(noun)) for noun, _ in values]


def with_count_said(noun: Noun) -> Noun:
    """Where a count gives no claim of its own, it stays in the noun's words."""
    text = " ".join([noun.count, *lexicon.addressed_back(noun.core)])
    return replace(noun, text=text, count="") if noun.count else noun


def without_other_clauses(node: Node) -> Node:
    """A complement stays, since the words would be cut short without it."""
    others = [one for one in node.nodes() if one is not node and one.role in OTHER_CLAUSES]
    whole = [one for one in others if one.one("nsubj", "nsubjpass", "mark") and one.words()[0] != "as"]
    clauses = [one for one in whole if one.role != "ccomp"]
    starts = {clause.nodes()[0].place for clause in clauses}
    joints = (one for one in node.nodes() if one.role == "cc" and one.place + 1 in starts)
    return node.pruned(*clauses, *joints)

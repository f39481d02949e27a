"""What a clause says, before it is given a truth value."""

from dataclasses import dataclass, replace

from memtui.language import lexicon
from memtui.language.nouns import atom_of
from memtui.language.referents import Noun
from memtui.language.to_english import Wording, be_forms, in_words, wording_for
from memtui.language.verbs import Verb
from ona.terms import PROPERTIES, Term, atom, compound, inheritance, relation

WHEN, WHERE, WHY, HOW, HOW_MANY = "when", "where", "because", "how", "how_many"


@dataclass(frozen=True, slots=True)
class Predicate:
    """Something said of a subject: a kind or property, or with `target`, a relation."""

    term: Term
    wording: Wording
    target: Noun | None = None
    # True of "is Ada" and "is my sister", which say who the subject is and not what it is like.
    is_identity: bool = False
    words: frozenset[str] = frozenset()
    # For "is my boss": my boss.
    role: Noun | None = None


@dataclass(frozen=True, slots=True)
class Detail:
    """When, where, why or with what. `link` names the kind of detail, and `preposition` is as it was said."""

    link: str
    preposition: str
    value: Noun


@dataclass(frozen=True, slots=True)
class Fact:
    subject: Noun
    predicate: Predicate
    is_negative: bool = False
    is_event: bool = False
    details: tuple[Detail, ...] = ()
    is_change: bool = False
    # Implied rather than said, as that a black cat is a cat.
    is_aside: bool = False
    # It ends what is believed, if anything is, and is not worth believing itself.
    only_ends: bool = False
    # It stands and falls with the fact before it.
    is_detail: bool = False

    @property
    def statement(self) -> Term:
        if self.predicate.target is None:
            return inheritance(self.subject.term, self.predicate.term)
        return relation(self.subject.term, self.predicate.term, self.predicate.target.term)

    @property
    def wording(self) -> Wording:
        target = noun_wording(self.predicate.target) if self.predicate.target else {}
        return noun_wording(self.subject) | target | self.predicate.wording

    @property
    def words(self) -> frozenset[str]:
        nouns = [self.subject, self.predicate.target, *(detail.value for detail in self.details)]
        return self.predicate.words.union(*(noun.words for noun in nouns if noun))

    def detail_wording(self, detail: Detail) -> Wording:
        fact, value = self, detail.value
        if detail.link == HOW_MANY and (target := self.predicate.target):
            # The number goes before the thing counted, so the thing moves into the detail.
            value = replace(value, text=f"{value.text} {target.text}")
            fact = replace(self, predicate=replace(self.predicate, target=replace(target, text="")))
        texts = [in_words(fact.statement, lean, fact.wording, happened=self.is_event) for lean in (1, 0)]
        return (
            wording_for("occasion", occasion_of(self.statement), texts)
            | wording_for("verb", atom(detail.link), [detail.preposition])
            | noun_wording(value)
        )


def occasion_of(statement: Term) -> Term:
    """The statement as one atom, of which its details are said."""
    *nouns, predicate = statement.atoms()
    return atom("_".join(part.text for part in (*nouns[:1], predicate, *nouns[1:])))


def detail_statement(statement: Term, link: str, value: Term) -> Term:
    return relation(occasion_of(statement), atom(link), value)


def noun_wording(noun: Noun) -> Wording:
    return wording_for("noun", noun.term, [noun.text, "plural" if noun.is_plural else "singular"]) | (
        wording_for("predicate", noun.term, be_forms(noun.member or noun.text, noun.text))
    )


def verb_predicate(verb: Verb, links: list[str], target: Noun | None) -> Predicate:
    """`links` are the particles, prepositions and adjectives between the verb and its target."""
    name = atom_of(verb.name() + links)
    # One goes to work, but one goes home.
    links = [] if links == ["to"] and target and target.text == "home" else links
    term = name if target else compound(PROPERTIES, name)
    # Once it is general evidence, what happened is worded as what happens.
    usual = replace(verb, tense="present") if verb.is_event else verb
    wording = wording_for("verb" if target else "predicate", term, usual.forms(*links))
    if verb.is_event:
        wording |= wording_for("did", term, verb.forms(*links))
    classes = [(word, "ADJ") for word in links] if verb.lemma == "be" else [(verb.lemma, "VERB")]
    return Predicate(term, wording, target, words=lexicon.common_words(classes))


def kind_predicate(kind: Noun) -> Predicate:
    is_owned = kind.head and (kind.spoken[:1] in (("my",), ("our",)) or "'s " in kind.text)
    role = kind if is_owned and not kind.is_plural else None
    return Predicate(kind.term, noun_wording(kind), is_identity=not kind.member, words=kind.words, role=role)

"""Rules in English: "if … then …", "every service that …", "big, kind things …" and "some …"."""

from dataclasses import replace

from memtui.language import lexicon
from memtui.language.facts import Fact, Frame, kind_predicate, occasion_of, verb_predicate
from memtui.language.readers.clauses import SUBJECTS, Clause, clause_of
from memtui.language.readers.nouns import kind_named, nouns_of
from memtui.language.readers.predicates import facts_of
from memtui.language.readers.trees import Node, standing_for
from memtui.language.referents import ANYONE, Discourse, Mention, Noun, atom_of
from memtui.language.to_english import wording_for
from memtui.language.verbs import Verb
from ona.terms import INSTANCES, compound

# "Red things" and "kind people" are whatever is red, and whoever is kind.
_ANYTHING = ("thing", "person", "one")


def condition_of(node: Node) -> Node | None:
    """The clause that makes this one hold only sometimes."""
    for clause in node.all("advcl"):
        first, subject = clause.nodes()[0].word, clause.one(*SUBJECTS)
        is_general = (
            clause.place < node.place
            and clause.tag in ("VBZ", "VBP")
            and not (subject and subject.word == "i")
        )
        if first in ("if", "unless", "whenever") or (first == "when" and is_general):
            return clause
    return None


def conditional(condition: Node, node: Node, discourse: Discourse) -> list[Fact]:
    """A rule for each thing that follows. None at all unless every condition is read, and is a lasting state."""
    first = min(condition, node, key=lambda one: one.place)
    subject = first.one(*SUBJECTS)
    if subject is None or condition.nodes()[0].word == "unless":
        return []
    clauses = {part.place: _clauses(part) for part in (condition, node)}
    kinds = nouns_of(subject, discourse, "kind") if subject.words()[0] in lexicon.ARTICLES else []
    if kinds and (opening := clauses[first.place][0]):
        clauses[first.place][0] = replace(opening, subject=standing_for(ANYONE))
    is_general = bool(kinds) or any(one.word in lexicon.INDEFINITES for one in node.nodes())
    scene = replace(discourse, is_general=is_general)
    facts: dict[int, list[Fact]] = {}
    for place in sorted(clauses):
        for clause in clauses[place]:
            if not (found := _lasting(clause, scene)):
                return []
            facts.setdefault(place, []).extend(found)
            scene = scene.after(Mention((found[0].subject,)))
    causes = (*(Fact(ANYONE, kind_predicate(kind)) for kind in kinds), *facts[condition.place])
    return [replace(effect, conditions=causes) for effect in facts[node.place]]


def _clauses(node: Node, subject: Node | None = None) -> list[Clause | None]:
    clause = None if "or" in node.joints() else clause_of(node)
    subject = node.one(*SUBJECTS) or subject
    own = clause and replace(clause, subject=subject)
    return [own, *(one for other in node.all("conj") for one in _clauses(other, subject))]


def _lasting(clause: Clause | None, discourse: Discourse) -> list[Fact]:
    if clause is None or clause.verb.tense == "past":
        return []
    # The rule says what follows, so its "will" adds nothing.
    verb = replace(clause.verb, modal="") if clause.verb.modal == "will" else clause.verb
    facts = [fact for fact in facts_of(replace(clause, verb=verb), discourse) if not fact.is_aside]
    # A phrase that was not read would be a condition left out.
    is_whole = len(clause.phrases) <= (clause.object is None or clause.object.role == "acomp")
    is_plain = all(not fact.details and not fact.is_event and fact.frame.mood == "stated" for fact in facts)
    return (
        [replace(fact, frame=replace(fact.frame, force="states")) for fact in facts]
        if is_whole and is_plain
        else []
    )


def general(clause: Clause, discourse: Discourse) -> list[Fact] | None:
    """The facts of a clause about all that fits a description, or about some of a kind. None for any other."""
    node = clause.subject
    if node is None or node.meant or node.one("conj", "poss") or clause.verb.tense != "present":
        return None
    if node.words()[0] in ("some", "many") and clause.verb.is_plural is not None:
        return _of_some(facts_of(clause, discourse))
    relative, is_everyone = (
        node.one("relcl"),
        node.word in lexicon.INDEFINITES and node.word.startswith(("every", "any")),
    )
    qualities = [one for part in node.all("amod") for one in part.items() if one.tag == "JJ"]
    kinds = nouns_of(node.without("relcl"), discourse, "kind", clause.verb.is_plural)
    kind = kinds[0] if len(kinds) == 1 and kinds[0].member else None
    is_anything = is_everyone or (
        lexicon.singular(node.word) in _ANYTHING and node.words()[0] != "the" and bool(kind or relative)
    )
    if not (relative or qualities) or not (kind or is_anything):
        return None
    causes = (
        [] if is_anything or kind is None else [Fact(ANYONE, kind_predicate(_without(kind.core, qualities)))]
    )
    causes += [Fact(ANYONE, verb_predicate(Verb("be"), [one.word])) for one in qualities]
    scene = replace(discourse, is_general=True)
    for part in _clauses(relative) if relative else ():
        is_about_it = (
            part is not None and part.subject is not None and part.subject.word in ("who", "that", "which")
        )
        if not (
            found := _lasting(part and replace(part, subject=standing_for(ANYONE)), scene)
            if is_about_it
            else []
        ):
            return []
        causes += found
    verb = replace(clause.verb, is_negative=clause.verb.is_negative != (node.words()[0] == "no"))
    effects = _lasting(replace(clause, subject=standing_for(ANYONE), verb=verb), scene)
    is_of_a_kind = not relative and node.word not in ("things", "thing")
    of_the_kind = facts_of(clause, discourse) if is_of_a_kind else []
    if is_of_a_kind and not of_the_kind:
        return []
    made = [replace(effect, conditions=tuple(causes), is_follower=bool(of_the_kind)) for effect in effects]
    return [*of_the_kind, *made]


def _without(core: tuple[str, ...], qualities: list[Node]) -> Noun:
    gone = {one.word for one in qualities}
    return kind_named([word for word in core if word not in gone], is_plural=True)


def _of_some(facts: list[Fact]) -> list[Fact]:
    """The cats that swim need not be those that do not, so each fact gets cats of its own."""
    found = []
    for fact in facts:
        kind = kind_named(fact.subject.core, fact.subject.is_plural)
        name = ["some", occasion_of(fact.statement).text, *(["not"] if fact.is_negative else [])]
        some = replace(
            fact.subject, term=compound(INSTANCES, atom_of(name)), text=f"some {' '.join(fact.subject.core)}"
        )
        member = Fact(
            some,
            kind_predicate(kind),
            frame=fact.frame & Frame("adds"),
            speaker=fact.speaker,
            is_follower=True,
        )
        texts = [f"there are {kind.text}", f"there are no {kind.text}"]
        wording = member.predicate.wording | wording_for("occasion", member.statement, texts)
        found += [
            replace(fact, subject=some),
            replace(member, predicate=replace(member.predicate, wording=wording)),
        ]
    return found

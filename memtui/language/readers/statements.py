"""The facts of a whole sentence: each of its clauses, in the mood that its place in the tree gives it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.language import lexicon, verbs
from memtui.language.facts import PLAIN, Fact, Frame, Mood
from memtui.language.readers import consequences, rules
from memtui.language.readers.clauses import OTHER_CLAUSES, SUBJECTS, Clause, Phrase, clause_of, is_tenseless
from memtui.language.readers.nouns import nouns_of
from memtui.language.readers.predicates import facts_of
from memtui.language.readers.trees import TIME, Node, standing_for
from memtui.language.referents import ME, Discourse, Mention, Noun

_SUPPOSING = lexicon.words("if unless whether suppose supposing imagine pretend")
# A clause that one of these opens is claimed as much as the main one.
_CLAIMED = lexicon.words("because since as so though although while when after cause but")


class Sentence:
    """Reads a tree. `facts` are what it says, and `discourse` is what the next sentence is read with."""

    def __init__(self, tree: Node, discourse: Discourse) -> None:
        self.facts: list[Fact] = []
        self.discourse = discourse
        nodes = tree.nodes()
        self._supposed_from = next((node.place for node in nodes if node.word in _SUPPOSING), len(nodes) + 99)
        # A doubt or a correction at the start of a sentence covers all its clauses.
        opening = replace(
            nodes[0].cue,
            frequency=1.0,
            force="states" if nodes[0].cue.force == "only" else nodes[0].cue.force,
        )
        self._visit(tree, opening)
        if nodes[-1].word == "back" and tree.one("conj"):
            # What was done and then undone leaves things as they were.
            self.facts = [fact for fact in self.facts if not fact.is_change]
        if not self.facts and opening.force == "corrects":
            self._take(_corrected(tree, opening, discourse))

    def _visit(self, node: Node, frame: Frame, leader: tuple[Node, Clause] | None = None) -> None:
        """`leader` is the clause that this one is joined to, whose subject it may share."""
        clause = self._clause(node, leader)
        if clause and (condition := rules.condition_of(node)):
            made = rules.conditional(condition, node, self.discourse)
            self.facts += [replace(fact, frame=fact.frame & frame) for fact in made]
            self.discourse = self.discourse.blank()
            frame &= Frame(mood="supposed") if condition.place < node.place else PLAIN
            clause = replace(clause, frame=Frame(mood="supposed"))
        others = list(_other_clauses(node))
        for other in others:
            if other.place < node.place:
                self._visit(other, frame & Frame(mood=_mood_within(node, clause, other)))
        if clause and not (clause.verb.lemma in verbs.REPORTING and node.one("ccomp")):
            frame &= Frame(mood="supposed" if node.place > self._supposed_from else "stated")
            self._read(
                replace(clause, phrases=(*clause.phrases, *_adverbials(node)), frame=clause.frame & frame)
            )
        for other in others:
            if other.place > node.place:
                is_joined = clause is not None and other.role == "conj" and other in _joined_to(node)
                self._visit(
                    other,
                    frame & Frame(mood=_mood_within(node, clause, other)),
                    (node, clause) if clause and is_joined else None,
                )

    def _clause(self, node: Node, leader: tuple[Node, Clause] | None) -> Clause | None:
        if leader and not node.one(*SUBJECTS):
            return _sharing(node, *leader)
        if (clause := clause_of(node)) is None or (
            is_tenseless(node) and node.tag != "VB" and node.role != "ROOT" and node.role
        ):
            return None
        subject, auxiliary = node.one(*SUBJECTS, "expl"), node.one("aux", "auxpass") or node
        is_inverted = (
            subject is not None and auxiliary.word in lexicon.AUXILIARIES and auxiliary.place < subject.place
        )
        if leader and (echo := _echo(node, clause, leader[1])):
            return echo
        if is_inverted or (
            node.nodes()[0].word in lexicon.QUESTION_WORDS - {"when"}
            and node.role != "relcl"
            and not (subject and subject.is_verb)
        ):
            return replace(clause, frame=Frame(mood="asked"))
        # People leave out the "I" of "moved to Lisbon" and "love sushi", where an order cannot be meant.
        is_told = (
            clause.verb.tense in ("happened", "past")
            or clause.verb.is_change
            or clause.verb.lemma in ("love", "hate", "prefer")
        )
        if (
            subject is None
            and node.place == 0
            and is_told
            and not lexicon.is_bare_verb(node.word)
            or (subject is None and node.place == 0 and clause.verb.lemma in ("love", "hate", "prefer"))
        ):
            return replace(clause, subject=standing_for(ME))
        return clause

    def _read(self, clause: Clause) -> None:
        general = rules.general(clause, self.discourse)
        facts = general if general is not None else facts_of(clause, self.discourse)
        self._take(
            [one for fact in facts for one in consequences.with_consequences(fact, clause.verb)], clause
        )

    def _take(self, facts: Sequence[Fact], clause: Clause | None = None) -> None:
        self.facts += facts
        said = [fact for fact in facts if not (fact.is_aside or fact.is_follower or fact.conditions)]
        before, self.discourse = self.discourse, self.discourse.after(_mention_in(said))
        self.discourse = replace(self.discourse, last=said[-1] if said else self.discourse.last)
        if clause and not said and clause.subject and not nouns_of(clause.subject, before, "kind") == [ME]:
            # A pronoun after a clause that was not understood could mean anything in it.
            self.discourse = self.discourse.blank()
        for fact in said[:1] if clause and not said[0:1] == [] else ():
            for relative in _relatives(clause, fact, before) if clause and not fact.is_negative else ():
                after = self.discourse
                self._take([replace(one, is_aside=True) for one in facts_of(relative, after)])
                self.discourse = after


def _other_clauses(node: Node) -> Iterator[Node]:
    """The clauses that hang on this one, or on its words, other than relative clauses."""
    for child in node.children:
        is_clause = child.role in OTHER_CLAUSES and (child.is_verb or bool(child.one(*SUBJECTS)))
        subject = child.one(*SUBJECTS)
        if child.role == "relcl":
            # A sentence that runs on from another is often taken for a relative clause with no gap.
            if (
                subject
                and subject.word in ("i", "we")
                and child.nodes()[0] is subject
                and child.one("dobj", "attr", "acomp", "xcomp")
            ):
                yield child
        elif is_clause and (subject or child in _joined_to(node) or child.role != "conj"):
            yield child
        else:
            yield from _other_clauses(child)


def _joined_to(node: Node) -> list[Node]:
    """Its own, and those of an inner verb whose clause it is, as in "used to smoke and drink"."""
    inner = node.one("xcomp")
    is_merged = inner is not None and (clause := clause_of(node)) is not None and not clause.is_verbatim
    return [*node.all("conj"), *(inner.all("conj") if inner and is_merged else ())]


def _mood_within(node: Node, clause: Clause | None, other: Node) -> Mood:
    marks = {one.word for one in other.children if one.role == "mark" or one.tag == "WRB"}
    if other.role == "conj":
        return "unclear" if "or" in node.joints() else "stated"
    if other.role == "advcl" or marks & _CLAIMED:
        is_general = "when" in marks or "while" in marks or "after" in marks
        is_over = (own := clause_of(other)) is not None and own.verb.tense in ("past", "happened")
        is_purpose = "so" in marks and bool(other.one("aux"))
        return (
            "stated" if marks <= _CLAIMED and (is_over or not is_general) and not is_purpose else "supposed"
        )
    lemma = clause.verb.lemma if clause else ""
    if lemma in verbs.REPORTING or any(one.text in ('"', "“") for one in node.nodes()):
        return "wished" if lemma in ("wish", "hope", "dream") else "reported"
    # The parser hangs a sentence that runs on from another on it, as it does a reported one.
    subject = other.one(*SUBJECTS)
    is_parted = any(
        one.text in (",", ";", "-", ".")
        and min(node.place, other.place) < one.place < max(node.place, other.place)
        for one in node.nodes()
    )
    is_own = subject is not None and subject.words()[0].lower() in ("i", "we", "my", "our")
    is_whole = clause is None or (
        clause.object is not None and clause.object.word not in ("sure", "afraid", "worried", "possible")
    )
    is_known = (
        lemma in ("know", "realize", "realise", "remember")
        and clause is not None
        and not clause.verb.is_negative
    )
    runs_on = other.place < node.place or is_parted or (is_whole and is_own)
    return "stated" if (runs_on and not marks) or (is_known and is_own and marks <= {"that"}) else "reported"


def _adverbials(node: Node) -> Iterator[Phrase]:
    """Clauses that say why or when, kept whole."""
    for clause in node.all("advcl", "xcomp"):
        first = clause.nodes()[0]
        is_purpose = first.word == "to" and (clause.role == "advcl" or bool(node.one("dobj")))
        if is_purpose or first.word in ("because", "when", "while", "whenever"):
            preposition = first.word if first.word in ("to", "because") else "when"
            yield Phrase(preposition, clause.pruned(first).without("conj", "cc"), is_verbatim=True)


def _sharing(node: Node, first: Node, leader: Clause) -> Clause | None:
    """A second verb takes the subject of the first, and its auxiliaries if it has no tense of its own."""
    auxiliaries = tuple(first.all("aux", "auxpass"))
    is_bare = lexicon.is_bare_verb(node.word) and not node.one("aux")
    is_but = "but" in first.joints() or any("but" in inner.joints() for inner in first.all("xcomp"))
    is_passive = (
        bool(first.one("auxpass")) and not node.one("dobj") and bool(lexicon.verb_lemmas(node.word, "VBN"))
    )
    shares = (
        not node.one("aux", "auxpass")
        and not is_but
        and (is_passive or first.tag == node.tag in ("VBG", "VBN"))
    )
    if (clause := clause_of(node, auxiliaries if shares else ())) is None or leader.frame.mood == "asked":
        return None
    verb, before = clause.verb, leader.verb
    if before.used_to and not clause.links[1:] and _is_given_up(clause):
        ended = replace(before, tense="present", used_to=False, is_negative=True, is_change=True)
        return replace(leader, verb=ended, phrases=(*leader.phrases, *clause.phrases))
    if (
        is_bare
        and not is_but
        and (before.modal or before.used_to or before.is_negative or leader.frame.mood != "stated")
    ):
        if "or" in first.joints() and before.is_negative:
            return None
        if verb.lemma in verbs.STATES and not before.used_to and leader.frame.mood == "stated":
            return replace(clause, subject=leader.subject)
        if before.is_negative:
            return None
        verb = replace(before, lemma=verb.lemma)
    elif shares and (before.is_negative or before.is_change):
        return None
    frame = clause.frame & Frame(mood=leader.frame.mood, confidence=leader.frame.confidence)
    subject = first.one(*SUBJECTS) or leader.subject
    return replace(clause, subject=subject, verb=replace(verb, is_plural=before.is_plural), frame=frame)


def _is_given_up(clause: Clause) -> bool:
    has_stopped = clause.verb.lemma in ("stop", "quit") or (clause.verb.lemma, clause.links) == (
        "give",
        ("up",),
    )
    is_denied = clause.verb.lemma == "do" and clause.verb.is_negative
    return (has_stopped or is_denied) and (clause.object is None or clause.object.word in ("it", "that"))


def _echo(node: Node, clause: Clause, leader: Clause) -> Clause | None:
    """ "I am not tall, but Bo is" and "I swim, and so does Bo" say the same of someone else."""
    if clause.subject and leader.subject and clause.subject.word == leader.subject.word:
        return (
            _sharing(node, replace(node, children=(leader.subject,)), leader)
            if leader.verb.used_to and _is_given_up(clause)
            else None
        )
    if node.word not in lexicon.AUXILIARIES or clause.object or clause.phrases or leader.verb.is_event:
        return None
    if clause.subject is None or clause.subject.tag == "PRP" and clause.subject.word != "i":
        return None
    is_negative = clause.verb.is_negative or node.nodes()[0].word in ("neither", "nor")
    verb = replace(leader.verb, is_negative=is_negative, is_plural=clause.verb.is_plural, is_change=False)
    return replace(leader, subject=clause.subject, verb=verb)


def _relatives(clause: Clause, fact: Fact, discourse: Discourse) -> Iterator[Clause]:
    """What "my sister, who lives in Oslo" and "a dog that barks" say in passing."""
    is_kind = fact.predicate.kind is not None
    described = consequences.owned(fact) or (fact.subject if is_kind else fact.predicate.target)
    values = [phrase.value for phrase in clause.phrases[:1]] if clause.object is None else []
    for node, noun in (
        (clause.subject, fact.subject),
        *((one, described) for one in (clause.object, *values)),
    ):
        relative = node.one("relcl") if node and not node.one("conj") else None
        if (
            not relative
            or not noun
            or noun.sort in ("kind", "stuff", "words")
            or not (own := clause_of(relative))
        ):
            continue
        pronoun, meant = relative.nodes()[0], standing_for(noun.as_known())
        frame = own.frame & replace(fact.frame, force="states", frequency=1.0)
        if own.subject and own.subject.place == pronoun.place and pronoun.word in ("who", "that", "which"):
            is_about_it = (
                pronoun.word != "which"
                or node is clause.subject
                or own.verb.lemma != "be"
                or bool(own.phrases)
            )
            yield from [replace(own, subject=meant, frame=frame)] if is_about_it else []
        elif own.object and own.object.place == pronoun.place and noun.sort in ("name", "owned"):
            yield replace(own, object=meant, frame=frame)
        elif pronoun.word == "where" and noun.is_name:
            yield replace(own, phrases=(Phrase("in", meant), *own.phrases), frame=frame)


def _corrected(tree: Node, frame: Frame, discourse: Discourse) -> list[Fact]:
    """ "No, Bergen" says the last fact again with another ending. "No, thanks" does not."""
    last = discourse.last
    is_time = bool(Phrase("at", tree).grain)
    nouns = nouns_of(
        replace(tree, text=" ".join(tree.words()), tag=TIME) if is_time else tree, discourse, "kind"
    )
    if (
        last is None
        or len(nouns) != 1
        or nouns[0].sort not in ("name", "time")
        or not (target := last.predicate.target or last.predicate.kind)
    ):
        return []
    if target.sort != nouns[0].sort or last.details:
        return []
    predicate = (
        replace(last.predicate, target=nouns[0])
        if last.predicate.target
        else consequences.kind_predicate(nouns[0])
    )
    return [replace(last, predicate=predicate, frame=frame)]


def _mention_in(facts: Sequence[Fact]) -> Mention:
    objects: list[Noun] = []
    places: list[Noun] = []
    for fact in facts:
        if target := fact.predicate.target:
            # After "I have a cat", "it" and "the cat" are my cat.
            target = (
                target.names[0] if len(target.names) == 1 else consequences.owned(fact) or target.as_known()
            )
            is_place = fact.predicate.term.text.rpartition("_")[2] in lexicon.PLACE_PREPOSITIONS | {"for"}
            (places if is_place else objects).append(target)
        for detail in fact.details:
            (objects if detail.link in ("to", "with") else places).append(detail.value)
        if fact.subject.owner and fact.subject.owner.is_name:
            objects.append(fact.subject.owner)
    subjects = {fact.subject.term: fact.subject.as_known() for fact in facts}
    return Mention(
        *(
            tuple({noun.term: noun for noun in nouns}.values())
            for nouns in (subjects.values(), objects, places)
        )
    )

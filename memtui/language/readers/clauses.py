"""A clause in its parts: subject, verb, object and phrases, however the tree had them attached."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

from memtui.language import lexicon, numerals, times, verbs
from memtui.language.facts import PLAIN, Frame
from memtui.language.readers.trees import TIME, Node
from memtui.language.readers.verb_groups import VerbGroup, verb_group
from memtui.language.verbs import Verb
from memtui.language.word_classes import is_a

SUBJECTS = ("nsubj", "nsubjpass", "csubj")
# The roles of the clauses that hang on a clause, and are read in their own right.
OTHER_CLAUSES = ("conj", "ccomp", "advcl", "parataxis", "dep", "relcl")
_OBJECTS = ("dobj", "attr", "acomp", "oprd")


@dataclass(frozen=True, slots=True)
class Phrase:
    """A prepositional phrase, an adverb or a time. A question may leave a preposition with no value."""

    preposition: str
    value: Node | None
    # Its words are kept whole, as those of a reason are.
    is_verbatim: bool = False

    @property
    def grain(self) -> str:
        """How fine a time it names. "In 5" is no time, as "at 5" is."""
        grain = times.grain(self.value.items()[0].words()) if self.value and not self.value.meant else ""
        is_number = grain == "clock" and self.value is not None and self.value.tag != TIME
        return "" if is_number and self.preposition not in ("at", "to", "by", "from", "until") else grain

    @property
    def is_when(self) -> bool:
        return bool(self.grain) and self.preposition in ("", "in", "on", "at", "during")


@dataclass(frozen=True, slots=True)
class Clause:
    subject: Node | None
    verb: Verb
    # After "be", what the subject is said to be.
    object: Node | None = None
    phrases: tuple[Phrase, ...] = ()
    # Particles, and the "to" of "wants to".
    links: tuple[str, ...] = ()
    # Whether the object is an activity, or other words that are kept whole.
    is_verbatim: bool = False
    frame: Frame = PLAIN
    # Whether its verb has a complement that is none of these, as in "I noticed that it rains".
    is_cut_short: bool = False
    # True of "there is a mall", which is not about malls at large.
    is_particular: bool = False


def clause_of(node: Node, shared: tuple[Node, ...] = ()) -> Clause | None:
    """`shared` are the auxiliaries of the verb that it is joined to."""
    if (group := verb_group(node, shared)) is None:
        return None
    whole = replace(node, children=group.parts)
    own = [part for part in group.parts if part.role not in OTHER_CLAUSES]
    frame = reduce(
        Frame.__and__, (one.cue for part in own for one in part.without("relcl").nodes()), group.frame
    )
    subject, objects = (
        whole.one(*SUBJECTS),
        [one for one in whole.all(*_OBJECTS) if one.tag != TIME or group.verb.lemma == "be"],
    )
    if whole.one("expl") and objects:
        subject = objects.pop(0)
    phrases = [
        phrase
        for part in group.parts
        if part not in objects
        for phrase in _phrases_of(part, group.verb, node.place)
    ]
    is_cut_short = any(one.place > node.place for one in whole.all("ccomp", "dep", "xcomp", "csubj"))
    adverbs = (one for one in whole.all("advmod") if one.word in lexicon.PARTICLES and one.word != "back")
    links = tuple(one.word for one in (*whole.all("prt"), *adverbs) if one.word != "back" or objects)
    clause = Clause(subject, group.verb, None, tuple(phrases), links, frame=frame, is_cut_short=is_cut_short)
    if _is_a_pursuit(clause, objects):
        return replace(clause, verb=Verb("be"), object=Node(node.text, "NN"))
    if group.is_passive:
        clause = _from_passive(clause, whole, group)
        objects = [one for one in (clause.object,) if one] or objects
    if activity := _activity(whole, objects, group.verb):
        return replace(clause, object=activity[1], links=(*clause.links, *activity[0]), is_verbatim=True)
    if len(objects) > 1 and group.verb.lemma != "be" and not group.is_passive:
        # "Gave Bo a book" is "gave a book to Bo".
        clause = replace(clause, phrases=(Phrase("to", objects.pop(0)), *clause.phrases))
    clause = _with_phrases_hoisted(replace(clause, object=objects[0] if objects else None))
    if whole.one("expl") and clause.subject:
        subject, hoisted = _hoisted(clause.subject, keeps=("of", "about"))
        clause = replace(clause, subject=subject, phrases=(*hoisted, *clause.phrases), is_particular=True)
    return clause


def _is_a_pursuit(clause: Clause, objects: list[Node]) -> bool:
    """In "my hobby is painting", the hobby does not paint."""
    is_bare = clause.verb.tense == "ongoing" and not (objects or clause.phrases or clause.verb.is_negative)
    head = clause.subject.word if clause.subject else ""
    return is_bare and is_a(head, "several") and is_a(head, "abstract")


def _phrases_of(part: Node, verb: Verb, after: int = 0) -> Iterator[Phrase]:
    """An adverb counts only `after` the verb. Before it, it is a remark on the whole clause."""
    if part.role in ("prep", "agent") or (part.role == "dative" and part.one("pobj")):
        inner = part.one("prep")
        if inner and not part.one("pobj", "pcomp"):
            # "Out of", "because of" and "up to" are each one preposition.
            yield from (
                replace(one, preposition=f"{part.word} {one.preposition}")
                if one.value is inner.one("pobj")
                else one
                for one in _phrases_of(inner, verb)
            )
            return
        value = part.one("pobj", "pcomp", "amod")
        if value and value.word == "of" and (cause := part.one("pobj")):
            yield Phrase(f"{part.word} of", cause)
            return
        yield Phrase(part.word, value, is_verbatim=bool(value and value.role == "pcomp"))
        yield from (
            phrase
            for more in part.all("conj", "prep")
            for phrase in _phrases_of(replace(more, role="prep"), verb)
            if more.one("pobj")
        )
    elif part.role == "dative":
        yield Phrase("to", part)
    elif part.tag == TIME and part.role not in SUBJECTS:
        yield Phrase("", part.without("prep", "punct"))
        yield from (phrase for more in part.all("prep") for phrase in _phrases_of(more, verb))
    elif part.role in ("advmod", "npadvmod") and part.word == "home":
        yield Phrase("to" if is_a(verb.lemma, "motion") else "at", replace(part, tag="NN"))
    elif part.role == "advmod" and part.word in lexicon.PARTICLES:
        yield from (phrase for more in part.all("prep") for phrase in _phrases_of(more, verb))
    elif part.role in ("advmod", "npadvmod"):
        is_manner = "ADV" in lexicon.lemmas(part.text) and lexicon.is_content_word(part.text)
        is_amount = part.role == "npadvmod" and is_a(lexicon.singular(part.word), "unit")
        if (is_manner or is_amount) and part.place > after:
            yield Phrase("", part.without("prep"), is_verbatim=True)
        yield from (phrase for more in part.all("prep") for phrase in _phrases_of(more, verb))


def _from_passive(clause: Clause, whole: Node, group: VerbGroup) -> Clause:
    """With an agent it is turned round. Without one, its participle describes the subject."""
    agent = next(
        (one for one in clause.phrases if one.preposition == "by" and not one.grain and not one.is_verbatim),
        None,
    )
    others = tuple(one for one in clause.phrases if one is not agent)
    if agent and clause.subject:
        verb = replace(clause.verb, is_plural=None, is_change=False)
        return replace(clause, subject=agent.value, verb=verb, object=clause.subject, phrases=others)
    is_present = clause.verb.is_change or clause.verb.tense in ("present", "ongoing")
    verb = replace(clause.verb, lemma="be", tense="present" if is_present else "past")
    participle = Node(
        lexicon.inflect(group.verb.lemma, "VBN")
        if whole.word == "used"
        or not lexicon.verb_lemmas(whole.word, "VBN")
        or group.verb.lemma not in lexicon.verb_lemmas(whole.word, "VBN")
        else whole.word,
        "VBN",
        whole.place,
    )
    if (name := whole.one(*_OBJECTS)) and group.verb.lemma in ("call", "name"):
        return replace(
            clause,
            verb=verb,
            object=replace(name, text=name.text.title() if name.text.islower() else name.text, tag="NNP"),
        )
    rest = tuple(whole.all(*_OBJECTS, "xcomp", "prt"))
    return replace(clause, verb=verb, object=replace(participle, children=rest), links=())


def _activity(whole: Node, objects: list[Node], verb: Verb) -> tuple[tuple[str, ...], Node] | None:
    """As in "wants to learn Rust", "likes playing chess" and "makes me smile", with the link before it."""
    small = [one for one in whole.all("ccomp") if one.place > whole.place and is_tenseless(one)]
    inner = next(iter([*whole.all("xcomp"), *small]), None) or next(
        (one for one in objects if one.role == "oprd"), None
    )
    if inner is None or (verb.lemma == "be" and objects) or whole.one("auxpass"):
        is_described = verb.lemma != "be" and bool(objects) and objects[0].role == "acomp"
        return ((), objects[0]) if is_described and not whole.one("auxpass") else None
    if others := tuple(one for one in objects if one is not inner):
        if inner.role == "xcomp" and verb.lemma not in verbs.TASTES | verbs.REPORTING:
            return None
        return (), replace(inner, children=(*others, *inner.children))
    if not inner.one(*SUBJECTS) and inner.nodes()[0].word == "to":
        return ("to",), inner.without("aux")
    return (), inner


def is_tenseless(node: Node) -> bool:
    """True of the verbs in "to be" and "makes me smile"."""
    auxiliaries = {one.word for one in node.all("aux", "auxpass")}
    subject = node.one(*SUBJECTS)
    if "to" in auxiliaries or (subject and subject.word in ("me", "us", "him", "them")):
        return True
    return (
        not auxiliaries
        and node.tag in ("VB", "VBG", "VBN", "JJ")
        and not (subject and subject.word in ("i", "we"))
    )


def _with_phrases_hoisted(clause: Clause) -> Clause:
    """Takes each phrase as said of the verb, because the parser often hangs one on the wrong word."""
    # Who likes books about cats need not like books, so such a phrase stays with its noun.
    is_of_a_thing = clause.verb.lemma in verbs.TASTES or clause.verb.lemma == "be"
    keeps = ("of", "about", *(("with", "without", "from") if is_of_a_thing else ()))
    target, rest = clause.object, list(clause.phrases)
    phrases: list[Phrase] = []
    if target:
        is_quality = target.role == "acomp" or target.tag == "VBN"
        first = rest[0] if rest else None
        if (
            first
            and first.value
            and first.preposition in keeps
            and not (is_quality or first.grain or target.tag == "PRP")
        ):
            if (place := first.value.nodes()[0].place - 1) == target.nodes()[-1].place + 1 and not target.one(
                "conj"
            ):
                link = Node(first.preposition, "IN", place, "prep", (rest.pop(0).value or first.value,))
                target = replace(target, children=(*target.children, link))
        target, phrases = _hoisted(_with_names_apposed(target), keeps=() if is_quality else keeps)
    for phrase in rest:
        value, more = (
            _hoisted(phrase.value, keeps) if phrase.value and not phrase.is_verbatim else (phrase.value, [])
        )
        phrases += [replace(phrase, value=value), *more]
    return replace(clause, object=target, phrases=tuple(phrases))


def _with_names_apposed(node: Node) -> Node:
    """ "Two dogs, Rex and Bella" are not three things."""
    others = node.one("conj")
    if not others or node.one("cc") or numerals.as_count(node.words()[0]) != str(len(others.items())):
        return node
    return replace(
        node, children=tuple(replace(c, role="appos") if c is others else c for c in node.children)
    )


def _hoisted(node: Node, keeps: tuple[str, ...]) -> tuple[Node, list[Phrase]]:
    kept, phrases = [], []
    for child in node.children:
        is_phrase = (
            child.place > node.place and (child.role == "prep" or child.tag == TIME) and child.role != "conj"
        )
        own = list(_phrases_of(child, Verb("be"))) if is_phrase else []
        if own and (child.word not in keeps or (own[0].grain and child.word != "of")):
            for phrase in own:
                value, more = (
                    _hoisted(phrase.value, keeps or ("of", "about"))
                    if phrase.value and not phrase.is_verbatim
                    else (phrase.value, [])
                )
                phrases += [replace(phrase, value=value), *more]
        elif child.role in ("prep", "pobj") or (child.role == "conj" and not node.all("prep")):
            inner, more = _hoisted(child, keeps)
            kept.append(inner)
            phrases += more
        else:
            kept.append(child)
    return replace(node, children=tuple(kept)), phrases

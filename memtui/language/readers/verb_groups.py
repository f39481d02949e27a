"""A verb with its auxiliaries, and with the verbs that only say how or when it holds, as "stopped" does."""

from dataclasses import dataclass, replace

from memtui.language import lexicon, verbs
from memtui.language.facts import MAYBE, PLAIN, THINKING, Frame
from memtui.language.readers.trees import Node
from memtui.language.verbs import Verb

_MODALS = {"can": "can", "will": "will", "shall": "will", "should": "should", "must": "must"}
# "Spiders are known to have 8 legs" says that they have, as surely as its first verb does.
_RAISING = {
    **dict.fromkeys(("know", "happen", "turn", "manage", "keep", "continue"), PLAIN),
    **dict.fromkeys(("seem", "appear", "say", "believe", "think"), Frame(confidence=THINKING)),
    "tend": Frame(frequency=0.85),
}


@dataclass(frozen=True, slots=True)
class VerbGroup:
    verb: Verb
    # All that depends on its verbs.
    parts: tuple[Node, ...]
    frame: Frame = PLAIN
    is_passive: bool = False


def verb_group(node: Node, shared: tuple[Node, ...] = ()) -> VerbGroup | None:
    """`shared` are the auxiliaries of the verb that it is joined to. None if the word is no verb."""
    auxiliaries = [one.word for one in node.all("aux", "auxpass") or shared if one.word != "to"]
    tag, lemma = _form_of(node, auxiliaries)
    denials = len(node.all("neg")) + sum(one.word == "never" for one in node.all("advmod"))
    if not lemma or denials > 1:
        return None
    first = auxiliaries[0] if auxiliaries else node.word
    verb = Verb(lemma, is_negative=denials == 1, is_plural=lexicon.number_of_verb(first, tag))
    is_passive = tag == "VBN" and any(
        word in (*lexicon.BE, "be", "been", "being", "get", "gets", "got", "getting") for word in auxiliaries
    )
    group = VerbGroup(verb, node.children, node.cue, is_passive)
    group = _with_modal(group, first, auxiliaries) if first in lexicon.MODALS else _timed(group, first, tag)
    if is_passive and not {"getting", "being"}.isdisjoint(auxiliaries):
        # Who is getting married is not married yet.
        return None
    if is_passive and "got" in auxiliaries:
        group = replace(group, verb=replace(group.verb, is_change=True))
    return _as_change_of_state(_with_inner_verb(group) or group)


def _form_of(node: Node, auxiliaries: list[str]) -> tuple[str, str]:
    """Its tag and its lemma. The dictionary and the auxiliary know better than the tagger."""
    word, last = node.word, auxiliaries[-1] if auxiliaries else ""
    if word in (*lexicon.BE, "be", "been", "being"):
        return "VBD" if word in ("was", "were") else node.tag, "be"
    if last in lexicon.MODALS | {"do", "does", "did"}:
        tags = ["VB"]
    else:
        tags = ["VBG", "VBN"] if last else ["VBZ", "VBD", "VBG", "VB"]
    if not last and lexicon.is_bare_verb(word):
        # "I read novels" is a habit, and "I read the novel" happened.
        target = node.one("dobj")
        is_habit = (
            target is not None
            and target.text.islower()
            and not target.one("det", "poss")
            and not target.is_verb
        )
        subject = node.one("nsubj")
        may_be_present = not subject or subject.word in ("i", "we", "you", "they") or subject.tag == "NNS"
        if ((is_habit or node.cue.frequency < 1) and may_be_present and word != "quit") or node.tag == "VB":
            tags = ["VB", *tags] if word in lexicon.verb_lemmas(word, "VBD") or node.tag == "VB" else tags
    forms = ((tag, lemma) for tag in tags for lemma in lexicon.verb_lemmas(word, tag))
    return next(forms, ("", "")) if node.is_verb or last else ("", "")


def _with_modal(group: VerbGroup, modal: str, auxiliaries: list[str]) -> VerbGroup:
    verb, frame = group.verb, group.frame
    if "have" in auxiliaries:
        frame &= Frame(mood="supposed")
    elif modal in _MODALS:
        verb = replace(verb, modal=_MODALS[modal])
    elif modal == "would" and verb.lemma in ("like", "love"):
        verb = replace(verb, lemma="want")
    elif modal in ("might", "may"):
        # "Might move" is about the future, as "might like" is not.
        verb = verb if verb.lemma in verbs.STATES | {"be"} else replace(verb, modal="will")
        frame &= Frame(confidence=MAYBE)
    else:
        frame &= Frame(mood="supposed")
    return replace(group, verb=verb, frame=frame)


def _timed(group: VerbGroup, first: str, tag: str) -> VerbGroup:
    verb = group.verb
    is_state = verb.lemma in verbs.STATES or verb.lemma == "be"
    is_perfect = first in ("has", "have") and tag in ("VBN", "VBG")
    prepositions = {part.word for one in group.parts for part in one.nodes() if part.role in ("prep", "mark")}
    if (
        is_perfect
        and (verb.lemma, tag) == ("get", "VBN")
        and any(part.role == "dobj" for part in group.parts)
    ):
        return replace(group, verb=replace(verb, lemma="have"))
    if (
        is_perfect
        and verb.lemma == "be"
        and "to" in prepositions
        and not any(p.role in ("acomp", "attr") for p in group.parts)
    ):
        return replace(group, verb=replace(verb, lemma="go", tense="happened"))
    is_ever_since = verb.lemma == "be" and not verb.is_negative and "in" not in prepositions
    # What has been so for a while still is.
    is_lasting = (
        tag == "VBG"
        or verb.lemma in verbs.TASTES
        or is_ever_since
        or (is_state and bool(prepositions & {"since", "for"}))
    )
    if is_perfect and is_lasting:
        return group
    if is_perfect or first in ("was", "were", "did", "had", "got") or tag == "VBD":
        verb = replace(verb, tense="past" if is_state else "happened", is_unfinished=tag == "VBG")
    elif tag == "VBG" and not is_state:
        verb = replace(verb, tense="ongoing")
    return replace(group, verb=verb)


def _with_inner_verb(group: VerbGroup) -> VerbGroup | None:
    outer = group.verb
    able = next((part for part in group.parts if part.word == "able" and outer.lemma == "be"), None)
    inner = next(
        (
            p
            for p in (able.children if able else group.parts)
            if p.role == "xcomp"
            or (p.role == "dobj" and lexicon.is_gerund(p.text) and not p.one("det", "poss"))
        ),
        None,
    )
    if inner is None or any(part.role == "dobj" and part is not inner for part in group.parts):
        return None
    is_infinitive = any(one.word == "to" for one in inner.all("aux"))
    bare = replace(inner, tag="VB" if is_infinitive else "VBG")
    if inner.one("nsubj") or not (found := verb_group(bare)):
        return None
    verb = replace(
        found.verb,
        tense="present",
        is_negative=outer.is_negative != found.verb.is_negative,
        is_plural=outer.is_plural,
    )
    has_happened, frame = outer.tense == "happened", group.frame & found.frame
    has_stopped = outer.lemma in ("stop", "quit") or (
        outer.lemma == "give" and any(p.word == "up" for p in group.parts)
    )
    if outer.lemma == "use" and is_infinitive and group.is_passive:
        # What can be used to cut, can cut.
        verb = replace(verb, modal=outer.modal)
    elif outer.lemma == "use" and is_infinitive and outer.tense == "past":
        verb = replace(verb, tense="past", used_to=True)
    elif is_infinitive and (
        (able and outer.tense == "present") or (outer.lemma, outer.tense) == ("go", "ongoing")
    ):
        verb = replace(verb, modal="can" if able else "will")
    elif (
        has_happened
        and not outer.is_negative
        and ((has_stopped and not is_infinitive) or outer.lemma in ("start", "begin"))
    ):
        verb = replace(verb, is_negative=has_stopped, is_change=True)
    elif outer.lemma in _RAISING and (
        group.is_passive or outer.lemma not in ("know", "say", "believe", "think")
    ):
        is_over = outer.tense != "present" and outer.lemma not in ("turn", "know")
        verb = (
            replace(verb, tense="past" if verb.lemma in verbs.STATES | {"be"} else "happened")
            if is_over
            else verb
        )
        frame &= _RAISING[outer.lemma]
    else:
        return None
    parts = [
        part
        for part in group.parts
        if part.place not in (inner.place, able and able.place) and part.role != "prt"
    ]
    return VerbGroup(
        verb, tuple(sorted((*parts, *found.parts), key=lambda part: part.place)), frame, found.is_passive
    )


def _as_change_of_state(group: VerbGroup) -> VerbGroup:
    """Who got wet is wet, and who became a nurse is one."""
    verb = group.verb
    value = next(
        (part for part in group.parts if part.role in ("acomp", "attr", "dobj", "oprd", "npadvmod")), None
    )
    if value is None or verb.modal:
        return group
    has_become = verb.lemma == "become" or (verb.lemma == "turn" and value.words()[0].isdigit())
    if verb.lemma == "get" and value.role == "acomp" and verb.tense == "present":
        return replace(group, verb=replace(verb, lemma="be"), frame=group.frame & Frame("adds"))
    if (verb.tense == "happened" or verb.is_change) and (
        has_become or (verb.lemma == "get" and value.role == "acomp")
    ):
        parts = tuple(replace(part, role="attr") if part is value else part for part in group.parts)
        return replace(group, verb=replace(verb, lemma="be", tense="present", is_change=True), parts=parts)
    return group

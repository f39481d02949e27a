"""The prepositional phrases, adverbs and times of a clause, wherever the tree had them attached."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memtui.language import lexicon, times, verbs
from memtui.language.readers.trees import TIME, Node
from memtui.language.verbs import Verb
from memtui.language.word_classes import is_a

# Who reads books about cats does not read about cats, so these stay with their noun.
_OF_A_THING = ("of", "about", "like", "per")


@dataclass(frozen=True, slots=True)
class Phrase:
    """An adverb or a time has no preposition. A question may leave a preposition with no value."""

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


def phrases_of(part: Node, lemma: str = "be", after: int = 0) -> Iterator[Phrase]:
    """Those in a part that depends on the verb `lemma`. An adverb counts only `after` the verb's place."""
    if part.role in ("prep", "agent") or (part.role == "dative" and part.one("pobj")):
        yield from _prepositional(part)
    elif part.role == "dative":
        yield recipient(part, lemma)
    elif part.role in ("advmod", "npadvmod") or (part.tag == TIME and part.role != "nsubj"):
        is_manner = "ADV" in lexicon.lemmas(part.text) and lexicon.is_content_word(part.text)
        is_manner = (is_manner and part.word not in lexicon.PARTICLES) or part.word in ("here", "there")
        if part.tag == TIME:
            yield Phrase("", part.without("prep", "punct"))
        elif part.word == "home":
            yield Phrase(
                "to" if is_a(lemma, "motion") or lemma in ("get", "bring", "take") else "at",
                replace(part, tag="NN"),
            )
        elif part.place > after and (is_manner or is_a(lexicon.singular(part.word), "unit")):
            yield Phrase("", part.without("prep"), is_verbatim=True)
        yield from (phrase for more in part.all("prep") for phrase in _prepositional(more))


def recipient(node: Node, lemma: str) -> Phrase:
    """ "Gave Bo a book" is "gave a book to Bo", and "bought Bo a book" is "bought a book for Bo"."""
    return Phrase("to" if lemma in verbs.GIVING else "for", node)


def _prepositional(part: Node) -> Iterator[Phrase]:
    value, inner = part.one("pobj") or part.one("pcomp", "amod"), part.one("prep")
    # "Out of" and "because of" are each one preposition.
    if inner and value is None:
        first, *others = _prepositional(inner)
        yield from (replace(first, preposition=f"{part.word} {first.preposition}"), *others)
        return
    second = [one.word for one in part.all("pcomp") if one.word in lexicon.PREPOSITIONS and one is not value]
    yield Phrase(" ".join([part.word, *second]), value, is_verbatim=bool(value and value.role == "pcomp"))
    yield from (
        phrase for more in part.all("conj", "prep") if more.one("pobj") for phrase in _prepositional(more)
    )


def gathered(target: Node | None, phrases: Sequence[Phrase], verb: Verb) -> tuple[Node | None, list[Phrase]]:
    """The object and the verb's phrases, with those that hung on the object, or on what stands for it.

    Parsers often hang a phrase on the wrong word, so each is put where the verb's meaning has it.
    """
    # Who likes tea with milk need not like tea.
    keeps = (*_OF_A_THING, *(("with", "without", "from") if verb.lemma in verbs.TASTES | {"be"} else ()))
    rest, found = list(phrases), list[Phrase]()
    is_quality = target is not None and (target.role == "acomp" or target.tag == "VBN")
    if target:
        if not is_quality and rest and (joined := _with_phrase(target, rest[0], keeps)):
            target, rest = joined, rest[1:]
        target, found = hoisted(target, () if is_quality else keeps)
    rest, found = [*found, *rest], []
    for place, phrase in enumerate(rest):
        if phrase.value is None or phrase.is_verbatim:
            found.append(phrase)
            continue
        stands_for_the_object = place == 0 and (target is None or is_quality)
        value, more = hoisted(
            phrase.value, (*keeps, "from") if stands_for_the_object else tuple(lexicon.PREPOSITIONS)
        )
        # In "looking for ideas for his birthday in June", it is not the looking that is in June.
        is_dated = stands_for_the_object or verb.tense in ("happened", "past") or verb.lemma in ("be", "have")
        found += [replace(phrase, value=value), *more] if is_dated else [phrase]
    return target, found


def _with_phrase(noun: Node, phrase: Phrase, keeps: tuple[str, ...]) -> Node | None:
    if phrase.value is None or phrase.preposition not in keeps or phrase.grain:
        return None
    place = noun.nodes()[-1].place + 1
    if noun.tag == "PRP" or noun.one("conj") or phrase.value.nodes()[0].place != place + 1:
        return None
    return replace(
        noun, children=(*noun.children, Node(phrase.preposition, "IN", place, "prep", (phrase.value,)))
    )


def hoisted(node: Node, keeps: tuple[str, ...] = _OF_A_THING) -> tuple[Node, list[Phrase]]:
    """The noun without its times and its phrases, except those whose preposition it `keeps`, and those."""
    kept, phrases = [], []
    for child in node.children:
        is_phrase = (
            child.place > node.place and child.role != "conj" and (child.role == "prep" or child.tag == TIME)
        )
        own = list(phrases_of(child)) if is_phrase else []
        if own and (child.word not in keeps or (own[0].grain and child.word != "of")):
            phrases += own
        elif child.role in ("prep", "pobj") or (child.role == "conj" and not node.all("prep")):
            inner, more = hoisted(child, keeps if child.role == "conj" else tuple(lexicon.PREPOSITIONS))
            kept.append(inner)
            phrases += more
        else:
            kept.append(child)
    return replace(node, children=tuple(kept)), phrases

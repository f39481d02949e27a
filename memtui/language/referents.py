"""The things that a text speaks of, and which of them a pronoun means."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from memtui.language.lexicon import lemmas
from memtui.language.to_english import Sort
from memtui.language.word_classes import WordClass, is_a
from ona.terms import INSTANCES, Term, atom, compound

if TYPE_CHECKING:
    from memtui.language.facts import Fact

Speaker = Literal["user", "other"]

UNKNOWN = atom("?1")
# English atoms are lower case, so these cannot be mistaken for a word.
USER, WE, ANY = atom("USER"), atom("WE"), atom("ANY")
SELF = compound(INSTANCES, atom("SELF"))

_SENTENCES_IN_MIND = 3
# Whom each pronoun cannot mean, as a noun and as a name.
_RULED_OUT: dict[str, tuple[WordClass, WordClass]] = {
    **dict.fromkeys(("he", "him", "his"), ("female", "female name")),
    **dict.fromkeys(("she", "her"), ("male", "male name")),
}
_PLURAL = frozenset({"they", "them", "their"})
PRONOUNS = frozenset({*_RULED_OUT, *_PLURAL, "it", "its"})
# These characters mean something in Narsese. Look-alikes keep C# apart from C.
_SAFE_IN_ATOMS = str.maketrans("#:/", "♯∶∕")


def atom_of(words: Sequence[str]) -> Term:
    return atom("_".join(words).lower().translate(_SAFE_IN_ATOMS))


@dataclass(frozen=True, slots=True)
class Noun:
    """A thing or a kind. "Cats" is the kind `cat`, and "the cat" is a particular one, `{cat}`."""

    term: Term
    # As it is said to the user.
    text: str
    sort: Sort = "words"
    is_plural: bool = False
    # Its words without a determiner or an owner.
    core: tuple[str, ...] = ()
    # The common noun that it is built on, in the singular. A name has none.
    head: str = ""
    owner: "Noun | None" = None
    count: str = ""
    # For a kind: how one member is named, as in "a cat".
    member: str = ""
    # For "black cat": the wider kind, "cat".
    wider: "Noun | None" = None
    # Its common words, each after its part of speech. Only these may be merged with a synonym.
    words: frozenset[str] = frozenset()
    # For "my sister Ada": my sister.
    title: "Noun | None" = None
    # For "a cat named Tom": Tom.
    names: tuple["Noun", ...] = ()
    # For "the one who leads the audit": that somebody leads the audit.
    description: "Fact | None" = None
    # Whether it has an "I" or a "my" in it, which is the user only in the user's own words.
    is_first_person: bool = False

    @property
    def is_name(self) -> bool:
        return self.sort == "name"

    @property
    def may_be_someone(self) -> bool:
        """Also true of a noun that no dictionary has, such as "GP"."""
        return (
            self.is_name or is_a(self.head, "person", "animal") or (self.head != "" and not lemmas(self.head))
        )

    @property
    def spoken(self) -> tuple[str, ...]:
        """The words with which the user would name it again. Empty if a pronoun cannot mean it."""
        if self.owner:
            own = {USER: ("my",), WE: ("our",), SELF: ("your",)}.get(self.owner.term)
            return (*(own or (*self.owner.spoken[:-1], f"{self.owner.spoken[-1]}'s")), *self.core)
        return ("the", *self.core) if self.sort in ("definite", "indefinite") else self.core

    def possessing(self, thing: "Noun") -> "Noun | None":
        """The thing as this one's: "my cat" for I and "a cat"."""
        if not (self.spoken or self.sort == "speaker"):
            return None
        is_first = self.is_first_person or thing.is_first_person
        owned = replace(thing, sort="owned", owner=self, member="", wider=None, is_first_person=is_first)
        own = {USER: "your", WE: "our", SELF: "my"}.get(self.term) or f"{self.as_known().text}'s"
        return replace(owned, term=atom_of(owned.spoken), text=" ".join([own, *thing.core]))

    def as_known(self) -> "Noun":
        """What came as "a car" is "the car" from then on."""
        if self.sort != "indefinite":
            return self
        return replace(self, text=" ".join(self.spoken), sort="definite", count="", names=())


ME = Noun(USER, "you", "speaker", True, is_first_person=True)
ANYONE = Noun(atom("$1"), "something")
WHAT = Noun(UNKNOWN, "what")


@dataclass(frozen=True, slots=True)
class Mention:
    """Who and what one sentence was about."""

    subjects: tuple[Noun, ...]
    objects: tuple[Noun, ...] = ()
    places: tuple[Noun, ...] = ()


@dataclass(frozen=True, slots=True)
class Discourse:
    """What is needed to read the next sentence."""

    # Unless the text is by the user, its "I" is someone else.
    by_user: bool = True
    # Only what is typed to memtui has memtui as its "you".
    is_addressed: bool = True
    now: float = field(default_factory=time.time)
    # The newest first.
    mentions: tuple[Mention, ...] = ()
    # Inside a rule, "someone", "it" and "they" stand for anyone.
    is_general: bool = False
    # The subject of the clause that is being read, whom "his" and "her" mean before anyone else.
    subject: Noun | None = None
    # What was said last, which "No, Rome" corrects the end of.
    last: "Fact | None" = None

    @property
    def speaker(self) -> Speaker:
        return "user" if self.by_user else "other"

    def after(self, mention: Mention) -> "Discourse":
        if not any(noun.spoken for noun in (*mention.subjects, *mention.objects, *mention.places)):
            return self
        return replace(self, mentions=(mention, *self.mentions[: _SENTENCES_IN_MIND - 1]))

    def blank(self) -> "Discourse":
        return replace(self, mentions=(), last=None)

    def meant_by(self, pronoun: str) -> list[Noun]:
        """Empty when nothing fits, or when two things fit equally well."""
        if self.is_general:
            return [ANYONE]
        for mention in self.mentions:
            subjects, objects, places = (
                [noun for noun in nouns if noun.spoken]
                for nouns in (mention.subjects, mention.objects, mention.places)
            )
            if pronoun in _PLURAL:
                fitting = _several(subjects) or _several(objects)
            elif pronoun in _RULED_OUT:
                fitting = [noun for noun in subjects + objects if _may_be(noun, pronoun)]
            else:
                fitting = _things(subjects) or _other_things(subjects, objects + places)
            if fitting:
                return fitting if pronoun in _PLURAL or len(fitting) == 1 else []
        return []

    def owners(self, pronoun: str) -> list[Noun]:
        own = Discourse(mentions=(Mention((self.subject,)),)).meant_by(pronoun) if self.subject else []
        return own or self.meant_by(pronoun)

    def known_as(self, core: Sequence[str]) -> Noun | None:
        """Whose or which thing "the cat" is, if one was just spoken of."""
        ending = tuple(word.lower() for word in core)
        for mention in self.mentions:
            for noun in (*mention.subjects, *mention.objects, *mention.places):
                if noun.head and not noun.member and noun.core[-len(ending) :] == ending:
                    is_fuller = noun.sort == "definite" and noun.core != ending and ending[-1] == noun.head
                    return noun if noun.owner or is_fuller else None
        return None


def _several(nouns: list[Noun]) -> list[Noun]:
    return nouns if len(nouns) > 1 else [noun for noun in nouns if noun.is_plural]


def _may_be(noun: Noun, pronoun: str) -> bool:
    as_noun, as_name = _RULED_OUT[pronoun]
    is_other_sex = is_a((noun.title or noun).head, as_noun) or (
        noun.is_name and is_a(noun.core[0].lower(), as_name)
    )
    return noun.may_be_someone and not noun.is_plural and not is_other_sex


def _things(nouns: list[Noun]) -> list[Noun]:
    """After "I had a great time", "it" is more often the whole affair than the time."""
    things = (noun for noun in nouns if noun.head and not is_a(noun.head, "person") and not noun.is_plural)
    return [
        one for one in things if one.owner or not is_a(one.head, "abstract") or is_a(one.head, "occasion")
    ]


def _other_things(subjects: list[Noun], others: list[Noun]) -> list[Noun]:
    """All that "it" could mean, so that it means none where there are several."""
    things = [noun for noun in others if not noun.is_plural and not is_a(noun.head, "person")]
    if len(things) == 1 and not things[0].is_name:
        return _things(things)
    # In "Ada works at Acme. It is small", a name that is not the subject's is the likelier thing.
    return things or [noun for noun in subjects if noun.is_name]

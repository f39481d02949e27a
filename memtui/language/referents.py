"""The things that a text speaks of, and which of them a pronoun means."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from memtui.language import names
from memtui.language.vocabulary import MEN, PEOPLE, PETS, WOMEN
from ona.terms import INSTANCES, Term, atom, compound

GAP = "?"
UNKNOWN = atom("?1")
# English atoms are lower case, so these cannot be mistaken for a word.
USER, WE, ANY = atom("USER"), atom("WE"), atom("ANY")
SELF = compound(INSTANCES, atom("SELF"))

_SENTENCES_IN_MIND = 3
# Whom each pronoun cannot mean.
_GENDERS = dict.fromkeys(("he", "him", "his"), WOMEN | names.OF_WOMEN)
_GENDERS |= dict.fromkeys(("she", "her"), MEN | names.OF_MEN)
_PLURAL = frozenset({"they", "them", "their"})
PRONOUNS = frozenset({*_GENDERS, *_PLURAL, "it", "its"})


@dataclass(frozen=True, slots=True)
class Noun:
    term: Term
    text: str
    is_plural: bool = False
    # For a kind: how one member is named, as in "a cat".
    member: str = ""
    # For "black cat": the wider kind, "cat".
    wider: "Noun | None" = None
    # The common noun that it is built on, in the singular. A name has none.
    head: str = ""
    # The words that name it again.
    spoken: tuple[str, ...] = ()
    # Its common words, each after its part of speech. Only these may be merged with a synonym.
    words: frozenset[str] = frozenset()
    count: str = ""
    # For "my sister Ada": my sister.
    title: "Noun | None" = None
    # For "a cat named Tom": Tom.
    name: "Noun | None" = None

    @property
    def is_name(self) -> bool:
        return bool(self.spoken) and not self.head

    @property
    def may_be_someone(self) -> bool:
        return self.is_name or self.head in PEOPLE or self.head in PETS


ME = Noun(USER, "you", True)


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
    # What "someone", "it" and "they" stand for inside a rule.
    anyone: Noun | None = None
    # The subject of the clause that is being read, whom "his" and "her" mean before anyone else.
    subject: Noun | None = None
    # The last clause, which "No, Rome" corrects the end of.
    last_words: tuple[str, ...] = ()

    def after(self, mention: Mention) -> "Discourse":
        if not any(noun.spoken for noun in (*mention.subjects, *mention.objects, *mention.places)):
            return self
        return replace(self, mentions=(mention, *self.mentions[: _SENTENCES_IN_MIND - 1]))

    def blank(self) -> "Discourse":
        return replace(self, mentions=(), last_words=())

    def meant_by(self, pronoun: str) -> list[Noun]:
        """Empty when nothing fits, or when two things fit equally well."""
        if self.anyone is not None:
            return [self.anyone]
        for mention in self.mentions:
            subjects, objects, places = (
                [noun for noun in nouns if noun.spoken]
                for nouns in (mention.subjects, mention.objects, mention.places)
            )
            if pronoun in _PLURAL:
                fitting = _several(subjects) or _several(objects)
            elif pronoun in _GENDERS:
                fitting = [n for n in subjects + objects if _may_be(n, pronoun)]
            else:
                fitting = _things(subjects) or _things(objects) or _named_things(subjects, objects, places)
            if fitting:
                return fitting if pronoun in _PLURAL or len(fitting) == 1 else []
        return []

    def owners(self, pronoun: str) -> list[Noun]:
        own = Discourse(mentions=(Mention((self.subject,)),)).meant_by(pronoun) if self.subject else []
        return own or self.meant_by(pronoun)

    def owned(self, core: Sequence[str]) -> Noun | None:
        """Whose or which thing "the cat" is, if one was just spoken of."""
        ending = tuple(word.lower() for word in core)
        for mention in self.mentions:
            for noun in (*mention.subjects, *mention.objects, *mention.places):
                if noun.head and not noun.member and noun.spoken[-len(ending) :] == ending:
                    is_fuller = len(noun.spoken) > len(ending) + 1 and ending[-1] == noun.head
                    return noun if noun.spoken[0] != "the" or is_fuller else None
        return None


def _several(nouns: list[Noun]) -> list[Noun]:
    return nouns if len(nouns) > 1 else [noun for noun in nouns if noun.is_plural]


def _may_be(noun: Noun, pronoun: str) -> bool:
    words = {noun.head or noun.spoken[0].lower(), noun.title.head if noun.title else ""}
    return noun.may_be_someone and not noun.is_plural and words.isdisjoint(_GENDERS[pronoun])


def _things(nouns: list[Noun]) -> list[Noun]:
    return [noun for noun in nouns if noun.head and noun.head not in PEOPLE and not noun.is_plural]


def _named_things(subjects: list[Noun], objects: list[Noun], places: list[Noun]) -> list[Noun]:
    """In "Ada works at Acme. It is small", a name that is not the subject's is the likelier thing."""
    others = [noun for noun in objects + places if not noun.is_plural and noun.head not in PEOPLE]
    return others or [noun for noun in subjects if noun.is_name]

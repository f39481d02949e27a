"""Noun phrases as terms.

"Cats" and "a cat" name the kind, `cat`. "The cat", and "a cat" as an object, name a particular one, `{cat}`,
so that what is said of it does not pass to every cat.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from memtui.language import lexicon
from ona.terms import INSTANCES, Term, atom, compound

GAP = "?"
UNKNOWN = atom("?1")

_MAX_WORDS = 7
# English atoms are lower case, so these two cannot be mistaken for a word.
_SPEAKER, _SPEAKERS = atom("USER"), atom("WE")
# These characters mean something in Narsese. Look-alikes keep C# apart from C.
_SAFE_IN_ATOMS = str.maketrans("#:/", "♯∶∕")
_NOT_REALLY = frozenset({"fake", "false", "former", "future", "would-be", "alleged", "possible", "potential"})


@dataclass(frozen=True, slots=True)
class Noun:
    term: Term
    text: str
    is_plural: bool = False
    # For a kind: how one member is named, as in "a cat".
    member: str = ""
    # For "black cat": the wider kind, "cat".
    wider: "Noun | None" = None


def atom_of(words: Sequence[str]) -> Term:
    return atom("_".join(words).lower().translate(_SAFE_IN_ATOMS))


def subject_noun(words: Sequence[str], *, is_plural: bool | None) -> Noun | None:
    """The verb tells the number where it can; otherwise `is_plural` is None."""
    if words and not _has_capitals_of_its_own(words):
        words = [words[0].lower(), *words[1:]]
    return _noun(words, is_plural, article_names_kind=True)


def object_noun(words: Sequence[str], *, plural_means_some: bool) -> Noun | None:
    noun = _noun(words, None, article_names_kind=False)
    if noun and noun.member and plural_means_some and words[0].lower() not in lexicon.DETERMINERS:
        return Noun(compound(INSTANCES, noun.term), noun.text, is_plural=True)
    return noun


def kind_noun(words: Sequence[str]) -> Noun | None:
    """What follows "is" or "are"."""
    return _noun(words, None, article_names_kind=True)


def _has_capitals_of_its_own(words: Sequence[str]) -> bool:
    """Whether the first word is capitalised for a reason other than starting the sentence."""
    first = words[0]
    if first.lower() in lexicon.DETERMINERS:
        return False
    classes = lexicon.lemmas(first)
    if len(words) > 1 and classes and classes.keys() <= {"VERB", "ADV"}:
        return False
    is_common = lexicon.is_known_plural(first) or (len(words) > 1 and "ADJ" in classes)
    return not is_common or not first[1:].islower() or any(word[0].isupper() for word in words[1:])


def _noun(words: Sequence[str], is_plural: bool | None, *, article_names_kind: bool) -> Noun | None:
    lowered = [word.lower() for word in words]
    match lowered:
        case [word] if word == GAP:
            return Noun(UNKNOWN, "what")
        case ["i" | "me"]:
            return Noun(_SPEAKER, "you", is_plural=True)
        case ["we" | "us"]:
            return Noun(_SPEAKERS, "we", is_plural=True)
    determiner = lowered[0] if len(words) > 1 and lowered[0] in lexicon.DETERMINERS else ""
    core = list(words[bool(determiner) :])
    if not _is_noun_phrase(core):
        return None
    head = _head_index(core)
    is_one = determiner in ("a", "an", "every")
    if is_plural is None:
        is_plural = not is_one and core[head].islower() and lexicon.singular(core[head]) != core[head]
    if is_plural and (is_one or not lexicon.may_be_plural(core[head])):
        return None
    # Otherwise "Ada loves cats" could be about a thing called "Ada loves", which cats.
    if not is_plural and core[head].islower() and head > 0 and lexicon.is_known_plural(core[head]):
        return None
    if determiner in ("my", "our"):
        return Noun(atom_of(words), " ".join(["your" if determiner == "my" else "our", *core]), is_plural)
    if determiner == "the" or (determiner in lexicon.ARTICLES and not article_names_kind):
        return Noun(compound(INSTANCES, atom_of(core)), " ".join([determiner, *core]), is_plural)
    if (is_plural or is_one) and not any(word.endswith("'s") for word in core):
        return _kind(core, head, is_plural, determiner)
    return Noun(atom_of(core), " ".join(core), is_plural)


def _kind(core: list[str], head: int, is_plural: bool, determiner: str) -> Noun:
    one, many = list(core), list(core)
    if is_plural:
        one[head] = lexicon.singular(core[head])
    else:
        many[head] = lexicon.plural(core[head])
    article = determiner if determiner in lexicon.ARTICLES else "an" if one[0][0].lower() in "aeiou" else "a"
    is_described = head > 0 and all(
        word.islower() and "ADJ" in lexicon.lemmas(word) and word not in _NOT_REALLY for word in core[:head]
    )
    wider = _kind(core[head:], 0, is_plural, "") if is_described else None
    return Noun(atom_of(one), " ".join(many), True, " ".join([article, *one]), wider)


def _head_index(core: Sequence[str]) -> int:
    return core.index("of") - 1 if "of" in core else len(core) - 1


def _is_noun_phrase(core: Sequence[str]) -> bool:
    if not 0 < len(core) <= _MAX_WORDS:
        return False
    if "of" in core:
        cut = core.index("of")
        rest = core[cut + 1 :]
        return _is_noun_phrase(core[:cut]) and _is_noun_phrase(
            rest[1:] if rest and rest[0] == "the" else rest
        )
    if not all(lexicon.is_word(word) and word.lower() not in lexicon.FUNCTION_WORDS for word in core):
        return False
    return all(map(_can_modify, core[:-1])) and _can_be_head(core[-1], is_alone=len(core) == 1)


def _can_modify(word: str) -> bool:
    classes = lexicon.lemmas(word)
    if not classes or not word.islower() or "ADJ" in classes:
        return True
    return "NOUN" in classes and not lexicon.is_known_plural(word)


def _can_be_head(word: str, *, is_alone: bool) -> bool:
    classes = lexicon.lemmas(word)
    if not classes or not word.islower():
        return True
    if "ADV" in classes and not is_alone:
        return False
    return "NOUN" in classes or (is_alone and word.endswith("ing"))

"""Noun phrases as terms.

"Cats" and "a cat" name the kind, `cat`. "The cat", and "a cat" as an object, name a particular one, `{cat}`,
so that what is said of it does not pass to every cat.
"""

from collections.abc import Sequence
from dataclasses import replace

from memtui.language import lexicon, names, times
from memtui.language.referents import GAP, ME, PRONOUNS, SELF, UNKNOWN, USER, WE, Discourse, Noun
from memtui.language.vocabulary import NUMBERS, PEOPLE, PETS, UNITS
from ona.terms import INSTANCES, Term, atom, compound

_MAX_WORDS = 7
# These characters mean something in Narsese. Look-alikes keep C# apart from C.
_SAFE_IN_ATOMS = str.maketrans("#:/", "♯∶∕")
_NOT_REALLY = frozenset({"fake", "false", "former", "future", "would-be", "alleged", "possible", "potential"})
# A phrase with one of these belongs to the noun before it.
_LINKS = frozenset({"of", "about", "with", "without", "from", "for", "in", "on", "at"})
_ANYONE = frozenset({"someone", "somebody", "something", "anyone", "anybody", "anything"})


def atom_of(words: Sequence[str]) -> Term:
    return atom("_".join(words).lower().translate(_SAFE_IN_ATOMS))


def listed(words: Sequence[str]) -> list[Sequence[str]]:
    """Split "tea, coffee and milk". Commas without an "and" are no list."""
    if "and" not in words:
        return [words]
    text = " ".join(words).replace(", and ", ", ").replace(" and ", ", ")
    items = [item.split() for item in text.split(",")]
    return list(items) if all(items) else [words]


def subject_nouns(
    words: Sequence[str], discourse: Discourse, *, is_plural: bool | None, is_particular: bool
) -> list[Noun]:
    """The verb tells the number where it can; otherwise `is_plural` is None."""
    if words and not _has_capitals_of_its_own(words):
        words = [words[0].lower(), *words[1:]]
    items = listed(words)
    if is_plural is None and len(words) == 1 and not lexicon.lemmas(lexicon.singular(words[0])):
        # A word that no dictionary has is more likely a name than a plural.
        is_plural = False
    if len(items) > 1 and is_plural is False:
        return []
    found = [
        _phrase(item, discourse, is_plural if len(items) == 1 else None, names_kind=not is_particular)
        for item in items
    ]
    nouns = [noun for item in found for noun in item] if all(found) else []
    if any(noun.count for noun in nouns):
        return []
    return [_some(noun) if is_particular and "all" not in words else _as_name(noun) for noun in nouns]


def object_nouns(words: Sequence[str], discourse: Discourse, *, plural_means_some: bool) -> list[Noun]:
    nouns: list[Noun] = []
    for item in listed(words):
        means_some = len(item) > 1 and item[0] in ("some", "any", "many", "several")
        if not (found := _phrase(item[means_some:], discourse, None, names_kind=False)):
            return []
        is_some = means_some or (plural_means_some and item[0].lower() not in lexicon.DETERMINERS)
        nouns += map(_some, found) if is_some else found
    return nouns


def kind_noun(words: Sequence[str], discourse: Discourse) -> Noun | None:
    """What follows "is" or "are"."""
    is_pronoun = len(words) == 1 and words[0].lower() in PRONOUNS
    found = [] if is_pronoun else _phrase(words, discourse.blank(), None, names_kind=True)
    found = found or ([] if is_pronoun else _phrase(words, discourse, None, names_kind=True))
    return found[0] if len(found) == 1 and not found[0].count else None


def time_noun(words: Sequence[str], discourse: Discourse) -> Noun:
    core, text = times.anchored(words, discourse.now)
    return Noun(atom_of(core), text)


def verbatim_noun(words: Sequence[str]) -> Noun | None:
    """Words that are kept whole, such as a reason or an activity."""
    core = [word for word in words if word != ","]
    if not 0 < len(core) <= 3 * _MAX_WORDS or not all(map(lexicon.is_word, core)):
        return None
    return Noun(atom_of(core), " ".join(lexicon.addressed_back(words)).replace(" ,", ","))


def possessed(owner: Noun, core: Sequence[str], discourse: Discourse) -> Noun | None:
    if owner.term in (USER, WE):
        return _noun(["my" if owner.term == USER else "our", *core], discourse, None, names_kind=False)
    if not owner.spoken or owner.member:
        return None
    return _noun([*owner.spoken[:-1], f"{owner.spoken[-1]}'s", *core], discourse, None, names_kind=False)


def is_definite(text: str) -> bool:
    """Whether a noun's text picks out one known thing, as "the shed" and "Bo's desk" do."""
    return text.startswith(("the ", "your ", "our ")) or "'s " in text


def _some(noun: Noun) -> Noun:
    if not noun.member:
        return noun
    return replace(noun, term=compound(INSTANCES, noun.term), member="", wider=None)


def _as_name(noun: Noun) -> Noun:
    """A bare singular subject is taken for a name, since people do not type capitals reliably."""
    is_bare = len(noun.spoken) == 1 and not noun.is_plural and not noun.term.parts and not noun.member
    if not is_bare:
        return noun
    is_unknown = noun.text.isalpha() and noun.text.islower() and not lexicon.lemmas(noun.text)
    return replace(noun, text=noun.text.title() if is_unknown else noun.text, head="", words=frozenset())


def _has_capitals_of_its_own(words: Sequence[str]) -> bool:
    """Whether the first word is capitalised for a reason other than starting the sentence."""
    first = words[0]
    if first.lower() in lexicon.DETERMINERS | PRONOUNS or first.lower() in NUMBERS:
        return False
    if first.lower() in names.OF_MEN and lexicon.is_known_plural(first):
        return True
    classes = lexicon.lemmas(first)
    is_followed = len(words) > 1 and words[1] not in ("and", ",")
    if is_followed and classes and classes.keys() <= {"VERB", "ADV"}:
        return False
    is_common = lexicon.is_known_plural(first) or (is_followed and "ADJ" in classes)
    return not is_common or not first[1:].islower() or (is_followed and words[1][0].isupper())


def _phrase(
    words: Sequence[str], discourse: Discourse, is_plural: bool | None, *, names_kind: bool
) -> list[Noun]:
    if len(words) == 1 and (meant := _pronoun(words[0], discourse)) is not None:
        return meant
    if len(words) > 1 and words[0].lower() in ("his", "her", "its", "their"):
        owners = discourse.owners(words[0].lower())
        found = possessed(owners[0], words[1:], discourse) if len(owners) == 1 else None
    else:
        found = _titled(words, discourse) or _noun(words, discourse, is_plural, names_kind=names_kind)
    return [found] if found else []


def _pronoun(word: str, discourse: Discourse) -> list[Noun] | None:
    if word in ("US", "IT"):
        return None
    lowered = word.lower()
    if lowered in PRONOUNS or lowered in _ANYONE:
        is_meant = lowered in PRONOUNS or discourse.anyone is not None
        return discourse.meant_by(lowered) if is_meant else []
    if lowered in ("i", "me", "we", "us"):
        one = ME if lowered in ("i", "me") else Noun(WE, "we", True)
        return [one] if discourse.by_user else []
    if lowered == "you":
        return [Noun(SELF, "I", True)] if discourse.is_addressed else []
    return [Noun(UNKNOWN, "what")] if word == GAP else None


def _titled(words: Sequence[str], discourse: Discourse) -> Noun | None:
    """ "My sister Ada" is Ada, and "a cat named Tom" is a cat that has a name."""
    for place, word in enumerate(words[1:-1], start=1):
        if word in ("named", "called"):
            thing = _noun(words[:place], discourse.blank(), False, names_kind=False)
            name = _noun(words[place + 1 :], discourse, False, names_kind=False)
            # Only one particular thing takes a name: "tea called chai" is a kind of tea.
            if not thing or not name or not thing.head or len(thing.spoken) < 2:
                return None
            return replace(thing, name=replace(name, head=""))
    plain = [word for word in words if word != ","]
    place = next((place for place, word in enumerate(plain) if word in PEOPLE or word in PETS), 0)
    is_owned = place and (plain[0].lower() in ("my", "our") or plain[place - 1].endswith("'s"))
    rest = plain[place + 1 :]
    if not is_owned or not rest or not all(w[0].isupper() or not lexicon.lemmas(w) for w in rest):
        return None
    if rest[0].lower().removesuffix("s") in times.WEEKDAYS:
        return None
    title = _noun(plain[: place + 1], discourse, False, names_kind=False)
    name = _noun(rest, discourse, False, names_kind=False)
    return replace(name, title=title) if title and name else None


def _noun(
    words: Sequence[str], discourse: Discourse, is_plural: bool | None, *, names_kind: bool
) -> Noun | None:
    determiner = words[0].lower() if len(words) > 1 and words[0].lower() in lexicon.DETERMINERS else ""
    core = list(words[bool(determiner) :])
    # The dictionary lacks some nouns that are also adjectives, such as "the stable".
    is_marked = (
        determiner == "the"
        and len(core) == 1
        and lexicon.is_content_word(core[0])
        and _is_plain_adjective(core[0])
    )
    if not (is_marked or _is_noun_phrase(core)) or not _is_speakable(determiner, discourse):
        return None
    if not determiner and (counted := _counted(core)):
        return counted
    if determiner == "the" and (owned := discourse.owned(core)):
        return owned
    head = _head_index(core)
    is_one = determiner in ("a", "an", "every")
    if is_plural is None:
        is_plural = not is_one and core[head].islower() and lexicon.singular(core[head]) != core[head]
    if is_plural and (is_one or not lexicon.may_be_plural(core[head])):
        return None
    # Otherwise "Ada loves cats" could be about a thing called "Ada loves", which cats.
    if not is_plural and core[head].islower() and head > 0 and lexicon.is_known_plural(core[head]):
        return None
    is_kind = determiner in ("", "all", "every") or (determiner in lexicon.ARTICLES and names_kind)
    if is_kind and (is_plural or is_one) and not any(word.endswith("'s") for word in core):
        return _kind(core, head, is_plural, determiner)
    return _particular(determiner, core, is_plural)


def _is_speakable(determiner: str, discourse: Discourse) -> bool:
    if determiner == "your":
        return discourse.is_addressed
    return discourse.by_user or determiner not in ("my", "our")


def _particular(determiner: str, core: list[str], is_plural: bool) -> Noun:
    last = core[_head_index(core)]
    is_common = last.islower() and bool(determiner or lexicon.lemmas(last) or len(core) > 1)
    if determiner in ("my", "our", "your"):
        term, spoken = atom_of([determiner, *core]), [determiner, *core]
        text = " ".join([{"my": "your", "your": "my"}.get(determiner, "our"), *core])
    elif determiner in ("the", *lexicon.ARTICLES):
        term, spoken, text = compound(INSTANCES, atom_of(core)), ["the", *core], " ".join([determiner, *core])
    else:
        term, spoken, text = atom_of(core), core, " ".join(core)
    head = (lexicon.singular(last) if is_plural else last) if is_common else ""
    words = _common_words(core) if is_common else frozenset()
    return Noun(term, text, is_plural, head=head, spoken=tuple(spoken), words=words)


def _counted(core: list[str]) -> Noun | None:
    number = str(NUMBERS.get(core[0].lower(), core[0]))
    if len(core) < 2 or not number.isdigit() or not core[-1].islower():
        return None
    head = _head_index(core[1:])
    if number != "1" and not lexicon.may_be_plural(core[1 + head]):
        return None
    if lexicon.singular(core[1 + head]) in UNITS:
        return Noun(atom_of([number, *core[1:]]), " ".join(core))
    some = _some(_kind(core[1:], head, number != "1", ""))
    return replace(some, count=number, text=" ".join(core[1:]), is_plural=number != "1")


def _kind(core: list[str], head: int, is_plural: bool, determiner: str) -> Noun:
    one, many = list(core), list(core)
    if is_plural:
        one[head] = lexicon.singular(core[head])
    else:
        many[head] = lexicon.plural(core[head])
    article = determiner if determiner in lexicon.ARTICLES else lexicon.article(one[0])
    is_described = head > 0 and all(
        word.islower() and "ADJ" in lexicon.lemmas(word) and word not in _NOT_REALLY for word in core[:head]
    )
    wider = _kind(core[head:], 0, is_plural, "") if is_described else None
    member = " ".join([article, *one])
    return Noun(atom_of(one), " ".join(many), True, member, wider, one[head], tuple(many), _common_words(one))


def _common_words(core: Sequence[str]) -> frozenset[str]:
    head = _head_index(core)
    classes = [
        (word, "ADJ" if place < head and "ADJ" in lexicon.lemmas(word) else "NOUN")
        for place, word in enumerate(core)
    ]
    return lexicon.common_words(classes)


def _head_index(core: Sequence[str]) -> int:
    return next((place for place, word in enumerate(core) if word in _LINKS), len(core)) - 1


def _is_noun_phrase(core: Sequence[str]) -> bool:
    if not 0 < len(core) <= _MAX_WORDS:
        return False
    cut = _head_index(core) + 1
    if cut < len(core):
        rest = core[cut + 1 :]
        has_determiner = bool(rest) and rest[0] in lexicon.DETERMINERS
        return _is_noun_phrase(core[:cut]) and _is_noun_phrase(rest[has_determiner:])
    if not all(lexicon.is_content_word(word) for word in core):
        return False
    return all(map(_can_modify, core[:-1])) and _can_be_head(core[-1], is_alone=len(core) == 1)


def _is_plain_adjective(word: str) -> bool:
    """Not "best" or "older", which pick one of several things."""
    return lexicon.lemmas(word) == {"ADJ": (word,)}


def _can_modify(word: str) -> bool:
    classes = lexicon.lemmas(word)
    if not classes or not word.islower() or "ADJ" in classes:
        return True
    return "NOUN" in classes and not lexicon.is_known_plural(word)


def _can_be_head(word: str, *, is_alone: bool) -> bool:
    classes = lexicon.lemmas(word)
    if not classes or not word.islower():
        return True
    if "ADV" in classes and not is_alone and word != "home":
        return False
    return "NOUN" in classes or (is_alone and lexicon.is_gerund(word))

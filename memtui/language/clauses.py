"""Simple English clauses as statements: a subject, one verb, and at most one object or a list of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from memtui.language import lexicon
from memtui.language.nouns import GAP, UNKNOWN, Noun, atom_of, kind_noun, object_noun, subject_noun
from memtui.language.wording import Forms, Wording, be_forms, noun_wording, predicate_wording, verb_wording
from ona.terms import PROPERTIES, Term, compound, inheritance, relation

MAX_TOKENS = 30


@dataclass(frozen=True, slots=True)
class Predicate:
    """Something said of a subject: a kind or property, or with `target`, a relation."""

    term: Term
    wording: Wording
    target: Noun | None = None
    # True of "is Ada" and "is my sister", which say who the subject is and not what it is like.
    is_identity: bool = False


@dataclass(frozen=True, slots=True)
class Clause:
    subject: Noun
    predicates: list[Predicate]
    is_negative: bool

    def statement(self, predicate: Predicate, subject: Term | None = None) -> Term:
        subject = subject or self.subject.term
        if predicate.target is None:
            return inheritance(subject, predicate.term)
        return relation(subject, predicate.term, predicate.target.term)

    def wording(self, predicate: Predicate) -> Wording:
        target = _wording_of(predicate.target) if predicate.target else {}
        return _wording_of(self.subject) | target | predicate.wording


def readings(tokens: Sequence[str]) -> list[Clause]:
    """Every way to take the tokens as one clause."""
    # "Not always" and "not very" deny less than "not" does.
    is_hedged = any(
        word in lexicon.NEGATIONS and following in lexicon.EMPHASIS for word, following in pairwise(tokens)
    )
    if is_hedged or len(tokens) > MAX_TOKENS:
        return []
    words = [token for token in tokens if token not in lexicon.EMPHASIS]
    for place, word in enumerate(words):
        if word.lower() in lexicon.AUXILIARIES:
            return list(_with_auxiliary(words[:place], word.lower(), words[place + 1 :]))
    return [clause for place in range(1, len(words)) for clause in _with_verb(words[:place], words[place:])]


def _wording_of(noun: Noun) -> Wording:
    return noun_wording(noun.term, noun.text, noun.is_plural) | predicate_wording(
        noun.term, be_forms(noun.member or noun.text, noun.text)
    )


def _with_auxiliary(before: Sequence[str], auxiliary: str, after: Sequence[str]) -> Iterator[Clause]:
    is_negative = bool(after) and after[0].lower() in lexicon.NEGATIONS
    rest = after[is_negative:]
    is_plural = None if auxiliary in ("did", "can") else auxiliary in ("are", "were", "do")
    subject = subject_noun(before, is_plural=is_plural)
    if subject is None or not rest:
        return
    if auxiliary in lexicon.BE:
        predicates = _after_be(rest, subject, is_past=auxiliary in ("was", "were"))
    elif rest[0].lower() in lexicon.lemmas(rest[0]).get("VERB", ()):
        mood = auxiliary if auxiliary in ("did", "can") else ""
        predicates = _after_verb(rest[0].lower(), mood, rest[1:])
    else:
        return
    if predicates and not _is_unclear(before, rest, is_negative, auxiliary in ("did", "was", "were")):
        yield Clause(subject, predicates, is_negative)


def _with_verb(before: Sequence[str], after: Sequence[str]) -> Iterator[Clause]:
    is_negative = before[-1] == "never"
    before, verb, rest = before[: len(before) - is_negative], after[0], after[1:]
    if (
        not before
        or not verb.islower()
        or (verb in lexicon.FUNCTION_WORDS and verb not in ("has", "have", "had"))
    ):
        return
    for lemma in lexicon.lemmas(verb).get("VERB", ()):
        forms = {lexicon.inflect(lemma, "VBD"): None, lexicon.inflect(lemma, "VBZ"): False, lemma: True}
        if verb not in forms or _may_be_heading_or_order(before, verb, lemma, rest):
            continue
        subject = subject_noun(before, is_plural=forms[verb])
        predicates = _after_verb(lemma, "did" if forms[verb] is None else "", rest)
        if subject and predicates and not _is_unclear(before, rest, is_negative, forms[verb] is None):
            yield Clause(subject, predicates, is_negative)
            return


def _is_unclear(subject: Sequence[str], rest: Sequence[str], is_negative: bool, is_past: bool) -> bool:
    # "Not tea and coffee" may deny either or both, and "A cat is in the garden" is not about cats at large.
    is_about_some_one = subject[0].lower() in lexicon.ARTICLES and (is_past or "the" in rest)
    has_second_verb = any(_starts_with_verb(item) for item in _items(rest)[1:])
    return is_about_some_one or has_second_verb or (is_negative and "and" in rest)


def _starts_with_verb(words: Sequence[str]) -> bool:
    classes = lexicon.lemmas(words[0]) if len(words) > 1 and words[0].islower() else {}
    return "VERB" in classes and ("ADJ" not in classes or words[0] in ("like", "own"))


def _may_be_heading_or_order(before: Sequence[str], verb: str, lemma: str, rest: Sequence[str]) -> bool:
    """True of "Test results" and "Check logs for errors", whose second word only looks like their verb."""
    first = before[0].lower()
    if first == GAP or first in lexicon.FUNCTION_WORDS or lexicon.is_known_plural(before[-1]):
        return False
    classes = lexicon.lemmas(first)
    if first in classes.get("VERB", ()) and "NOUN" not in classes:
        return True
    has_article = bool(rest) and rest[0] in lexicon.DETERMINERS
    if has_article or "NOUN" not in lexicon.lemmas(verb) or lemma in lexicon.STATIVE_VERBS:
        return False
    is_like_a_noun = not rest or rest[0] in lexicon.PREPOSITIONS
    return first in classes.get("VERB", ()) or (is_like_a_noun and ("ADJ" in classes or len(before) > 1))


def _after_verb(lemma: str, mood: str, rest: Sequence[str]) -> list[Predicate]:
    """`mood` is "did" for the past, "can" for an ability, or empty."""
    if lemma in ("be", "do"):
        return []
    link = list(rest[:1]) if rest and rest[0] in lexicon.PREPOSITIONS else []
    past = lexicon.inflect(lemma, "VBD")
    name, forms = {
        "": ([lemma], [lexicon.inflect(lemma, "VBZ"), lemma, f"does not {lemma}", f"do not {lemma}"]),
        "did": ([past if past != lemma else f"did_{lemma}"], [past, past, *[f"did not {lemma}"] * 2]),
        "can": (["can", lemma], [*[f"can {lemma}"] * 2, *[f"cannot {lemma}"] * 2]),
    }[mood]
    if not rest:
        ability = compound(PROPERTIES, atom_of(name))
        return [Predicate(ability, predicate_wording(ability, forms))]
    means_some = mood == "did" or lemma in lexicon.VERBS_OF_SOME
    phrases = [" ".join([form, *link]) for form in forms]
    return _relations(name + link, phrases, rest[len(link) :], plural_means_some=means_some)


def _after_be(rest: Sequence[str], subject: Noun, *, is_past: bool) -> list[Predicate]:
    place = next((place for place, word in enumerate(rest[:2]) if word in lexicon.PREPOSITIONS), None)
    if place is not None and all(_is_adjective(word) for word in rest[:place]):
        link = list(rest[: place + 1])
        return _relations(
            ["was"] * is_past + link, be_forms(" ".join(link), is_past=is_past), rest[place + 1 :]
        )
    if is_past:
        return []
    predicates = [_description(item, subject) for item in _items(rest)]
    return [predicate for found in predicates for predicate in found] if all(predicates) else []


def _description(words: Sequence[str], subject: Noun) -> list[Predicate]:
    if list(words) == [GAP]:
        return [Predicate(UNKNOWN, {})]
    is_kind = subject.is_plural and len(words) == 1 and lexicon.singular(words[0]) != words[0]
    if len(words) == 1 and not is_kind and _is_adjective(words[0]):
        quality = compound(PROPERTIES, atom_of(words))
        return [Predicate(quality, predicate_wording(quality, be_forms(words[0])))]
    noun = kind_noun(words)
    return [
        Predicate(kind.term, _wording_of(kind), is_identity=not kind.member)
        for kind in (noun, noun and noun.wider)
        if kind
    ]


def _is_adjective(word: str) -> bool:
    if not word.islower() or not lexicon.is_word(word) or word in lexicon.FUNCTION_WORDS:
        return False
    classes = lexicon.lemmas(word)
    # A participle such as "deployed" describes; "running" reports a passing state.
    is_participle = "VERB" in classes and "NOUN" not in classes and not word.endswith("ing")
    return not classes or "ADJ" in classes or is_participle


def _relations(
    name: Sequence[str], forms: Forms, rest: Sequence[str], *, plural_means_some: bool = False
) -> list[Predicate]:
    targets = [object_noun(item, plural_means_some=plural_means_some) for item in _items(rest)]
    if not all(targets) or name[-1] == "between":
        return []
    term = atom_of(name)
    return [Predicate(term, verb_wording(term, forms), target) for target in targets]


def _items(words: Sequence[str]) -> list[Sequence[str]]:
    """Split "tea, coffee and milk". Commas without an "and" are no list."""
    if "and" not in words:
        return [words]
    return [
        item.split() for item in " ".join(words).replace(", and ", ", ").replace(" and ", ", ").split(",")
    ]

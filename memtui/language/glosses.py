"""English for statements that came as Narsese, made from the names of their terms."""

import re

from memtui.language import lexicon
from memtui.language.referents import SELF, USER, WE
from memtui.language.to_english import Forms, Wording, be_forms, wording_for
from memtui.language.verbs import Verb
from ona.terms import COPULAS, INHERITANCE, INSTANCES, PRODUCT, PROPERTIES, Term, is_singleton

_SPEAKERS = {SELF: "I", USER: "you", WE: "we"}
# The particle or preposition that these need before an object.
_LINKS = {"pick": ["up"], "go": ["to"], "move": ["to"]}
_NAME = re.compile(r"\^?[^\W\d_]{2}[\w'-]*")


def gloss(statement: Term) -> Wording:
    """Terms whose names are no words get none, so that `<a --> b>` stays as it is."""
    if statement.operator == INHERITANCE:
        subject, predicate = statement.parts
        if subject.operator == PRODUCT:
            return _verb(predicate) | {k: v for part in subject.parts for k, v in _noun(part).items()}
        return _noun(subject) | _description(predicate)
    if not statement.parts:
        return _operation(statement)
    each = _noun if statement.operator in COPULAS - {"==>", "<=>", "=/>"} else gloss
    return {key: forms for part in statement.parts for key, forms in each(part).items()}


def words_in(term: Term) -> list[str]:
    """The words that an atom is made of: `isin`, `is_in` and `isIn` are all "in"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", term.text.lstrip("^")).lower().split("_")
    if len(words) == 1 and words[0].startswith("is") and words[0][2:] in lexicon.PREPOSITIONS:
        return [words[0][2:]]
    return [word for word in words[len(words) > 1 and words[0] == "is" :] if word]


def _name(term: Term) -> str:
    inner = term.parts[0] if is_singleton(term) else term
    return inner.text.replace("_", " ") if _NAME.fullmatch(inner.text) else ""


def _noun(term: Term) -> Wording:
    if term in _SPEAKERS:
        return wording_for("noun", term, [_SPEAKERS[term], "plural"])
    name = _name(term) if term.operator != PROPERTIES else ""
    return wording_for("noun", term, [name, "singular"]) if name else _description(term)


def _description(term: Term) -> Wording:
    if not (name := _name(term)):
        return {}
    one = name if term.operator in (PROPERTIES, INSTANCES) else f"{lexicon.article(name)} {name}"
    return wording_for("predicate", term, be_forms(one))


def _verb(term: Term) -> Wording:
    if term.parts or not _NAME.fullmatch(term.text) or not (words := words_in(term)):
        return {}
    first, links = words[0], words[1:]
    lemmas = [lemma for tag in ("VB", "VBZ") for lemma in lexicon.verb_lemmas(first, tag)]
    if first in lexicon.PREPOSITIONS or (links and not lemmas):
        return wording_for("verb", term, be_forms(" ".join(words)))
    if not lemmas:
        return {}
    links = links or _LINKS.get(lemmas[0], [])
    return wording_for("verb", term, Verb(lemmas[0]).forms(*links)) | wording_for(
        "did", term, Verb(lemmas[0], "happened").forms(*links)
    )


def _operation(term: Term) -> Wording:
    name = term.text
    return wording_for("occasion", term, [f"I do {name}", f"I do not do {name}"]) if name[0] == "^" else {}


def in_past(wording: Wording) -> Wording:
    """The same wording, of something that held once."""
    return {
        key: _past_forms(forms) if key.startswith(("verb ", "predicate ")) and len(forms) == 4 else forms
        for key, forms in wording.items()
    }


def _past_forms(forms: Forms) -> Forms:
    verb, _, rest = forms[1].partition(" ")
    if verb == "are":
        return be_forms(forms[0].partition(" ")[2], rest, is_past=True)
    return Verb(verb, "past").forms(rest) if lexicon.is_bare_verb(verb) else forms

"""The grammar of an order: who is to act, the verb, and its object. It knows nothing of what verbs mean."""

import re
from dataclasses import dataclass

from memtui.language import lexicon
from memtui.language.lexicon import PARTICLES

_PLEASE = r"please|pl[sz]|kindly"
_ASIDE = (
    rf"{_PLEASE}|just|now|also|then|and|but|so|oh|ok|okay|hey|hi|w?h?oops|sorry|wait|no(?! need)|yes|yeah"
    r"|well|hm+|u[mh]|maybe|perhaps|memtui|go ahead(?: and)?|\w{3,}(?<!p)ly"
)
_MODAL = "can|could|would|will|should|must|may|might"
_WANT = r"(?:do not )?(?:want|need|wish|would (?:like|love|prefer|rather))"
_TO_YOU = (
    rf"(?:{_MODAL}|why do)(?: not)? you(?: mind| be able to)?"
    rf"|you (?:can|could|should|must|may|(?:do not )?(?:need|have) to)"
    rf"|i {_WANT}(?: it)?(?: if| that| for)? you(?: to| would| could| did)?"
    r"|(?:is there )?any (?:way|chance) you (?:can|could)|feel free to|let's|let us|(?:there is )?no need to"
)
_TO_SELF = (
    rf"i {_WANT} to|(?:how )?(?:can|could|do|may) (?:i|we)|we (?:can|should)"
    r"|is (?:it possible|there (?:a|any) way) to"
)
_OPENING = re.compile(
    rf"(?:(?:{_ASIDE}) )*(?:(?P<you>{_TO_YOU}) |(?P<self>{_TO_SELF}) )?"
    rf"(?:(?:{_ASIDE}|do|not|never|ever|stop(?= \w+ing\b)) )*"
)
# "I want it deleted" and "it should be deleted" order what "delete it" does.
_PASSIVES = (
    re.compile(rf"i (?P<not>do not )?{_WANT} (?P<object>.+?) (?:to be )?(?P<verb>\w+)"),
    re.compile(rf"(?P<object>.+) (?:{_MODAL}|needs to|has to) (?P<not>not )?be (?P<verb>\w+)"),
)
_CLOSING = re.compile(
    rf"(?: (?:{_PLEASE}|thanks|thank you|thx|now|too|again|for me|for good|forever|altogether"
    r"|completely|entirely|permanently))+$"
)
_NEGATES = re.compile(r"\b(?:not|never|stop|no need)\b")
_ASKS_WHY_NOT = re.compile(rf"\b(?:why do|{_MODAL}) not you\b")
_BREAK = re.compile(
    rf" (?:[,;:.!?…—–()-]|so|because|(?<!please )(?<!you )(?<!not )(?=(?:{_PLEASE}) \w))(?: |$|(?<= ))"
)
_SPELLED_OUT = {"u": "you", "ya": "you", "ur": "your", "abt": "about", "wanna": "want to"}


@dataclass(frozen=True, slots=True)
class Order:
    # In its plain form, with its particle: "throw away".
    verb: str
    object: str
    is_negated: bool = False
    # Said with "you" or "please", as a note to oneself is not.
    is_addressed: bool = False
    # The speaker is to act: "I need to…", "how do I…".
    is_for_speaker: bool = False


def clauses_of(text: str) -> list[str]:
    """In lower case, with a space between tokens and contractions spelled out."""
    tokens = (_SPELLED_OUT.get(token, token) for token in lexicon.tokens_of(text.lower()))
    return [clause for part in _BREAK.split(" ".join(tokens)) if (clause := part.strip(" .!?"))]


def order_in(clause: str) -> Order | None:
    """The order that one of `clauses_of` gives, if it has the form of one."""
    is_polite = re.search(rf"\b(?:{_PLEASE})\b", clause) is not None
    clause = _CLOSING.sub("", clause)
    opening = _OPENING.match(clause)
    lead = opening[0] if opening else ""
    word, *rest = clause[len(lead) :].split()
    if not (verb := _verb_of(word, may_be_gerund=lead.endswith(("mind ", "stop ")))):
        return _passive_order(clause)
    if len(rest) > 1 and rest[0] == "rid":
        verb, rest = f"{verb} rid of", rest[2:]
    elif rest and rest[0] in PARTICLES:
        verb, rest = f"{verb} {rest[0]}", rest[1:]
    elif rest and rest[-1] in PARTICLES:
        verb, rest = f"{verb} {rest[-1]}", rest[:-1]
    return Order(
        verb,
        " ".join(rest),
        is_negated=_NEGATES.search(_ASKS_WHY_NOT.sub("", lead)) is not None,
        is_addressed=is_polite or bool(opening and opening["you"]),
        is_for_speaker=bool(opening and opening["self"]),
    )


def _verb_of(word: str, *, may_be_gerund: bool) -> str:
    """Empty unless an order can open with the word. One that the dictionary lacks may be a verb."""
    if may_be_gerund and (verbs := lexicon.verb_lemmas(word, "VBG")):
        return verbs[0]
    if not word.isalpha() or word in lexicon.FUNCTION_WORDS:
        return ""
    return word if lexicon.is_bare_verb(word) or not lexicon.lemmas(word) else ""


def _passive_order(clause: str) -> Order | None:
    for form in _PASSIVES:
        if (found := form.fullmatch(clause)) and (verbs := lexicon.verb_lemmas(found["verb"], "VBN")):
            return Order(verbs[0], found["object"], is_negated=bool(found["not"]))
    return None

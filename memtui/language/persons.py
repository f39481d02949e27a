"""What is said of the user or to the user, as the user would say it."""

import re

from memtui.language import lexicon

_THE_USER = re.compile(r"(?i)^(?:the )?user(['’]s)?\b ?")
_VERB = re.compile(
    r"(^|\band |\bbut )((?:(?:also|now|still|never|always|often|\w+ly) )?)([A-Za-z]+)(n['’]t)?\b"
)
_IRREGULAR = {"is": "am", "has": "have", "does": "do", "was": "was", "doesn": "don", "hasn": "haven"}
_TO_THE_USER = [
    (re.compile(pattern, re.IGNORECASE), own)
    for pattern, own in (
        (r"\byou are\b", "I am"),
        (r"\byou were\b", "I was"),
        (r"(^|\b(?:if|when|because|then) )you\b", r"\1I"),
        (r"\byour\b", "my"),
        (r"\byou\b", "me"),
    )
]


def from_note(note: str) -> str:
    """An assistant notes "User is vegan" or "Prefers tea". Any other text is left as it is."""
    named = _THE_USER.match(note)
    rest = re.sub(r"\b(?:their|the user['’]s)\b", "my", note[named.end() :] if named else note)
    if named and named[1]:
        return f"My {rest}"
    first = _VERB.match(rest)
    if not first or not (named or _has_no_subject(first[3].lower(), rest[first.end() :].split())):
        return note
    return "I " + _VERB.sub(_agreeing, rest[0].lower() + rest[1:])


def from_question(question: str) -> str:
    """An assistant asks "Where does the user live?"."""
    question = re.sub(r"(?i)\bthe user['’]s\b", "my", question)
    return re.sub(
        r"(?i)\b(is|was|has|does|did|can|will) the user\b",
        lambda asked: f"{_IRREGULAR.get(asked[1].lower(), asked[1])} I",
        question,
    )


def from_reply(sentence: str) -> str:
    """memtui says "You live in Oslo"."""
    for pattern, own in _TO_THE_USER:
        sentence = pattern.sub(own, sentence)
    return sentence


def _has_no_subject(word: str, after: list[str]) -> bool:
    # "Plants need light" starts with a word that could be a verb too.
    is_subject = bool(after) and (after[0] in lexicon.AUXILIARIES or after[0] in ("need", "like", "make"))
    return word in _IRREGULAR or (bool(lexicon.verb_lemmas(word, "VBZ")) and not is_subject)


def _agreeing(match: re.Match[str]) -> str:
    joint, adverb, word, denial = match.groups("")
    lemmas = lexicon.verb_lemmas(word, "VBZ")
    # After "and", a plural at the end of a list is no verb.
    is_verb = lemmas and (not joint or match.string[match.end() : match.end() + 1] == " ")
    return f"{joint}{adverb}{_IRREGULAR.get(word) or (lemmas[0] if is_verb else word)}{denial}"


def is_instruction(note: str) -> bool:
    """It tells the assistant how to answer, as "Be brief" does."""
    words = note.lower().replace("’", "'").split()
    if len(words) < 2 or words[1] in lexicon.AUXILIARIES:
        return False
    return words[0] in ("be", "do", "don't", "when", "please") or lexicon.is_bare_verb(words[0])

"""Checks on a passage before a model reads it, and on the words that the model takes from it."""

import re
from itertools import pairwise

from memtui.language import lexicon, times, vocabulary
from memtui.language.referents import PRONOUNS

_REASON = re.compile(r"(?i)\b(?:because|since|so|due to|thanks to|in order|for|to|as)\b")
_PLACE_LINKS = lexicon.PLACE_PREPOSITIONS | {"to", "from", "into", "around", "where", "home", "down", "over"}
_SUPPOSITION = re.compile(r"(?i)\W*(?:if|suppose|supposing|imagine|what if)\b")
_FEWEST_WORDS_TO_DENY = 3
_ATTACHED = re.compile(r" (?P<link>of|about|with|for|from) (?:(?:the|an?) )?(?P<word>\w+)(?=[.,;!]|$)")
_DOUBT = re.compile(
    r"\b(?:[Ww]hether|if|might|may|[Mm]aybe|[Pp]erhaps|allegedly|denie[sd]|claim(?:s|ed) that|doubt(?:s|ed)?"
    r"|pretend(?:s|ed)?|dream(?:s|t|ed) that|wish(?:es|ed)?|(?<=I )thought)\b"
)
_DEED = r"(?: (?:not|just|also|be|\w+ly))* (\w+)"
_INTENDED = re.compile(
    r"\b(?:(?:want|hop|need|plan|intend|wish|mean|forg[eo]t|refus|promis|tr[iy]|would (?:like|love))\w* to"
    rf"|should|must|(?:think|plann|dream)ing (?:about|of|on)|considering){_DEED}"
)
_COMING = re.compile(rf"\b(?:will|going to|about to){_DEED}")
_ASKS_INTENT = re.compile(r"\b(?:will|going|would|want|hope|need|plan|should|must|tr[iy]|think|consider)")
_ASKS_WHO_HAS = re.compile(r"(?i)\W*who (?:has|had|have) (?:an?|the|some) ")
_HAVING = re.compile(r"(?i)\b(?:ha[sd]|have|own\w*|g[eo]t|bought|my|our|his|her|their|with|to)\b|['’]s\b")
_OWNED = re.compile(r"\b(?:his|her) (?!(?:the|an?|to|some) )")


def is_closed(question: str) -> bool:
    """Whether yes or no could answer it."""
    return lexicon.QUESTION_WORDS.isdisjoint(lexicon.tokens_of(question.lower())[:4])


def is_supposition(sentence: str) -> bool:
    return _SUPPOSITION.match(sentence) is not None


def is_only_meant(sentence: str, question: str) -> bool:
    """True of "I need to pay the bill" for "Did I pay the bill?"."""
    said, asked = (" ".join(lexicon.tokens_of(text.lower())) for text in (sentence, question))
    if _INTENDED.search(asked) or _ASKS_INTENT.search(asked):
        return False
    deeds = _INTENDED.findall(said) + _COMING.findall(said) * asked.startswith(("did ", "has ", "have "))
    meant = set(lexicon.content_lemmas(" ".join(deeds))).intersection(lexicon.content_lemmas(question))
    return any(lexicon.content_lemmas(sentence).count(deed) == 1 for deed in meant)


def is_doubted(passage: str, question: str, *, is_closed: bool) -> bool:
    """Whether what is asked about is only wondered or claimed. A small model would take it for a fact."""
    doubt = _DOUBT.search(passage)
    if doubt is None or doubt[0].lower() in _words(question):
        return False
    asked = set(lexicon.content_lemmas(question))
    return is_closed or asked <= set(lexicon.content_lemmas(passage[doubt.end() :]))


def swaps_roles(passage: str, question: str) -> bool:
    """True of "Ada phoned Bo" for "Who did Bo phone?"."""
    asked, said = _names_by_verbs(question), _names_by_verbs(passage)
    return any((name, verb, not is_before) in said for name, verb, is_before in asked - said)


def _names_by_verbs(text: str) -> set[tuple[str, str, bool]]:
    """Each name that stands next to a verb, and whether it comes before it."""
    pairs = list(pairwise(lexicon.tokens_of(text)))
    return {
        (name, verb, is_before)
        for name, word, is_before in [*((a, b, True) for a, b in pairs), *((b, a, False) for a, b in pairs)]
        if name.istitle()
        and lexicon.is_content_word(name)
        and word.islower()
        and lexicon.is_content_word(word)
        for verb in lexicon.lemmas(word).get("VERB", ())[:1]
        if verb not in vocabulary.REPORTING_VERBS
    }


def has_pronoun(question: str) -> bool:
    return not _words(question).isdisjoint({"you", *PRONOUNS})


def defines(sentence: str, question: str) -> bool:
    """True of "It is a ferry line" for "What is Fjordex?"."""
    asks_what = re.match(r"(?i)(?:what|who|which \w+) (?:is|are) ", question)
    return bool(asks_what and re.match(r"(?i)(?:it|he|she|they) (?:is|are) (?:an? |(?-i:[A-Z]))", sentence))


def restates(passage: str, question: str) -> bool:
    return lexicon.content_lemmas(passage) == lexicon.content_lemmas(question)


def rules_out(passage: str, question: str, missing: frozenset[str]) -> bool:
    """Whether the passage has all of the question but one word, and leaves no room for that one."""
    if len(missing) != 1 or len(set(lexicon.content_lemmas(question))) < _FEWEST_WORDS_TO_DENY:
        return False
    said, asked = _words(passage), lexicon.tokens_of(question.lower().rstrip("? "))
    # Who has a blue car may have a red one too, but a car is of one colour.
    described = [
        word for word in asked[-2:] if asked[0] in lexicon.BE and missing == set(lexicon.content_lemmas(word))
    ]
    others = [
        vocabulary.COLOURS if word in vocabulary.COLOURS else vocabulary.CONTRARIES.get(word, ())
        for word in described
    ]
    return "only" in said or any(not said.isdisjoint(words) for words in others)


def has_names_of(question: str, passage: str) -> bool:
    """Even those that look like function words, as in "plan A"."""
    names = [word for word in lexicon.tokens_of(question)[1:] if len(word) == 1 and word.isupper()]
    return set(names) - {"I"} <= set(lexicon.tokens_of(passage))


def could_tell(passage: str, question: str, asks: str) -> bool:
    """Whether the passage has more than the question's own words, and the kind of thing that is asked for."""
    news = _words(passage) - _words(question)
    if asks == "when":
        return any(times.grain([word]) for word in news)
    if asks == "where" and _PLACE_LINKS.isdisjoint(_words(passage)):
        return False
    if _ASKS_WHO_HAS.match(question) and not _HAVING.search(passage):
        return False
    if asks == "why" and not _REASON.search(passage):
        return False
    has_degree = question.lower().lstrip().startswith("how") and not news.isdisjoint(lexicon.EMPHASIS)
    return has_degree or bool(set(lexicon.content_lemmas(passage)) - set(lexicon.content_lemmas(question)))


def borne_out(reply: str, passage: str, question: str) -> str:
    """The reply as the passage has it. Empty if it is made up, or only repeats the question."""
    reply = reply.strip(" .")
    lemmas = set(lexicon.content_lemmas(reply))
    is_new = bool(lemmas - set(lexicon.content_lemmas(question))) or reply.lower() in lexicon.EMPHASIS
    if not is_new or not lemmas <= set(lexicon.content_lemmas(passage)):
        return ""
    found = re.search(rf"(?<!\w){re.escape(reply)}(?!\w)", passage, re.IGNORECASE)
    if found is None:
        return reply
    return _with_owner(_whole_phrase(passage, found.start(), found.end(), question), passage)


def _whole_phrase(passage: str, start: int, end: int, question: str) -> str:
    """A model gives the fewest words it can: "cabinet" where the passage has "the red cabinet"."""
    before = passage[:start].split(" ")[:-1]
    taken = 0
    for word in reversed(before):
        is_modifier = (
            word.isalpha() and word.islower() and lexicon.is_quality(word) and lexicon.is_content_word(word)
        )
        if not is_modifier:
            taken += word.lower() in ("his", "her", "their", "its") or word.endswith("'s")
            break
        taken += 1
    asked = set(lexicon.content_lemmas(question))
    following = re.match(r" ([a-z]+)\b", passage[end:])
    # "Which tie?" is answered by "the white tie".
    has_head = (
        following and "NOUN" in lexicon.lemmas(following[1]) and lexicon.singular(following[1]) in asked
    )
    ending = following[0] if following and has_head and passage[start:end].islower() else ""
    attached = _ATTACHED.match(passage, end)
    if attached and (attached["link"] in ("of", "about") or lexicon.singular(attached["word"]) in asked):
        ending = attached[0]
    return " ".join([*before[len(before) - taken :], passage[start:end] + ending])


def _with_owner(phrase: str, passage: str) -> str:
    """ "Her boss" means little out of its sentence, unless that names only one who could be meant."""
    earlier = passage[: passage.find(phrase)]
    names = re.findall(r"\b[A-Z]\w+(?: [A-Z]\w+)*", earlier)
    names = [name for name in dict.fromkeys(names) if lexicon.is_content_word(name.split()[0])]
    owned = _OWNED.search(phrase)
    if not owned or len(names) != 1 or not phrase[: owned.end()].islower():
        return phrase
    return f"{phrase[: owned.start()]}{names[0]}'s {phrase[owned.end() :]}"


def _words(text: str) -> set[str]:
    return set(lexicon.tokens_of(text.lower()))

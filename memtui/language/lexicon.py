"""What is known of English words: the closed classes here, and the open ones from LemmInflect."""

import asyncio
import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import Any

BE = frozenset({"am", "is", "are", "was", "were"})
DO = frozenset({"do", "does", "did"})
AUXILIARIES = BE | DO | {"can"}
QUESTION_WORDS = frozenset({"what", "who", "whom", "where", "when", "why", "how", "which", "whose"})
NEGATIONS = frozenset({"not", "never"})
ARTICLES = frozenset({"a", "an"})
DETERMINERS = ARTICLES | {"the", "my", "our", "all", "every"}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = _words(
    """about above after against around at before behind below beside between by during for from in inside
    into near of on outside over than through to under with without"""
)
MODALS = _words("could may might must shall should will would")
# Leaving one of these out does not change what is claimed.
EMPHASIS = _words("also always really still very quite")
FUNCTION_WORDS = (
    AUXILIARIES
    | QUESTION_WORDS
    | DETERMINERS
    | PREPOSITIONS
    | EMPHASIS
    | MODALS
    | _words(
        """i me we us you your yours he him his she her hers it its they them their theirs mine ours this
        that these those there here and or but nor so if then unless because although though while
        whether as since until not no never none neither either both some any many much more most few
        less least each other another such same only just too be been being has have had having
        something anything nothing everything someone anyone everyone somebody anybody nobody everybody
        one ones maybe perhaps please let yes today tomorrow yesterday tonight now soon later again up
        down out off"""
    )
)
# Common as verbs, though the dictionary also lists them as nouns.
STATIVE_VERBS = _words("like love hate live work use need want run eat drink speak play lead cost take")
# Who likes cats likes any cat, but who owns cats owns only some.
VERBS_OF_SOME = _words(
    "have own keep use see know meet buy sell make build write read teach manage run grow collect want work"
)

_FIRST_PERSON = _words("i me my we us our")
_IRREGULAR_PLURALS = {"people": "person", "leaves": "leaf"}
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), full)
    for pattern, full in (
        (r"\b(?:can't|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"'m\b", " am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\b(what|who|where|when|how|it|he|she|that|there|here)'s\b", r"\1 is"),
    )
]
_WORD = re.compile(r"[^\W_]+(?:['.:/_-][^\W_]+)*(?:\+\+|#)?")
_TOKEN = re.compile(rf"{_WORD.pattern}|\S")
_LOADING = threading.Lock()
_TITLE = re.compile(r"\b(Mrs?|Ms|Dr|Prof|St)\.")


def tokens_of(sentence: str) -> list[str]:
    text = _TITLE.sub(r"\1", unicodedata.normalize("NFC", sentence).replace("’", "'"))
    for pattern, full in _CONTRACTIONS:
        text = pattern.sub(full, text)
    return _TOKEN.findall(text)


def is_word(token: str) -> bool:
    return token[0].isalnum()


@cache
def _dictionary() -> Any:
    import lemminflect

    # Its tables load on first use, and once in each thread that gets there together.
    with _LOADING:
        lemminflect.getAllLemmas("x")
        lemminflect.getInflection("x", "NNS")
    return lemminflect


async def load_dictionary() -> None:
    """Load the dictionary off the event loop. Without this, the first look-up blocks while it loads."""
    if not _dictionary.cache_info().currsize:
        await asyncio.to_thread(_dictionary)


@lru_cache(maxsize=16384)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """The word's lemmas by part of speech (NOUN, VERB, ADJ, ADV). Empty for an unknown word."""
    return dict(_dictionary().getAllLemmas(word.lower()))


@lru_cache(maxsize=16384)
def inflect(lemma: str, tag: str) -> str:
    """`tag` is a Penn Treebank tag, such as VBZ."""
    return str(next(iter(_dictionary().getInflection(lemma, tag)), lemma))


def singular(word: str) -> str:
    """The word itself when it does not look like a plural."""
    word = word.lower()
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if nouns := lemmas(word).get("NOUN"):
        return nouns[0]
    if len(word) < 4 or not word.isalpha() or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    return re.sub(r"(?<=[sxz])es$|(?<=[cs]h)es$|s$", "", re.sub(r"(?<=..[^aeiou])ies$", "y", word), count=1)


def plural(word: str) -> str:
    irregular = {one: many for many, one in _IRREGULAR_PLURALS.items()}
    return irregular.get(word) or (inflect(word, "NNS") if word.isalpha() else word + "s")


def is_known_plural(word: str) -> bool:
    return "NOUN" in lemmas(word) and singular(word) != word.lower()


def may_be_plural(word: str) -> bool:
    word = word.lower()
    if singular(word) != word:
        return True
    # Some nouns, such as "sheep", do not change. The dictionary says the same of anything uncountable.
    return word in _dictionary().getAllInflections(word, "NOUN").get("NNS", ())


def has_first_person(text: str) -> bool:
    return any(token.lower() in _FIRST_PERSON for token in tokens_of(text))


def without_function_words(text: str) -> str:
    return " ".join(
        token for token in tokens_of(text) if is_word(token) and token.lower() not in FUNCTION_WORDS
    )


def content_lemmas(text: str) -> list[str]:
    """The words that carry the meaning, in one form each."""
    words = (word.removesuffix("'s") for word in without_function_words(text).lower().split())
    return [lemmas(word).get("VERB", (singular(word),))[0] for word in words]

"""Words a passage so that it stands alone: "she" and "it" become what they mean."""

import asyncio
import re
from contextlib import suppress

from memtui.language import lexicon
from memtui.language.readers.parsed import Parses
from memtui.language.readers.text import read_on, to_be_parsed
from memtui.language.referents import Discourse
from memtui.language.word_classes import is_a
from memtui.models.chat import ModelError
from memtui.parses import Parser

POINTING_BACK = re.compile(
    r"(?i)\b(?P<word>he|him|his|she|her|it|its|they|them|their)(?P<verb>'?s|'re|'ll)?\b"
)
_OWNING = ("his", "its", "their")
_VERBS = {"'s": " is", "s": " is", "'re": " are", "'ll": " will"}
_SOMEBODY = re.compile(r"(?i)\b(?:my|our) (?=(\w+)(?: (\w+))?(?: (\w+))?)")
_OTHER_SEX = dict.fromkeys(("he", "him", "his"), True) | dict.fromkeys(("she", "her"), False)


def open_pronoun(passage: str) -> re.Match[str] | None:
    """The passage's first pronoun, unless the words before it may name what it means."""
    found = POINTING_BACK.search(passage.replace("’", "'"))
    words = lexicon.tokens_of(passage[: found.start()].lower()) if found else []
    content = [word for word in words if lexicon.is_content_word(word)]
    has_noun = any(lexicon.is_noun(word) and "VERB" not in lexicon.lemmas(word) for word in content)
    return None if has_noun or len(content) > 1 else found


async def standing_alone(passage: str, earlier: list[str], parser: Parser | None) -> str:
    """Put what it means in place of an open pronoun. `earlier` are the user's clauses before the passage.

    Where that is in doubt, the passage is left as it was said.
    """
    pronoun = open_pronoun(passage)
    if pronoun is None or not earlier:
        return passage
    word = pronoun["word"].lower()
    meant = _the_one_person(word, earlier) or await _as_read(word, earlier, parser)
    if not meant:
        return passage
    rest = passage[pronoun.end() :]
    following = (lexicon.tokens_of(rest) or ["."])[0].lower()
    is_content = lexicon.is_content_word(following)
    if word == "its" and not pronoun["verb"] and not is_content:
        ending = " is"
    elif pronoun["verb"]:
        ending = " has" if following in ("been", "got", "had") else _VERBS[pronoun["verb"].lower()]
    else:
        ending = "'s" if word in _OWNING or (word == "her" and is_content) else ""
    return f"{passage[: pronoun.start()]}{meant}{ending}{rest}"


def _the_one_person(pronoun: str, earlier: list[str]) -> str:
    """For "he" or "she": the user's relative, friend or pet that was named last, if it was the only one."""
    if pronoun not in _OTHER_SEX:
        return ""
    for clause in earlier[::-1]:
        named = {one for found in _SOMEBODY.finditer(clause) if (one := _person(found, pronoun))}
        if named or any(_is_name(word) for word in clause.split()[1:]):
            return named.pop() if len(named) == 1 else ""
    return ""


def _person(found: re.Match[str], pronoun: str) -> str:
    words = [word for word in found.groups() if word]
    # In "my baby sister", the second word is the person.
    for place, word in reversed(list(enumerate(words[:2]))):
        if is_a(word.lower(), "person", "animal") and lexicon.is_content_word(word) and not _is_name(word):
            if is_a(word.lower(), "female" if _OTHER_SEX[pronoun] else "male"):
                return ""
            name = [one for one in words[place + 1 : place + 2] if _is_name(one)]
            return " ".join([found[0].strip().lower(), *words[: place + 1], *name])
    return ""


def _is_name(word: str) -> bool:
    is_unknown = is_a(word.lower(), "first name") and not lexicon.lemmas(word)
    return lexicon.is_content_word(word) and (word.istitle() or is_unknown)


async def _as_read(pronoun: str, earlier: list[str], parser: Parser | None) -> str:
    parses: Parses = {}
    if parser and (shown := await asyncio.to_thread(to_be_parsed, earlier)):
        with suppress(ModelError):
            parses = dict(zip(shown, await parser.parse(shown), strict=True))
    _, discourse = await asyncio.to_thread(read_on, earlier, Discourse(is_addressed=False), parses)
    return " and ".join(" ".join(noun.spoken) for noun in discourse.meant_by(pronoun))

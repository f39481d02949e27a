"""A sentence made ready for parsing: amounts spelled out, times joined up, and cue words lifted out."""

import re
from dataclasses import replace
from itertools import pairwise

from memtui.language import lexicon, times, verbs
from memtui.language.readers import cues
from memtui.language.readers.trees import TIME, Node
from memtui.language.word_classes import is_a

MAX_WORDS = 60

_MARKUP = re.compile(r"^(?:[-*+•]|\d+[.)])\s+|\*\*|`|[\"“]((?:\S+ ){0,4}\S+?)[\"”]")
_LEADING_SIGNS = re.compile(r"(?<!\S)(?:[~.]*/|--?|\.)+(?=[a-zA-Z])")
_CODE = re.compile(r"[={}<>|\\\[\]^]|\w\(")
_THOUSANDS = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3})+(?![\d,]\d|\d)")
_MONEY = re.compile(r"(?<![\w$])([$€£])(\d+(?:\.\d+)?)([kK])?(?![\w.]\w|\w| (?:million|billion|dollars))")
_CURRENCIES = {"$": "dollars", "€": "euros", "£": "pounds"}
_LONGEST_TIME = 6
_BREAKS = lexicon.words(", ; : - – — ! . but")
_SUBJECTS = lexicon.words("i we he she it they my our his her mine there that you")
# After one of these, what follows a comma may still be part of the same thought.
_BINDING = lexicon.words('" “ when whenever while because since although')
_SHORTEST_CLAUSE = 3


def words_of(sentence: str) -> list[Node]:
    """Empty for what is too long to be one thought, or is not English prose."""
    text = _MARKUP.sub(r"\1", sentence).rstrip(".!?？ ") if len(sentence) <= 10 * MAX_WORDS else ""
    text = _LEADING_SIGNS.sub(lambda signs: signs[0].translate(lexicon.SIGNS_AS_LETTERS), text)
    tokens = [
        token
        for token in lexicon.tokens_of(_with_plain_amounts(text))
        if token.isascii() or token[0].isalnum() or token in "–—“”"
    ]
    if not 0 < len(tokens) <= MAX_WORDS or _CODE.search(text) or _is_foreign(tokens):
        return []
    words = cues.lifted(" ".join(tokens).replace("'s ", " 's ").replace("s ' ", "s 's "))
    return _numbered(_with_times_joined(words))


def runs_in(words: list[Node]) -> list[list[Node]]:
    """The sentences that were typed as one, with a comma between them. The parser does better with each."""
    is_supposing = is_bound = False
    for place, (word, after) in enumerate(pairwise(words)):
        is_supposing |= word.word in lexicon.SUPPOSING
        is_reporting = not verbs.REPORTING.isdisjoint(lexicon.lemmas(word.word).get("VERB", ()))
        is_bound |= word.word in _BINDING or (is_reporting and after.word not in ("about", "of"))
        rest = words[place + 2 :] if after.word in ("and", "but", "so") else words[place + 1 :]
        is_break = (
            word.word in _BREAKS and place > 0 and not is_bound and (word.word == "but" or not is_supposing)
        )
        if is_break and len(rest) >= _SHORTEST_CLAUSE and _opens_a_clause(rest):
            first = words[: place - 1] if words[place - 1].text == "," else words[:place]
            return [first, *runs_in(_numbered(rest))]
    return [words]


def _opens_a_clause(words: list[Node]) -> bool:
    first, second = words[0].word, words[1].word
    if words[2].text == ",":
        return False
    if first in lexicon.AUXILIARIES | {"what", "how", "why"}:
        return second in _SUBJECTS | lexicon.AUXILIARIES | {"about"}
    # "But my son is" has its meaning from the clause before.
    has_a_verb = any(lexicon.is_finite(word.word) for word in words[1:5]) or first in ("i", "we", "they")
    is_an_echo = words[-1].word in lexicon.AUXILIARIES | {"not"} or not {"quit", "stopped"}.isdisjoint(
        [second]
    )
    is_a_list = first in ("my", "our", "his", "her") and any(word.word in ("and", ",") for word in words[:4])
    return first in _SUBJECTS and has_a_verb and not is_an_echo and not is_a_list


def _numbered(words: list[Node]) -> list[Node]:
    if words and not _has_a_capital_of_its_own(words):
        words = [replace(words[0], text=words[0].word), *words[1:]]
    return [replace(word, place=place) for place, word in enumerate(words)]


def _with_plain_amounts(sentence: str) -> str:
    """Writes "$1,200" as "1200 dollars", and "5%" as "5 percent"."""

    def spelled(money: re.Match[str]) -> str:
        return f"{f'{float(money[2]) * 1000:.0f}' if money[3] else money[2]} {_CURRENCIES[money[1]]}"

    sentence = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), sentence)
    return re.sub(r"(?<=\d) ?%", " percent", _MONEY.sub(spelled, sentence)).replace(" & ", " and ")


def _is_foreign(tokens: list[str]) -> bool:
    """Made-up words and names stand among English ones. In another language, unknown words come in runs."""
    common = [tokens[0].lower(), *tokens[1:]]
    marks = "".join(
        "?" if w.isalpha() and not w[0].isupper() and not _may_be_english(w) else "." for w in common
    )
    english = sum(word.lower() in lexicon.FUNCTION_WORDS for word in tokens)
    return "??" in marks and marks.count("?") > english


def _may_be_english(word: str) -> bool:
    return lexicon.is_known(word) or is_a(word, "first name", "person", "animal")


def _with_times_joined(words: list[Node]) -> list[Node]:
    joined: list[Node] = []
    start = 0
    while start < len(words):
        ends = range(min(start + _LONGEST_TIME, len(words)), start, -1)
        before = joined[-1].word if joined else ""
        end = next((end for end in ends if _is_time(before, words[start:end], words[end : end + 1])), None)
        cue = words[start].cue & words[(end or start + 1) - 1].cue
        time = Node(" ".join(word.text for word in words[start:end]), TIME, cue=cue)
        joined.append(time if end else words[start])
        start = end or start + 1
    return joined


def _is_time(before: str, phrase: list[Node], after: list[Node]) -> bool:
    """False of "night" in "night shifts", of "May" in "May is a nurse", and of a bare number."""
    said, following = [word.word for word in phrase], after[0].word if after else "."
    if (
        not (grain := times.grain(said))
        or {said[0], said[-1]} & {",", "of"}
        or said[-1] in ("a", "an", "the")
    ):
        return False
    if said[0] in times.OPENERS or said[-1] == "ago" or (said[0] == "all" and len(said) == 2):
        is_subject = not before and following in lexicon.AUXILIARIES
        return before not in lexicon.DETERMINERS and following != "'s" and not is_subject
    is_led = before in lexicon.PREPOSITIONS or (grain in ("day", "clock", "month") and before in lexicon.BE)
    is_modifier = following == "'s" or (lexicon.is_content_word(following) and lexicon.is_noun(following))
    is_number = len(said) == 1 and lexicon.is_number(said[0]) and grain != "year"
    is_thing = grain == "span" and before not in ("for", "in") and not lexicon.is_number(said[0])
    return is_led and not (is_modifier or is_number or is_thing or following == "old")


def _has_a_capital_of_its_own(words: list[Node]) -> bool:
    """Whether the first word is capitalised for a reason other than starting the sentence."""
    first, word, second = words[0].text, words[0].word, words[1].text if len(words) > 1 else "."
    if word in lexicon.FUNCTION_WORDS or lexicon.is_number(word):
        return first == "I" or (
            is_a(word, "first name") and word in lexicon.MODALS and second in lexicon.AUXILIARIES
        )
    classes, is_first_name = lexicon.lemmas(word), is_a(word, "first name")
    if words[0].tag == TIME:
        return word.split()[0] not in times.OPENERS
    if not classes or not first[1:].islower():
        return True
    if lexicon.is_known_plural(word) or "NOUN" not in classes:
        return is_first_name and (lexicon.is_finite(second) or not (second == "," or lexicon.is_noun(second)))
    if second[0].isupper() or (lexicon.is_finite(second) and (is_first_name or "ADJ" not in classes)):
        return True
    return not lexicon.is_content_word(second) and (
        is_first_name or "ADJ" not in classes or second in lexicon.BE
    )

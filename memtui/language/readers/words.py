"""A sentence made ready for parsing: amounts spelled out, times joined up, and cue words lifted out."""

import re
from dataclasses import replace

from memtui.language import lexicon, times
from memtui.language.facts import MAYBE, PLAIN, PROBABLY, THINKING, Frame
from memtui.language.readers.trees import TIME, Node
from memtui.language.word_classes import is_a

MAX_WORDS = 60

_MARKUP = re.compile(
    r"^(?:[-*+•]|\d+[.)])\s+|\*\*|`|(?<!\S)(?:[~.]*/|--|\.)(?=\w)|[\"“]((?:\S+ ){0,4}\S+?)[\"”]"
)
_CODE = re.compile(r"[={}<>|\\\[\]^]|\w\(")
_THOUSANDS = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3})+(?![\d,]\d|\d)")
_MONEY = re.compile(r"(?<![\w$])([$€£])(\d+(?:\.\d+)?)([kK])?(?![\w.]\w|\w| (?:million|billion|dollars))")
_CURRENCIES = {"$": "dollars", "€": "euros", "£": "pounds"}
_LONGEST_TIME = 6
_END = r"(?= [,;]| and | but | because |$)"

# Each is a pattern, the simpler words to put for it, and what it says of its clause.
_OPENING_CUES = [
    ("oh|ok|okay|yes|yeah|yep|hi|hello|hey|wow|haha|lol|hm+|u[mh]|btw|fyi|by the way|of course", "", PLAIN),
    ("(?:well|so|thanks|cool|nice|sure|nope) ,|for the record|i (?:can|must|should) tell you(?: that)?", "", PLAIN),
    ("(?:please )?(?:remember|note)(?: that| [,:]|(?= i | my ))|i (?:know that|am (?:sure|certain)(?: that)?)", "", PLAIN),
    ("(?:no|sorry|wait|oops|whoops|rather) ,|scratch that|(?:sorry )?i meant?(?: that)?", "", Frame("corrects")),
    ("(?:correction|i was wrong|my mistake|my bad) [,:]", "", Frame("corrects")),
    ("update :", "", Frame("changes")),
    (r"(?:you can |please )?call me(?= \w+$)", "my name is", Frame("adds")),
    (r"(?:i (?:think|believe|guess|suspect|suppose|heard|hear)|it seems)(?: that)?(?! (?:of|about|in|from) )",
     "", Frame(confidence=THINKING)),
    ("most(?! of )", "", Frame(frequency=0.85)),
]  # fmt: skip
_CUES = [
    ("(?:not|never) (?:always|very|quite|only|just|often|usually|entirely|completely|so|too|that)", "not",
     Frame(mood="unclear")),
    ("almost(?! \\d)|nearly(?! \\d)|hardly(?! ever)|barely|jk|(?:just )?kidding", "", Frame(mood="unclear")),
    ("hopefully|ideally|someday", "", Frame(mood="wished")),
    (r"(?:(?<=^my )|(?<=^our )|(?<='s ))new(?= [\w ]+? (?:is|are) )", "", Frame("changes")),
    (f"actually|in fact|instead{_END}", "", Frame("corrects")),
    ("instead of|rather than", ", not", PLAIN),
    ("as well as", "and", PLAIN),
    (r"(?<= [A-Z] )\.", "", PLAIN),
    ("no longer", "never", Frame("changes")),
    (f"anymore|any (?:more|longer){_END}|(?:right )?now|nowadays|these days|from now on", "", Frame("changes")),
    (r"(?<!the )(?<!my )(?<!an )(?<!'s )only", "", Frame("only")),
    (f"also|(?:too|as well){_END}", "", Frame("adds")),
    ("probably|most likely|presumably", "", Frame(confidence=PROBABLY)),
    ("apparently|supposedly|reportedly", "", Frame(confidence=THINKING)),
    ("maybe|perhaps|possibly", "", Frame(confidence=MAYBE)),
    ("usually|often|mostly|generally|normally|typically", "", Frame(frequency=0.85)),
    ("sometimes|occasionally", "", Frame(frequency=0.6, confidence=THINKING)),
    ("rarely|seldom|hardly ever", "", Frame(frequency=0.15)),
    ("(?:a (?:lot|ton|bunch)|lots|tons|plenty) of|a few|a couple(?: of)?", "many", PLAIN),
    ("|".join(lexicon.EMPHASIS) + "|ever|even(?! if| though)|totally|absolutely|unfortunately|honestly|lol|haha", "", PLAIN),
    (rf"(?:a lot|(?:so )?much|again|at all|either|though|yet|myself|all the time){_END}|much(?= \w+er than)", "", PLAIN),
]  # fmt: skip
_ALL_CUES = [
    (
        re.compile(rf"(?:{pattern})(?: ,(?! (?:i|we|he|she|it|they|my|and|but) ))?(?: |$)"),
        simpler,
        frame,
        cues,
    )
    for cues in (_OPENING_CUES, _CUES)
    for pattern, simpler, frame in cues
]


def words_of(sentence: str) -> list[Node]:
    """Empty for what is too long to be one thought, or is not English prose."""
    text = _MARKUP.sub(r"\1", sentence).rstrip(".!?？ ") if len(sentence) <= 10 * MAX_WORDS else ""
    tokens = [
        token
        for token in lexicon.tokens_of(_with_plain_amounts(text))
        if token.isascii() or token[0].isalnum() or token in "–—“”"
    ]
    if not 0 < len(tokens) <= MAX_WORDS or _CODE.search(text) or _is_foreign(tokens):
        return []
    words = _with_times_joined(
        _with_cues_lifted(" ".join(tokens).replace("'s ", " 's ").replace("s ' ", "s 's "))
    )
    if words and not _has_a_capital_of_its_own(words):
        words[0] = replace(words[0], text=words[0].word)
    return [replace(word, place=place) for place, word in enumerate(words)]


def _with_plain_amounts(sentence: str) -> str:
    """Writes "$1,200" as "1200 dollars", and "5%" as "5 percent"."""

    def spelled(money: re.Match[str]) -> str:
        return f"{f'{float(money[2]) * 1000:.0f}' if money[3] else money[2]} {_CURRENCIES[money[1]]}"

    sentence = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), sentence)
    return re.sub(r"(?<=\d) ?%", " percent", _MONEY.sub(spelled, sentence)).replace(" & ", " and ")


def _is_foreign(tokens: list[str]) -> bool:
    """Made-up words and names stand among English ones. In another language, unknown words come in runs."""
    marks = "".join(
        "?" if word.isalpha() and not word[0].isupper() and not lexicon.is_known(word) else "."
        for word in tokens
    )
    return "??" in marks and 5 * marks.count("?") >= 2 * len(marks)


def _with_cues_lifted(text: str) -> list[Node]:
    """A cue is pinned to the word after it, or at the end of a clause to the word before it."""
    words: list[Node] = []
    # A capital inside a sentence makes a word a name, and so no cue.
    lowered = re.sub(r"^\w|(?<=, )[A-Z](?=[a-z]+ ,)|\bI\b", lambda first: first[0].lower()[0], text)
    start, waiting = 0, PLAIN
    while start < len(text):
        is_opening = not words or words[-1].word in (",", ";", "and", "but")
        cues = (
            (p.match(lowered, start), *rest) for p, *rest, kind in _ALL_CUES if is_opening or kind is _CUES
        )
        match, simpler, frame = next((cue for cue in cues if cue[0]), (None, text[start:].split()[0], PLAIN))
        start, waiting = match.end() if match else start + len(simpler) + 1, waiting & frame
        for word in simpler.split():
            if word.lower() in (",", ";", "and", "but", "so") and not words:
                continue
            if word in (",", ";", "and", "but", "because") and not is_opening:
                words[-1], waiting = replace(words[-1], cue=words[-1].cue & waiting), PLAIN
            if word != "," or words[-1].text != ",":
                words.append(Node(word, cue=waiting))
                waiting = PLAIN
    while words and not words[-1].text[0].isalnum():
        words.pop()
    return [*words[:-1], *(replace(last, cue=last.cue & waiting) for last in words[-1:])]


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
    if said[0] in times.OPENERS or said[-1] == "ago":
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
        return is_first_name and (second != "," and not lexicon.is_noun(second) or lexicon.is_finite(second))
    if second[0].isupper() or (lexicon.is_finite(second) and (is_first_name or "ADJ" not in classes)):
        return True
    return not lexicon.is_content_word(second) and (
        is_first_name or "ADJ" not in classes or second in lexicon.BE
    )

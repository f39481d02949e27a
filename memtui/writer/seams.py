"""Cutting a model's reply down to what belongs in the text."""

import re
from collections.abc import Container, Iterator

from memtui.language import lexicon
from memtui.language.sentences import sentence_ends, sentence_spans, split_sentences
from memtui.text import UNSPACED, WORD, clean, count_words

_LETTERS = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_REASONING = re.compile(r"\A(?:.*</think>|\s*<think>.*)", re.DOTALL)
_PREAMBLE = re.compile(
    r"""(?ix)\A(?:(?:sure|certainly|of\ course|okay|absolutely)\b[^\n]{0,20}?\s+)?
    here(?:\ is|['’]s|\ are)\b(?:[^\n]{0,150}:|\ (?:the|a|an|your|my)\ [^\n]{0,40}?
        \b(?:part|segment|section|paragraphs?|continuation|summary|ending|opening|story)\b[^\n.]{0,80}[.!])
    \s+(?:---+\s+)?
    |\A(?:sure|certainly|of\ course|absolutely)(?:\ thing)?[!.]\n\s*
    |\A[*#\ ]*(?:summary|continuation|continued)[*:]+\s+"""
)
# A model may head a part with its line of the outline, length and all.
_PART_LABEL = re.compile(
    r"(?im)^[#* ]*[^\n.!?]{0,60}"
    r"\((?:about )?\d+(?:-\d+)? (?:words|sentences|paragraphs?)\)(?:\**:[* ]*|[* ]*$)"
)
_SIGN_OFF = re.compile(
    r"""(?ix)^[\s*_(\[]*(?:(?:please\ )?let\ me\ know\ if
    |i\ hope\ (?:this|you|that)\ (?:helps?|enjoy|like|meets)
    |(?:would\ you\ like|do\ you\ want)\ me\ to|word\ count\b|to\ be\ continued\W*$)"""
)
_THE_END = re.compile(
    r"(?im)(?:^[#*_ -]*(?:the end|fin|end of (?:the )?story)|(?<=[.!?] )(?-i:T)he end)[.!*_ -]*$"
)
_CONCLUDING = re.compile(r"(?i)^\W*(?:in conclusion|to conclude|in closing)\b|happily ever after")
# Short sentences, such as "Yes.", come again for good reasons.
_SHORTEST_REPEAT = 5
# A sentence is said again if this share of its runs of four words were.
_REPEATED_SHARE = 0.5
_LONGEST_UNFINISHED = 70


class WrittenSoFar:
    """What a new segment must not say again."""

    def __init__(self) -> None:
        self.sentences: set[str] = set()
        self.runs: set[int] = set()

    def add(self, text: str) -> None:
        self.add_sentences(text)
        self.runs.update(four_grams(text))

    def add_sentences(self, text: str) -> None:
        self.sentences.update(sentence_keys(text))


def without_reasoning(reply: str) -> str:
    return _REASONING.sub("", clean(reply)).strip()


def prose_of(
    reply: str,
    before: WrittenSoFar | None = None,
    echoes: Container[str] = (),
    tail: str = "",
    *,
    is_exact: bool = True,
) -> str:
    """The reply without reasoning, chatter, `echoes` of the prompt, or what was said before."""
    before, here = before or WrittenSoFar(), WrittenSoFar()
    ending = f" {_key(tail)} "
    lines: list[str] = []
    for line in _PART_LABEL.sub("", _PREAMBLE.sub("", without_reasoning(reply))).split("\n"):
        kept = ""
        for sentence in split_sentences("" if _SIGN_OFF.match(line) else line):
            key, runs = _key(sentence), four_grams(sentence)
            is_long = len(runs) + 3 >= _SHORTEST_REPEAT
            is_repeat = is_long and (key in before.sentences or key in here.sentences)
            seen = [] if is_exact else [run in before.runs or run in here.runs for run in runs]
            is_tail = not kept and not any(lines) and key and f" {key} " in ending
            if not (is_repeat or is_tail or key in echoes or _is_said_again(sentence, seen)):
                kept += sentence
            here.sentences.add(key)
            here.runs.update(runs)
        lines.append(kept if line.startswith(kept) else kept.lstrip())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _is_said_again(sentence: str, seen: list[bool]) -> bool:
    """Whether a sentence repeats what was written before.

    `seen` tells of each run of four words. The same words about another name or number say a new thing.
    """
    if sum(seen) <= max(_REPEATED_SHARE * len(seen), 1):
        return False
    for place, word in enumerate(_LETTERS.findall(sentence)):
        is_common = not place and (word.lower() in lexicon.FUNCTION_WORDS or lexicon.lemmas(word))
        is_specific = word[0].isdigit() or (word[0].isupper() and not is_common)
        if is_specific and not any(seen[max(place - 3, 0) : place + 1]):
            return False
    return True


def without_ending(text: str) -> str:
    """For a segment that is not the last: up to where it says that the text is over."""
    text = text[: found.start()] if (found := _THE_END.search(text)) else text
    starts = (start for start, stop in sentence_spans(text) if _CONCLUDING.search(text[start:stop]))
    return text[: next(starts, len(text))].rstrip()


def four_grams(text: str) -> list[int]:
    words = _LETTERS.findall(text.casefold())
    return [hash(tuple(words[place : place + 4])) for place in range(len(words) - 3)]


def sentence_keys(text: str) -> Iterator[str]:
    return (_key(sentence) for line in text.split("\n") for sentence in split_sentences(line))


def whole_sentences(text: str, max_words: int) -> str:
    """The start of the text, within `max_words` and up to the end of a sentence."""
    head = text[: _end_of_word(text, max_words)] if count_words(text) > max_words else text
    # Verse and lists have no full stops, so a line's end is the next best place.
    for end in (max(sentence_ends(head), default=0), head.rfind("\n")):
        if end > 0 and count_words(head[end:]) <= _LONGEST_UNFINISHED:
            return head[:end].rstrip()
    return head


def condensed(summary: str, max_words: int) -> str:
    """Shorten from the middle: the start says who and where, and the end is what the next segment follows."""
    if count_words(summary) <= max_words:
        return summary
    summary = re.sub(r"; (\w)", lambda clause: f". {clause[1].upper()}", summary)
    opening = summary[: next(sentence_ends(summary), len(summary))]
    room = max_words - count_words(opening)
    ends = (end for end in sentence_ends(summary) if 0 < count_words(summary[end:]) <= room)
    latest = next(ends, None)
    if latest is not None:
        return opening + summary[latest:]
    head = whole_sentences(summary, max_words)
    return head if any(sentence_ends(head)) or "," not in head else f"{head.rpartition(',')[0]}."


def tail_of(text: str, max_words: int) -> str:
    """The end of the text, within `max_words`, from the start of a sentence if there is one."""
    surplus = count_words(text) - max_words
    if surplus <= 0:
        return text
    start = _end_of_word(text, surplus)
    start = next((end for end in sentence_ends(text) if start <= end < len(text)), start)
    return text[start:].strip()


def _end_of_word(text: str, number: int) -> int:
    return [0, *(word.end() for word in WORD.finditer(text))][number]


def _key(sentence: str) -> str:
    return " ".join(_LETTERS.findall(sentence.casefold()))

"""Cutting a model's reply down to what belongs in the text."""

import re
from collections.abc import Container, Iterator

from memtui.language.sentences import sentence_ends, split_sentences
from memtui.text import WORD, clean, count_words

_REASONING = re.compile(r"\A(?:.*</think>|\s*<think>.*)", re.DOTALL)
_PREAMBLE = re.compile(
    r"(?i)\A(?:(?:sure|certainly|of course|okay)\b[^\n]{0,20}?\s+)?here(?: is|['’]s| are)\b[^\n]{0,150}:\s+"
)
# Short sentences, such as "Yes.", come again for good reasons.
_SHORTEST_REPEAT = 5
_LONGEST_UNFINISHED = 70


def prose_of(reply: str, said_before: Container[str] = (), echoes: Container[str] = ()) -> str:
    """The reply without reasoning, "Sure, here is", `echoes` of the prompt, or sentences said before."""
    text = _PREAMBLE.sub("", _REASONING.sub("", clean(reply)).strip())
    said_here: set[str] = set()
    lines = []
    for line in text.split("\n"):
        kept = ""
        for sentence in split_sentences(line):
            key = _key(sentence)
            is_repeat = count_words(sentence) >= _SHORTEST_REPEAT and (key in said_before or key in said_here)
            if not is_repeat and key not in echoes:
                kept += sentence
            said_here.add(key)
        lines.append(kept if line.startswith(kept) else kept.lstrip())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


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
    opening = summary[: next(sentence_ends(summary), len(summary))]
    room = max_words - count_words(opening)
    ends = (end for end in sentence_ends(summary) if 0 < count_words(summary[end:]) <= room)
    latest = next(ends, None)
    return whole_sentences(summary, max_words) if latest is None else opening + summary[latest:]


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
    return " ".join(re.findall(r"\w+", sentence.casefold()))

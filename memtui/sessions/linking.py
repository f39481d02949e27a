"""Finding where in the imported sessions a piece of text comes from."""

import re
from collections.abc import Sequence

from memtui.datatypes.memories import MessageSpan
from memtui.language.sentences import sentence_spans
from memtui.store.connection import Connection
from memtui.store.sessions import finding_sessions
from memtui.text import MAX_CHARACTERS, UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_CLOSING = re.compile(r"[*_`\"'”’)]*[.!?。！？]*")
# Fewer words than this occur by chance, unless they are a whole sentence.
_TELLING_WORDS = 4
# The index is asked for this many words in a row. The fewer may get past a link's hidden address.
_OPENINGS = (12, _TELLING_WORDS)
_CANDIDATES = 50
_MAX_STARTS = 20
_LONGEST_ADDRESS = 500


async def locate(db: Connection, text: str) -> MessageSpan | None:
    """Find the text in a message: the user's own if there is one, and otherwise the earliest."""
    words = list(_WORD.finditer(text)) if len(text) <= MAX_CHARACTERS else []
    if len(words) < 2:
        return None
    for opening in dict.fromkeys(text[words[0].start() : words[:count][-1].end()] for count in _OPENINGS):
        for message_id, message in await finding_sessions.texts_with(db, opening, _CANDIDATES):
            found = place_in(message, text)
            if found and (len(words) >= _TELLING_WORDS or found in sentence_spans(message)):
                return MessageSpan(message_id, *found)
    return None


def place_in(message: str, text: str) -> tuple[int, int] | None:
    """The start and stop of the text's words, whatever became of the spaces and Markdown between them."""
    if not (wanted := [word.casefold() for word in _WORD.findall(text)]):
        return None
    if exact := re.search(rf"(?<![^\W{UNSPACED}]){re.escape(text.strip())}(?![^\W{UNSPACED}])", message):
        return exact.span()
    found = list(_WORD.finditer(message))
    words = [word[0].casefold() for word in found]
    head = wanted[:_TELLING_WORDS]
    starts = [place for place in range(len(words)) if words[place : place + len(head)] == head]
    for start in starts[:_MAX_STARTS]:
        if (last := _last_of(wanted, found, start)) is not None:
            closing = _CLOSING.match(message, found[last].end())
            return found[start].start(), closing.end() if closing else found[last].end()
    return None


def _last_of(wanted: Sequence[str], found: Sequence[re.Match[str]], place: int) -> int | None:
    for word in wanted:
        while place < len(found) and found[place][0].casefold() != word and _is_unseen(found[place]):
            place += 1
        if place == len(found) or found[place][0].casefold() != word:
            return None
        place += 1
    return place - 1


def _is_unseen(word: re.Match[str]) -> bool:
    """Whether these characters of a message would be missing from a copy of it.

    A page does not show a link's address or a code block's language, and a copy drops list numbers.
    """
    before = word.string[max(0, word.start() - _LONGEST_ADDRESS) : word.start()]
    is_in_address = "](" in before and ")" not in before.rpartition("](")[2]
    line = before.rpartition("\n")[2].strip()
    return is_in_address or line == "```" or (not line and word[0].isdigit())

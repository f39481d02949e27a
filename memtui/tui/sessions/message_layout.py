"""One message, broken into sentences and into lines of some width."""

from bisect import bisect_right
from functools import cached_property

from rich.console import Console
from rich.text import Text

from memtui.datatypes.sessions import Message
from memtui.language.sentences import sentence_spans
from memtui.text import MAX_CHARACTERS, clean

_TOO_LONG = "\n… The rest is too long to show. `memtui sessions ID` prints all of it."


class MessageLayout:
    """One message, laid out at some width.

    Line 0 is the heading and the last is blank. Places in the text are offsets of characters.
    """

    def __init__(self, message: Message, width: int, console: Console) -> None:
        self.message = message
        self._width, self._console = width, console
        # One character stands for a tab, so that offsets are the same here as in the store.
        self._own = clean(message.text[:MAX_CHARACTERS]).replace("\t", " ")
        self.text = self._own + (_TOO_LONG if len(message.text) > MAX_CHARACTERS else "")

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return sentence_spans(self._own) or [(0, 0)]

    @cached_property
    def lines(self) -> list[tuple[int, int]]:
        spans, start = [], 0
        for line in Text(self.text).wrap(self._console, self._width):
            words = line.plain.rstrip()
            start = max(self.text.find(words, start), start)
            spans.append((start, start + len(words)))
            start += len(words)
        return [(0, 0), *spans, (len(self.text), len(self.text))]

    def sentence_at(self, offset: int) -> int:
        return max(bisect_right(self.sentences, offset, key=lambda span: span[0]) - 1, 0)

    def lines_of(self, sentence: int) -> tuple[int, int]:
        """A sentence's first and last line. The heading goes with the first sentence."""
        start, stop = self.sentences[sentence]
        first, last = (
            bisect_right(self.lines, offset, 1, len(self.lines) - 1, key=lambda span: span[1] - 1)
            for offset in (start, max(stop - 1, start))
        )
        return first if sentence else 0, min(last, len(self.lines) - 2)

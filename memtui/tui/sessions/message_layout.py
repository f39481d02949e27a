"""One message, broken into sentences and into lines of some width."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from memtui.datatypes.sessions import Message
from memtui.language.sentences import is_fence, sentence_spans
from memtui.text import MAX_CHARACTERS, clean
from memtui.tui.sessions import code_blocks, markdown
from memtui.tui.sessions.glyphs import Row, drawn, plain_rows, sourced

_TOO_LONG = "… The rest is too long to show. `memtui sessions ID` prints all of it."
_LINE = re.compile(r"(?m)^.*$")
_LONGEST_RULE = 1000

Span = tuple[int, int]


class MessageLayout:
    """One message, laid out at some width.

    Line 0 is the heading and the last is blank. Places in the text are offsets of characters in its source.
    What the user typed is not Markdown, so in their messages only blocks of code are rendered.
    """

    def __init__(self, message: Message, width: int, unfolded: set[int]) -> None:
        """`unfolded` holds the starts of the blocks that are shown whole, and outlives the layout."""
        self.message = message
        self._width, self._unfolded = width, unfolded
        # One character stands for a tab, so that offsets are the same here as in the store.
        self.text = clean(message.text[:MAX_CHARACTERS]).replace("\t", " ")

    @cached_property
    def sentences(self) -> list[Span]:
        """The places where the cursor stops. A rule across the page or a table is none."""
        return [span for span in sentence_spans(self.text) if not self._is_rule(*span)] or [(0, 0)]

    @cached_property
    def lines(self) -> list[Row]:
        end = len(self.text)
        is_cut = len(self.message.text) > MAX_CHARACTERS
        note = plain_rows(drawn(_TOO_LONG), end, end, self._width) if is_cut else []
        return [Row([], 0, 0), *self._rows(), *note, Row([], end, end)]

    def sentence_at(self, offset: int) -> int:
        return max(bisect_right(self.sentences, offset, key=lambda span: span[0]) - 1, 0)

    def lines_of(self, sentence: int) -> Span:
        """A sentence's first and last line. The heading goes with the first sentence."""
        start, stop = self.sentences[sentence]
        end = len(self.lines) - 1
        first = min(bisect_right(self.lines, start, 1, end, key=lambda row: row.stop), end - 1)
        last = bisect_left(self.lines, stop, 1, end, key=lambda row: row.start) - 1
        return first if sentence else 0, max(first, last)

    def toggle_fold(self, sentence: int) -> bool:
        """Fold or unfold the long block at this sentence, or else the nearest. False if there is none."""
        here = self.sentences[sentence][0]
        starts = [lines[0][0] for lines in self._blocks if code_blocks.folded_from(lines)]
        if starts:
            self._unfolded ^= {min(starts, key=lambda start: (start < here - 8, abs(start - here)))}
            self.__dict__.pop("lines", None)
        return bool(starts)

    def unfold_at(self, offset: int) -> None:
        for lines in self._blocks:
            if (hidden := code_blocks.folded_from(lines)) and hidden <= offset < lines[-1][1]:
                self._unfolded.add(lines[0][0])
                self.__dict__.pop("lines", None)

    @cached_property
    def _source_lines(self) -> list[Span]:
        return [line.span() for line in _LINE.finditer(self.text)]

    @cached_property
    def _blocks(self) -> list[list[Span]]:
        """The lines of each block of code. A block is one sentence."""
        if "```" not in self.text and "~~~" not in self.text:
            return []
        blocks = (span for span in self.sentences if is_fence(self.text[slice(*span)].partition("\n")[0]))
        lines = [self._source_lines[self._line_at(start) : self._line_at(stop) + 1] for start, stop in blocks]
        return [own for own in lines if is_fence(self.text[slice(*own[0])])]

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._source_lines, offset, key=lambda line: line[0]) - 1

    def _rows(self) -> Iterator[Row]:
        done = 0
        for lines in self._blocks:
            first = self._line_at(lines[0][0])
            yield from self._prose(self._source_lines[done:first])
            is_unfolded = lines[0][0] in self._unfolded
            yield from code_blocks.code_rows(self.text, lines, self._width, is_unfolded=is_unfolded)
            done = first + len(lines)
        yield from self._prose(self._source_lines[done:])

    def _prose(self, lines: list[Span]) -> Iterator[Row]:
        if self.message.role != "user":
            yield from markdown.prose_rows(self.text, lines, self._width)
            return
        for line in lines:
            yield from plain_rows(sourced(self.text, *line), *line, self._width)

    def _is_rule(self, start: int, stop: int) -> bool:
        if self.message.role == "user" or stop - start > _LONGEST_RULE:
            return False
        return any(rule.match(self.text, start, stop) for rule in (markdown.RULE, markdown.TABLE_RULE))

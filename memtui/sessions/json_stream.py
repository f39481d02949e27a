"""The records of a JSON array, a JSON object or JSON Lines, one at a time and past any damage.

ijson would stream too, but one lone surrogate, which exports do hold, stops it for the rest of the file.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any, TextIO

from memtui.errors import MemtuiError

MAX_RECORD_CHARACTERS = 64 * 2**20
RECORD_TOO_LARGE = f"one record is over the limit of {MAX_RECORD_CHARACTERS >> 20} MB"
MAX_FAILURES_IN_A_ROW = 1000
# Of the lists around the records. Within a record, the limit is Python's own for recursion.
MAX_LIST_DEPTH = 100

_CHUNK = 2**19
_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff\x00\x1a]*")
_FIRST_KEY = re.compile(r'\{\s*("[\w-]{1,40}")')
_ANY_KEY = r'"[\w-]{1,40}"'
# A token cut by the end of the buffer is reported a few characters before that end.
_LONGEST_TOKEN = 16
# What is kept of the text already read: enough to see a line's indentation, or the start of a record.
_OVERLAP = 256
_TOO_DEEP = "its JSON is nested too deeply"


class Bracket(Enum):
    """The start or end of an array. Arrays are not held whole: their elements come between these."""

    OPEN = "["
    CLOSE = "]"


@dataclass(frozen=True, slots=True)
class Damage:
    reason: str


class _Unreadable(Exception):
    pass


def json_records(stream: TextIO, is_record: Callable[[Any], bool] = lambda value: True) -> Iterator[Any]:
    """Yield the stream's values, with a Bracket at each end of an array and Damage for what is broken.

    After damage within a line, `is_record` tells the next record from a piece of the damaged one.
    """
    return _Scanner(stream, is_record).records()


class _Scanner:
    def __init__(self, stream: TextIO, is_record: Callable[[Any], bool]) -> None:
        self._stream = stream
        self._is_record = is_record
        self._decoder = json.JSONDecoder(strict=False)
        self._buffer = "\n"
        self._position = 1
        self._lines_before = -1
        self._failures = 0

    def records(self) -> Iterator[Any]:
        depth, is_damaged = 0, False
        while character := self._next_character():
            if character in "[]":
                self._position += 1
                depth += 1 if character == "[" else -1
                if abs(depth) > MAX_LIST_DEPTH and not is_damaged:
                    raise MemtuiError(_TOO_DEEP)
                yield Bracket(character)
                continue
            try:
                record, self._position = self._decode()
            except _Unreadable as error:
                is_damaged = True
                yield Damage(str(error))
                self._pass_damage()
            else:
                self._failures = 0
                yield record
        if depth > 0 and not is_damaged:
            yield Damage(f"its JSON is cut off at line {self._line_at(self._position)}")

    def _next_character(self) -> str:
        while True:
            if gap := _BETWEEN_RECORDS.match(self._buffer, self._position):
                self._position = gap.end()
            if self._position < len(self._buffer) or not self._read_more(_CHUNK):
                return self._buffer[self._position : self._position + 1]

    def _decode(self) -> tuple[Any, int]:
        """The value at the position, and where it ends."""
        self._failures += 1
        if self._failures > MAX_FAILURES_IN_A_ROW:
            raise MemtuiError(f"its JSON is past repair from line {self._line_at(self._position)} on")
        while True:
            try:
                return self._decoder.raw_decode(self._buffer, self._position)
            except RecursionError:
                raise _Unreadable(_TOO_DEEP) from None
            except json.JSONDecodeError as error:
                self._read_on_after(error)
            except ValueError:
                raise _Unreadable("its JSON holds a number too long to read") from None

    def _read_on_after(self, error: json.JSONDecodeError) -> None:
        held = len(self._buffer) - self._position
        is_cut = error.pos >= len(self._buffer) - _LONGEST_TOKEN or error.msg.startswith("Unterminated")
        if is_cut and held >= MAX_RECORD_CHARACTERS:
            raise _Unreadable(RECORD_TOO_LARGE)
        # Doubling keeps the repeated attempts on a large record linear in total.
        if is_cut and self._read_more(min(max(_CHUNK, held), MAX_RECORD_CHARACTERS - held)):
            return
        # A record that should have ended with its line is found out only in the next one.
        is_line = self._buffer.startswith('\n{"', self._position - 1)
        line = self._line_at(self._position if is_line else error.pos)
        is_cut = is_cut and not self._buffer.startswith(("]", "}"), error.pos)
        problem = "is cut off" if is_cut else f"is damaged ({error.msg.removesuffix(' at')})"
        raise _Unreadable(f"its JSON {problem} at line {line}")

    def _pass_damage(self) -> None:
        before = self._buffer[max(0, self._position - _OVERLAP) : self._position]
        _, newline, indent = before.rpartition("\n")
        if newline and not indent.strip():
            # Whatever is indented further belongs to the damaged record.
            self._find(re.compile(rf"\n(?=[^\S\n]{{0,{len(indent)}}}[^\s\]}},\"])"))
            return
        key = _FIRST_KEY.match(self._buffer, self._position)
        opening = rf"\{{\s*{key[1] if key else _ANY_KEY}"
        candidate = re.compile(rf",\s*(?={opening})|\n(?=\[?{opening})")
        while self._find(candidate) and not self._is_at_record():
            pass

    def _is_at_record(self) -> bool:
        if self._buffer[self._position] == "[":
            return True
        try:
            value, end = self._decode()
        except _Unreadable:
            return False
        self._failures = 0
        if not (is_record := self._is_record(value)):
            self._position = end
        return is_record

    def _find(self, pattern: re.Pattern[str]) -> bool:
        """Move to the end of the next match, or else of the stream."""
        while not (match := pattern.search(self._buffer, self._position)):
            self._position = max(self._position, len(self._buffer) - _OVERLAP)
            if not self._read_more(_CHUNK):
                self._position = len(self._buffer)
                return False
        self._position = match.end()
        return True

    def _read_more(self, size: int) -> bool:
        if more := self._stream.read(size):
            done = max(0, self._position - _OVERLAP)
            self._lines_before += self._buffer.count("\n", 0, done)
            self._buffer, self._position = self._buffer[done:] + more, self._position - done
        return bool(more)

    def _line_at(self, position: int) -> int:
        return self._lines_before + self._buffer.count("\n", 0, position) + 1

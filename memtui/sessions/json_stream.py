"""The records of a JSON array, a JSON object or JSON Lines, one at a time.

ijson would stream too, but one lone surrogate, which exports do hold, stops it for the rest of the file.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from memtui.errors import MemtuiError

MAX_RECORD_CHARACTERS = 64 * 2**20

_CHUNK = 2**20
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff\x00\x1a]*")
# A token cut by the end of the buffer is reported a few characters before that end.
_LONGEST_TOKEN = 16


def json_records(stream: TextIO) -> Iterator[Any]:
    """Raises MemtuiError where the JSON stops making sense, after yielding all that came before."""
    decoder = json.JSONDecoder(strict=False)
    buffer, position, lines_before, is_exhausted = "", 0, 0, False
    while True:
        if gap := _BETWEEN_RECORDS.match(buffer, position):
            position = gap.end()
        if is_exhausted and position == len(buffer):
            return
        try:
            record, position = decoder.raw_decode(buffer, position)
        except RecursionError:
            raise MemtuiError("its JSON is nested too deeply") from None
        except json.JSONDecodeError as error:
            is_cut = error.pos >= len(buffer) - _LONGEST_TOKEN or error.msg.startswith("Unterminated")
            if is_exhausted or not is_cut:
                problem = "is cut off" if is_cut else f"is damaged ({error.msg})"
                raise MemtuiError(f"its JSON {problem} at line {lines_before + error.lineno}") from None
            held = len(buffer) - position
            if held >= MAX_RECORD_CHARACTERS:
                raise MemtuiError(
                    f"one record is over the limit of {MAX_RECORD_CHARACTERS >> 20} MB"
                ) from None
            # Doubling keeps the repeated attempts on a large record linear in total.
            more = stream.read(min(max(_CHUNK, held), MAX_RECORD_CHARACTERS - held))
            lines_before += buffer.count("\n", 0, position)
            buffer, position, is_exhausted = buffer[position:] + more, 0, not more
        except ValueError:
            raise MemtuiError("its JSON holds a number too long to read") from None
        else:
            yield record

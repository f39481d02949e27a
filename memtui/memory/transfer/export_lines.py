"""Reading the lines of an export as records. Each fault is named with its line."""

import itertools
import json
import zlib
from collections.abc import Iterator
from typing import Any, TextIO

from pydantic import ValidationError

from memtui.errors import MemtuiError
from memtui.store.transfer.old_exports import upgraded
from memtui.store.transfer.records import FORMAT, TYPES, VERSION, Exported
from memtui.text import one_line

MAX_LINE_CHARACTERS = 2**27
# A chat history that is given by mistake may be one line of gigabytes.
_MAX_HEADER_CHARACTERS = 10_000

# A line's number, its text and its object.
_Line = tuple[int, str, dict[str, Any]]


class LaterVersionError(MemtuiError):
    """The export is from a newer memtui."""


def read_records(file: TextIO, *, must_be_unaltered: bool = False) -> Iterator[Exported]:
    """Yield an export's records. As the present version has them. A fault may show only after the last."""
    objects = _objects(file)
    _, _, header = next(objects, (0, "", {}))
    if header.get("format") != FORMAT or not isinstance(version := header.get("version"), int):
        raise MemtuiError(
            "it lacks the first line of an export"
            if must_be_unaltered
            else "it is not a memtui export. `memtui import` reads chat histories"
        )
    if version not in range(1, VERSION + 1):
        raise LaterVersionError(
            f"it has version {version}, and this memtui reads up to {VERSION}. Upgrade memtui"
        )
    yield from upgraded(_records(objects, must_be_unaltered), version)


def _records(objects: Iterator[_Line], must_be_unaltered: bool) -> Iterator[Exported]:
    checksum = 0
    for count, (number, line, fields) in enumerate(objects):
        name = fields.get("type")
        if name == "end":
            if fields.get("records") != count or next(objects, None):
                raise MemtuiError(f"line {number:,} ends it, but lines were added or removed")
            if must_be_unaltered and fields.get("crc32") != checksum:
                raise MemtuiError("its lines do not match their checksum")
            return
        checksum = zlib.crc32(line.encode(), checksum) if must_be_unaltered else 0
        if not isinstance(name, str) or name not in TYPES:
            raise MemtuiError(f"line {number:,} has the unknown type {one_line(repr(name), 40)}")
        try:
            yield TYPES[name].model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"][:4]))
            raise MemtuiError(f"line {number:,} has a bad {place}: {one_line(first['msg'], 100)}") from None
    raise MemtuiError("it was cut off before its end")


def _objects(file: TextIO) -> Iterator[_Line]:
    """Yield each line as a JSON object.

    A first line that is no object counts as an empty one. No line is read past its limit.
    """
    is_first = True
    for number in itertools.count(1):
        limit = _MAX_HEADER_CHARACTERS if is_first else MAX_LINE_CHARACTERS
        if not (line := file.readline(limit + 1)):
            return
        is_long = len(line) > limit and not line.endswith("\n")
        if line.isspace() and not is_long:
            continue
        fields = None if is_long else _object_in(line)
        if fields is None and not is_first:
            fault = f"has over {limit:,} characters" if is_long else "is cut off, or no JSON object"
            raise MemtuiError(f"line {number:,} {fault}")
        yield number, line, fields or {}
        is_first = False


def _object_in(line: str) -> dict[str, Any] | None:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None

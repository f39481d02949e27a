"""Finding the conversations in a file, a folder or a zip. The format is told by content."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO

from memtui.errors import MemtuiError
from memtui.sessions.formats import chatgpt, transcript
from memtui.sessions.json_stream import json_records
from memtui.store.sessions import Conversation
from memtui.text import decoded

MAX_TRANSCRIPT_CHARACTERS = 16 * 2**20
MAX_ZIP_DEPTH = 3
MAX_ZIP_EXPANSION = 200

_RECORD_FORMATS = (chatgpt,)
_JSON_SUFFIXES = (".json", ".jsonl")
_READABLE_SUFFIXES = (*_JSON_SUFFIXES, ".zip", ".txt", ".md")
_EXPORT_FILE = re.compile(r"(?i)conversations(?:-\d+)?\.json|conversations.*\.zip")
_JSON_START = re.compile(r'\s*(?:\[\s*(?:\{\s*["}]|\]\s*$)|\{\s*["}])')
_WEB_PAGE = re.compile(r"(?i)\s*<(?:!doctype html|html)")
_UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, UnicodeError)


@dataclass(frozen=True, slots=True)
class Skipped:
    place: str
    reason: str


Found = Conversation | Skipped


def in_path(path: Path) -> Iterator[Found]:
    try:
        if path.is_dir():
            names = [str(file.relative_to(path)) for file in sorted(path.rglob("*")) if file.is_file()]
            for name in _worth_reading(names):
                yield from in_path(path / name)
        elif path.exists() and not path.is_file():
            raise MemtuiError("it is not a regular file; to read a pipe, give - and use standard input")
        else:
            with path.open("rb") as stream:
                yield from in_stream(stream, str(path))
    except (OSError, MemtuiError) as error:
        yield Skipped(str(path), _reason(error))


def in_pasted(text: str) -> Iterator[Found]:
    return in_stream(io.BytesIO(text.encode()), "The pasted text")


def in_stream(stream: IO[bytes], name: str, zip_depth: int = 0) -> Iterator[Found]:
    """`stream` must be seekable."""
    try:
        is_zip = stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
        stream.seek(0)
        yield from _in_zip(stream, name, zip_depth + 1) if is_zip else _in_text(stream, name)
    except (*_UNREADABLE, MemtuiError) as error:
        yield Skipped(name, _reason(error))


def _reason(error: Exception) -> str:
    if isinstance(error, zipfile.BadZipFile | zlib.error | EOFError):
        return "the zip is damaged or was not downloaded in full"
    return (getattr(error, "strerror", None) or str(error)).removesuffix(".")


def _worth_reading(names: list[str]) -> list[str]:
    """An export's other files are attachments and account details, and are left unread."""
    visible = [
        name for name in names if not any(part.startswith((".", "__MACOSX")) for part in PurePath(name).parts)
    ]
    exports = [name for name in visible if _EXPORT_FILE.fullmatch(PurePath(name).name)]
    export_folders = {PurePath(name).parent for name in exports}
    others = [
        name
        for name in visible
        if name.lower().endswith(_READABLE_SUFFIXES) and export_folders.isdisjoint(PurePath(name).parents)
    ]
    if not exports and not others:
        raise MemtuiError(f"it holds no {', '.join(_READABLE_SUFFIXES)} file")
    return exports + others


def _in_zip(stream: IO[bytes], name: str, depth: int) -> Iterator[Found]:
    if depth > MAX_ZIP_DEPTH:
        raise MemtuiError(f"zips are nested more than {MAX_ZIP_DEPTH} deep")
    with zipfile.ZipFile(stream) as archive:
        for member in map(archive.getinfo, _worth_reading(sorted(archive.namelist()))):
            place = f"{name}/{member.filename}"
            if member.flag_bits & 1:
                yield Skipped(place, "it is encrypted; unpack the zip first")
            elif member.file_size > max(member.compress_size * MAX_ZIP_EXPANSION, 2**20):
                yield Skipped(place, f"it expands more than {MAX_ZIP_EXPANSION} times; unpack the zip first")
            else:
                with archive.open(member) as inner:
                    yield from in_stream(inner, place, depth)


def _in_text(stream: IO[bytes], name: str) -> Iterator[Found]:
    text = decoded(stream)
    head = text.read(4096)
    text.seek(0)
    if not head.strip():
        raise MemtuiError("it is empty")
    if _WEB_PAGE.match(head):
        raise MemtuiError("it is a web page; import the export's zip or its conversations.json")
    if _JSON_START.match(head) or (name.lower().endswith(_JSON_SUFFIXES) and head.lstrip()[0] in "[{"):
        number = 0
        for number, record in enumerate(json_records(text), start=1):
            yield _convert(record, f"{name}, record {number}")
        if not number:
            raise MemtuiError("it is an empty list")
    elif name.lower().endswith(_JSON_SUFFIXES):
        raise MemtuiError("it is not JSON, despite its name")
    elif len(whole := text.read(MAX_TRANSCRIPT_CHARACTERS + 1)) > MAX_TRANSCRIPT_CHARACTERS:
        raise MemtuiError(f"a transcript is limited to {MAX_TRANSCRIPT_CHARACTERS >> 20} MB")
    else:
        yield _unless_blank(transcript.convert(whole), name)


def _convert(record: object, place: str) -> Found:
    for record_format in _RECORD_FORMATS:
        if isinstance(record, dict) and record_format.recognises(record):
            try:
                return _unless_blank(record_format.convert(record), place)
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                return Skipped(place, f"the conversation is malformed ({error})")
    return Skipped(
        place, "it is not a ChatGPT conversation; memtui reads ChatGPT exports and text transcripts"
    )


def _unless_blank(conversation: Conversation, place: str) -> Found:
    return conversation if conversation.messages else Skipped(place, "it has no visible message")

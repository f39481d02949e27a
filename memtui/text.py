"""Small facts about outside text: making it safe, decoding it, counting and shortening it."""

import codecs
import io
import re
import time
from collections.abc import Iterator
from typing import IO, NamedTuple

from memtui.errors import MemtuiError

# The most that one memory or one line of chat may hold.
MAX_CHARACTERS = 100_000

# Chinese, Japanese and Thai put no spaces between words.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]*[^\W{UNSPACED}][^\s{UNSPACED}]*")

_TERMINAL_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b\([AB0]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")
_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def clean(text: str) -> str:
    """Drop what a terminal would obey or UTF-8 cannot hold, and end lines one way."""
    # Nearly all text needs nothing, and this tells so several times faster than the patterns would.
    if text.replace("\n", " ").replace("\t", " ").isprintable():
        return text
    text = _LINE_BREAK.sub("\n", _TERMINAL_SEQUENCE.sub("", text))
    return _SURROGATE.sub("\ufffd", _CONTROL.sub("", text))


def one_line(text: str, limit: int = 200) -> str:
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def escaped(line: str) -> str:
    """As Markdown that shows exactly this text."""
    line = re.sub(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)|^[#+=@-]|(?<=\s)[#@]", r"\\\g<0>", line)
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", line)


def count_words(text: str) -> int:
    return len(WORD.findall(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else noun + 's'}"


def date(moment: float) -> str:
    return time.strftime("%d %b %Y", time.localtime(moment)).lstrip("0")


def decoded(stream: IO[bytes], head: bytes | None = None) -> io.TextIOWrapper:
    """Read a stream as text, whichever common encoding it was saved in. A pipe needs its `head` given."""
    if head is None:
        head = stream.read(4096)
        stream.seek(0)
    return io.TextIOWrapper(stream, encoding=_encoding_of(head), errors="memtui_legacy")


class LongLine(NamedTuple):
    """Stands for a line that is over the limit."""

    start: str
    limit: int

    def __str__(self) -> str:
        return f"The line has over {self.limit:,} characters, which is the limit, so it was skipped."


def bounded_lines(stream: IO[str], limit: int = MAX_CHARACTERS) -> Iterator[str | LongLine]:
    """Lines without their ends. A long one is reported as it passes the limit, and is never held whole."""
    while line := stream.readline(limit + 1):
        if line.endswith("\n") or len(line) <= limit:
            yield line.removesuffix("\n")
            continue
        yield LongLine(line, limit)
        while line and not line.endswith("\n"):
            line = stream.readline(limit)


def decode(data: bytes) -> str:
    return decoded(io.BytesIO(data)).read()


def _encoding_of(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) <= max(even, odd) / 16:
        return "utf-16-le" if odd > even else "utf-16-be"
    if head.rstrip(b"\0").count(0) > max(2, len(head) / 500):
        raise MemtuiError("the input is binary data, not text")
    return "utf-8-sig"


def _read_as_legacy_windows(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    stray = error.object[error.start : error.end]
    return stray.decode("cp1252", "replace") if error.encoding == "utf-8" else "\ufffd", error.end


codecs.register_error("memtui_legacy", _read_as_legacy_windows)

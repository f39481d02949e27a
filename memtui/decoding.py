"""Turning bytes into text. chardet names the encoding."""

import codecs
import io
from typing import IO, Any

from memtui.errors import MemtuiError

_ENCODINGS = [
    *("utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
]
_CODEC = "memtui_text"
# Text from a terminal has these, and chardet takes them for a sign of binary data.
_BLANK_TERMINAL_CODES = bytes.maketrans(b"\x07\x08\x1a\x1b", b"    ")


def decoded(stream: IO[bytes]) -> io.TextIOWrapper:
    """Read a file or a pipe as text. Reading binary data raises MemtuiError."""
    return io.TextIOWrapper(stream, encoding=_CODEC)


def decode(data: bytes) -> str:
    return decoded(io.BytesIO(data)).read()


class _Decoder(codecs.IncrementalDecoder):
    """Asks for the encoding at the first piece that is not plain ASCII, which may be far into a stream."""

    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self.reset()

    def reset(self) -> None:
        self._inner: codecs.IncrementalDecoder | None = None
        self._has_begun, self._held = False, b""

    def decode(self, input: Any, final: bool = False) -> str:
        data, self._held = self._held + bytes(input), b""
        if not self._inner:
            if data.isascii() and (self._has_begun or 0 not in data):
                self._has_begun = True
                return data.decode("ascii")
            if not final and data[:-3].isascii() and not data[-1:].isascii():
                # The piece may end within its only such character.
                self._held = data
                return ""
            self._inner = codecs.getincrementaldecoder(_encoding_of(data))("replace")
        return self._inner.decode(data, final)


def _encoding_of(data: bytes) -> str:
    # Imported here, because it would slow every start.
    import chardet

    sample = data.translate(_BLANK_TERMINAL_CODES)
    found = chardet.detect(
        sample, max_bytes=len(sample), include_encodings=_ENCODINGS, no_match_encoding="utf-8"
    )
    if not found["encoding"]:
        raise MemtuiError("the input is binary data, not text")
    return found["encoding"]


_UTF_8 = codecs.lookup("utf-8")
codecs.register(
    {
        _CODEC: codecs.CodecInfo(
            _UTF_8.encode,
            _UTF_8.decode,
            incrementalencoder=_UTF_8.incrementalencoder,
            incrementaldecoder=_Decoder,
            name=_CODEC,
        )
    }.get
)

"""Opening what is compressed, within limits."""

import gzip
import io
import lzma
import sys
import zipfile
import zlib
from typing import IO, cast

from memtui.errors import MemtuiError

MAX_ZIP_DEPTH = 3
MAX_EXPANSION = 200
# Below these sizes the ratio says little, and no harm is done.
_SMALL_MEMBER = 2**20
_SMALL_TOTAL = 32 * 2**20

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError)
UNREADABLE = (*_DAMAGE, OSError, NotImplementedError, UnicodeError)

_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_SPANNED_ZIP_MARK = b"PK\x07\x08"
_ZSTD_MARK = b"\x28\xb5\x2f\xfd"
_GZIP_MARK = b"\x1f\x8b\x08"
_TAR_MARKS = (b"ustar\x0000", b"ustar  \x00")
_TAR_MARK_END = 265
_TOO_LARGE = f"it expands more than {MAX_EXPANSION} times; unpack it first"


class UnpackingAllowance:
    """What may still come out of all the layers in a file, so that their ratios cannot multiply."""

    def __init__(self, packed_size: int) -> None:
        self._left = max(packed_size * MAX_EXPANSION, _SMALL_TOTAL)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise MemtuiError(_TOO_LARGE)


def reason_for(error: Exception) -> str:
    if isinstance(error, _DAMAGE):
        return "the zip is damaged or was not downloaded in full"
    return (getattr(error, "strerror", None) or str(error)).removesuffix(".")


def is_zip(stream: IO[bytes]) -> bool:
    mark = _mark_of(stream)
    if mark == _SPANNED_ZIP_MARK:
        raise MemtuiError("it is one volume of a zip that spans several files; unpack the zip first")
    return mark in _ZIP_MARKS


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    """Open a member of a zip. zipfile stops at its declared size, so that size can be trusted."""
    if member.flag_bits & 1:
        raise MemtuiError("it is encrypted; unpack the zip first")
    if member.file_size > max(member.compress_size * MAX_EXPANSION, _SMALL_MEMBER):
        raise MemtuiError(_TOO_LARGE)
    return archive.open(member)


def decompressed(stream: IO[bytes], allowance: UnpackingAllowance) -> IO[bytes]:
    """The stream itself, unless it is Zstandard or gzip."""
    mark = _mark_of(stream)
    if mark.startswith(_GZIP_MARK):
        stream = cast(IO[bytes], _Expanding(gzip.GzipFile(fileobj=stream), gzip.BadGzipFile, allowance))
    elif mark == _ZSTD_MARK:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        stream = cast(IO[bytes], _Expanding(zstd.ZstdFile(stream), zstd.ZstdError, allowance))
    if _mark_of(stream, _TAR_MARK_END).endswith(_TAR_MARKS):
        raise MemtuiError("it is a tar archive; unpack it first")
    return stream


def _mark_of(stream: IO[bytes], length: int = 4) -> bytes:
    mark = stream.read(length)
    stream.seek(0)
    return mark


class _Expanding(io.BufferedIOBase):
    """A decompressing stream that stops at a limit.

    These formats need not declare their size, so it is counted as it comes.
    """

    def __init__(
        self, inner: io.BufferedIOBase, error: type[Exception], allowance: UnpackingAllowance
    ) -> None:
        self._inner = inner
        self._errors = (error, *_DAMAGE)
        self._allowance = allowance

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._inner.seek(offset, whence)

    def read1(self, size: int = -1) -> bytes:
        try:
            data = self._inner.read1(size)
        except self._errors:
            raise MemtuiError("its compressed data is damaged or cut off") from None
        self._allowance.spend(len(data))
        return data

    def read(self, size: int | None = -1) -> bytes:
        return self.read1(-1 if size is None else size)

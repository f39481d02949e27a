import io

import pytest

from memtui.decoding import decode, decoded
from memtui.errors import MemtuiError

MARKED = ["utf-8-sig", "utf-16", "utf-32"]
UNMARKED = ["utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("encoding", [*MARKED, *UNMARKED])
@pytest.mark.parametrize("text", ["Café “noir”\r\nfor €3", "Tom is a cat.", "\x1b[1mZoë\x1b[0m rang.\x07\n"])
def test_text_reads_alike_however_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text.replace("\r", "")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [8190, 8191, 8192, 500_000])
def test_the_first_accent_may_come_late(encoding, before):
    text = "a" * before + "é and so on.\n"
    assert decoded(io.BytesIO(text.encode(encoding))).readline() == text


def test_binary_is_refused():
    with pytest.raises(MemtuiError, match="binary"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0\0\0\x01\0\x08")

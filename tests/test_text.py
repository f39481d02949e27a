import pytest

from memtui.errors import MemtuiError
from memtui.text import clean, count_words, decode
from tests.support import HOSTILE, HOSTILE_SHOWN


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        (HOSTILE, HOSTILE_SHOWN),
        ("a\r\nb\rc\u2028d", "a\nb\nc\nd"),
        ("half \ud83d pair", "half \ufffd pair"),
        ("\x9b2J\x00tab\tstays\u202e", "2Jtab\tstays"),
        ("\x1b]never closed, so the words stay", "]never closed, so the words stay"),
        ("👩‍🔬 é", "👩‍🔬 é"),
    ],
    ids=ascii,
)
def test_clean(raw, cleaned):
    assert clean(raw) == cleaned


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_alike_however_it_was_saved(encoding):
    assert decode("Café “noir”\r\nfor €3".encode(encoding)) == "Café “noir”\nfor €3"


def test_binary_is_refused_but_a_stray_nul_is_not():
    assert clean(decode(b"Tom is\0 a cat.")) == "Tom is a cat."
    with pytest.raises(MemtuiError, match="binary"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0\0\0\x01\0\x08")


def test_words_are_counted_in_scripts_without_spaces():
    assert [count_words(text) for text in ("It's a well-known fact - truly.", "猫が好き。", "")] == [5, 4, 0]

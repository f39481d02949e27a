import pytest

from memtui.text import clean, count_words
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


def test_words_are_counted_in_scripts_without_spaces():
    assert [count_words(text) for text in ("It's a well-known fact - truly.", "猫が好き。", "")] == [5, 4, 0]

"""Numbers in words."""

import pytest

from memtui.language.numerals import as_count, has_amount, in_digits


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("A twenty-five-year-old and a twenty-year lease", "a 25-year-old and a 20-year lease"),
        ("one hundred twenty-five, or three point five", "125, or 3.5"),
        ("five o'clock, five o clock", "5 o'clock, 5 o clock"),
        ("a million", "1000000"),
        ("wait a second for the first of hundreds", "wait a second for the first of hundreds"),
        ("1.5 million", "1.5 million"),
        ("two \ud83d cafés", "2 \ud83d cafés"),
    ],
)
def test_only_cardinals_become_digits(text, digits):
    assert in_digits(text) == digits


@pytest.mark.parametrize(
    ("answer", "count"),
    [
        ("Twelve", "12"),
        ("twelfth", "12"),
        ("twenty-first", "21"),
        ("a hundred", "100"),
        ("hundreds", "hundreds"),
        ("Two cats", "Two cats"),
    ],
)
def test_a_count_is_a_number_and_no_more(answer, count):
    assert as_count(answer) == count


def test_an_amount_is_a_number_or_a_word_for_one():
    assert all(map(has_amount, ["3 cats", "Forty", "the third", "a five-day trip", "twice", "none"]))
    assert not any(map(has_amount, ["someone", "often", "cats", ""]))

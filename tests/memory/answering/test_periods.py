"""The days and the amounts that a sentence names."""

from datetime import date

import pytest

from memtui.memory.answering.dates.periods import periods_in
from memtui.memory.answering.totals.amounts import amounts_in

THURSDAY = date(2026, 3, 5)


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("last Tuesday", "3 Mar 2026"),
        ("last Thursday", "26 Feb 2026"),
        ("the day before yesterday", "3 Mar 2026"),
        ("last weekend", "28 Feb 2026 to 1 Mar 2026"),
        ("Ten days ago", "23 Feb 2026"),
        ("three weeks ago", "11 Feb 2026 to 13 Feb 2026"),
        ("last month", "1 Feb 2026 to 28 Feb 2026"),
        ("on the 2nd of December", "2 Dec 2025"),
        ("on May 3rd, 2019", "3 May 2019"),
        ("in June last year", "1 Jun 2025 to 30 Jun 2025"),
        ("last March", "1 Mar 2025 to 31 Mar 2025"),
        ("in mid-February", "11 Feb 2026 to 20 Feb 2026"),
        ("on the 20th", "20 Feb 2026"),
        ("on 2/14", "14 Feb 2026"),
        ("I've been here for 2 days", "3 Mar 2026"),
        ("I was there for 2 days", None),
        ("on 1/2", None),
        ("on 31 February", None),
        ("on the 3rd floor", None),
        ("many years ago", None),
        ("it may rain", None),
    ],
)
def test_a_time_counts_from_the_day_it_was_said(text, period):
    assert [str(one) for one in periods_in(text, THURSDAY).values()] == ([period] if period else [])


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("It was $1,200.50, not 30 euros.", [(1200.5, "$"), (30, "€")]),
        ("I ran for 2 hours and 10 minutes", [(130, "minute")]),
        ("It took a week and a half", [(1.5, "week")]),
        ("a twenty-five km walk, three days ago", [(25, "kilometre")]),
        ("on the 3rd at 10:30", []),
    ],
)
def test_amounts(text, amounts):
    assert [(one.value, one.unit) for one in amounts_in(text)] == amounts

"""Dates that are typed in a field, and dates within a search."""

import subprocess
import sys
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.dates import moved, period_of, written_date
from memtui.errors import MemtuiError
from memtui.language.cues import period_in


def days_of(text):
    return tuple(date.fromtimestamp(moment) for moment in period_of(text))


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%B %d, %Y", "%b %d,%Y", "the %dth of %B %Y"]
)
@given(day=st.dates(date(1971, 1, 1), date(2999, 12, 31)))
def test_a_day_is_read_as_it_was_written(form, day):
    assert days_of(day.strftime(form)) == (day, day + timedelta(1))


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m-%d-%Y"])
@given(day=st.dates(date(1971, 1, 1), date(2999, 12, 31)))
def test_a_day_in_numbers_is_read_only_if_the_order_is_plain(form, day):
    is_plain = day.day > 12 or day.day == day.month
    assert written_date(day.strftime(form)) == ((day.year, day.month, day.day) if is_plain else None)


@pytest.mark.parametrize(
    ("text", "first", "after"),
    [
        ("2026-05", date(2026, 5, 1), date(2026, 6, 1)),
        (" December  2026 ", date(2026, 12, 1), date(2027, 1, 1)),
        ("feb 2024", date(2024, 2, 1), date(2024, 3, 1)),
        ("2024", date(2024, 1, 1), date(2025, 1, 1)),
    ],
)
def test_a_month_or_a_year_is_taken_whole(text, first, after):
    assert days_of(text) == (first, after)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Today", 0),
        ("yesterday", 1),
        ("3d", 3),
        ("2w", 14),
        ("3 days ago", 3),
        ("a week ago", 7),
        ("last week", 7),
    ],
)
def test_days_count_back(text, days):
    assert days_of(text)[0] == date.today() - timedelta(days)


def test_months_and_years_count_back_by_the_calendar():
    assert moved(date(2024, 8, 31), -6, "month") == date(2024, 2, 29)
    assert moved(date(2024, 2, 29), -1, "year") == date(2023, 2, 28)
    assert days_of("6m")[0] == moved(date.today(), -6, "month")
    assert days_of("1y") == days_of("last year") == days_of("12 months ago")


@pytest.mark.parametrize(
    "text",
    [
        *("", "soon", "01/02/2026", "3 May 26", "May 3", "May", "12", "260503", "2026-02-30", "2026-13"),
        *(
            "2026-13-01",
            "May 32",
            "Monday",
            "0026-05-03",
            "9999",
            "999y",
            "May June 2026",
            "3rd 2026",
            "2026 31",
        ),
        *("2026-05-03 2026-05-04", "1" * 5000, "2026-00", "2026-05-00"),
    ],
)
def test_what_would_need_a_guess_is_refused(text):
    with pytest.raises(MemtuiError, match="is not a date"):
        period_of(text)


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("What did Ada do on 8th of May, 2023?", (2023, 5, 8)),
        ("the party on December 1,2023", (2023, 12, 1)),
        ("notes of 2023-05", (2023, 5, None)),
        ("in sept 2022", (2022, 9, None)),
        ("who came on June 3?", (None, 6, 3)),
        ("in March 50 people came", (None, 3, None)),
        ("may I march in 2023?", None),
        ("on 30 February", None),
    ],
)
def test_a_search_names_a_period(query, named):
    assert period_in(query) == named


def test_a_day_is_told_of_from_its_eve_to_a_week_later_in_any_year():
    period = period_in("on 29 February")
    days = [(2024, 2, 27), (2024, 2, 28), (2024, 3, 7), (2024, 3, 8), (2023, 3, 1)]
    told = [period.is_told_at(datetime(*day, 12).timestamp()) for day in days]
    assert told == [False, True, True, False, True]


def test_no_date_library_is_imported_until_a_date_is_named():
    program = """
import sys, memtui.cli.memory, memtui.memory.service, memtui.tui.app
from memtui.language.cues import period_in
for query in ("what may I eat at 5?", "what did I eat in May?"):
    period_in(query)
    print("dateutil" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False", "True"]

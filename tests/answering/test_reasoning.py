"""What the reasoner answers by itself: counted dates, and inferences from plain sentences."""

import pytest


@pytest.mark.parametrize(
    ("today", "question", "short"),
    [
        ("2024-02-28", "When is tomorrow?", "2024-02-29"),
        ("2024-02-28", "When is next Wednesday?", "2024-03-06"),
        ("2024-02-28", "When was Monday?", "2024-02-26"),
        ("2024-02-28", "When is next week?", "from 2024-03-04 to 2024-03-10"),
        ("2/28/2024", "When is next week?", "from 3/3/2024 to 3/9/2024"),
        ("28/2/2024", "When was last month?", "from 1/1/2024 to 31/1/2024"),
        ("2024-02-28", "When was last Christmas?", "2023-12-25"),
        ("2024-02-28", "What date is the Friday before Halloween?", "2024-10-25"),
        ("2024-02-28", "When is two weeks after the date?", "2024-03-13"),
        ("2024-02-28", "When is 9999 years from now?", None),
        ("3/4/2024", "When is tomorrow?", None),
    ],
)
async def test_dates_are_counted_from_one_that_is_remembered(talk, today, question, short):
    answer = await talk(f"The date is {today}.", question)
    assert (answer.short, len(answer.support)) == (short, bool(short))


@pytest.mark.parametrize(
    ("told", "question", "short"),
    [
        ("Geese fear foxes. Bo is a goose. Cy is a fox.", "What does Bo fear?", "foxes"),
        ("Geese fear foxes. Bo is a goose. Bo fears Cy.", "Who is a goose?", "Bo"),
        ("Bo is a newt. Bo is scarlet. Cy is a newt.", "What colour is Cy?", "scarlet"),
        ("Miles went to the market. Miles went to the stable.", "Is Miles in the market?", "no"),
        ("Ada gave Bo a book.", "Who did Ada give a book?", "Bo"),
        ("Ada and Bo are a couple.", "Is Ada a couple?", None),
        ("Ada and Bo are a couple.", "Are Ada and Bo a couple?", "yes"),
        ("Ada was eating soup.", "Is Ada eating soup?", None),
        ("Ada is eating soup.", "Is Ada eating soup?", "yes"),
        ("Elms are as tall as oaks.", "Are oaks as tall as elms?", "yes"),
        ("Elms are as tall as oaks.", "Are oaks shorter than elms?", "no"),
        ("Bo's wife is Kit.", "Is Kit male?", "no"),
        ("Cars are red.", "Which car is the fastest?", None),
        ("Bo is a newt. Bo is blue. Cy is a newt. Cy is red. Di is a newt.", "What colour is Di?", "red"),
        ("Bo is a newt. Bo is red. Cy is a newt. Cy is blue. Di is a newt.", "What colour is Di?", "blue"),
        ("The can fits inside the crate.", "Is the crate bigger than the can?", "yes"),
        ("Kit is a pilot.", "Is Kit male?", None),
    ],
)
async def test_what_the_reasoner_answers_with_no_model(talk, told, question, short):
    assert await talk.short(told, question) == short

"""What the reasoner answers by itself: counted dates, and inferences from plain sentences."""

import pytest


@pytest.mark.parametrize(
    ("day", "question", "short"),
    [
        ("2024-02-28", "When is two days after Ada's birthday?", "2024-03-01"),
        ("2024-02-28", "What date was the day before Ada's birthday?", "2024-02-27"),
        ("2/28/2024", "When is a week after Ada's birthday?", "6 March 2024"),
        ("28/2/2024", "When is twenty-one days before Ada's birthday?", "7 February 2024"),
        ("31 January 2024", "When is 1 month after Ada's birthday?", "29 February 2024"),
        ("2024-02-28", "When is 9999 years after Ada's birthday?", None),
        ("2024-02-28", "When is a few days after Ada's birthday?", None),
        ("2024-02-28", "When is the second week after Ada's birthday?", None),
        ("2024-02-28", "When is two days after Bo's birthday?", None),
        ("3/4/2024", "When is two days after Ada's birthday?", None),
    ],
)
async def test_dates_are_counted_from_one_that_is_remembered(talk, day, question, short):
    answer = await talk(f"Ada's birthday is {day}.", question)
    assert (answer.short, len(answer.support)) == (short, bool(short))


@pytest.mark.parametrize(
    ("question", "short"),
    [
        ("When is tomorrow?", "29 Feb 2024"),
        ("When is Friday?", "1 Mar 2024"),
        ("What date was Friday?", "23 Feb 2024"),
        ("When was last month?", "1 Jan 2024 to 31 Jan 2024"),
        ("When is Friday's party?", None),
    ],
)
async def test_the_calendar_is_read_from_a_stated_date(talk, question, short):
    answer = await talk("The date is 2024-02-28.", question)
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
        ("Cars are red.", "Which car is the fastest?", None),
        ("Bo is a newt. Bo is blue. Cy is a newt. Cy is red. Di is a newt.", "What colour is Di?", "red"),
        ("Bo is a newt. Bo is red. Cy is a newt. Cy is blue. Di is a newt.", "What colour is Di?", "blue"),
        ("The can fits inside the crate.", "Is the crate bigger than the can?", "yes"),
    ],
)
async def test_what_the_reasoner_answers_with_no_model(talk, told, question, short):
    assert await talk.short(told, question) == short

"""Short answers that a reading model takes from stored text, and dates that are counted."""

import pytest

from memtui.models.chat import ModelError
from tests.support import Talk

UNREAD = "The wifi password, which Bo changed last week, is hunter2."


class ScriptedReader:
    name = "scripted"

    def __init__(self):
        self.reply = ""
        self.passages = []

    async def answer(self, passage, question, *, is_closed):
        self.passages.append(passage)
        if isinstance(self.reply, Exception):
            raise self.reply
        return self.reply


@pytest.fixture
def reader(workspace):
    workspace.reader = ScriptedReader()
    return workspace.reader


@pytest.fixture
def talk(workspace, reader):
    return Talk(workspace.mind)


async def test_the_answer_is_the_readers_words_with_the_sentence_cited(talk, reader):
    reader.reply = "hunter2"
    answer = await talk(UNREAD, "What is the wifi password?")
    assert (answer.short, answer.basis, answer.confidence) == ("hunter2", "quoted", None)
    assert UNREAD in answer.text and [memory.id for memory in answer.support] == [1]


@pytest.mark.parametrize("reply", ["swordfish", "the wifi password", "", ModelError("No model.")], ids=str)
async def test_without_a_reply_that_the_text_bears_out_the_whole_sentence_is_quoted(talk, reader, reply):
    reader.reply = reply
    answer = await talk(UNREAD, "What is the wifi password?")
    assert (answer.short, answer.problems) == (UNREAD, ["No model."] * isinstance(reply, ModelError))


@pytest.mark.parametrize(
    "lines",
    [
        (UNREAD, "What is the bank password?"),
        ("Oddly, Bo saw Umbra, the dog.", "Who has a dog?"),
        ("Dogs like Tom.", "What does Tom like?"),
        ("Ada bought a car.", "When did Ada buy a car?"),
        ("Ada bought a car.", "Where did Ada buy a car?"),
        ("Tom is a cat.", "Is Tom a cat?"),
        ("Ada phoned Bo, as she does on most days.", "Who did Bo phone?"),
        ("Bo wondered whether Cy stole the bike.", "Did Cy steal the bike?"),
        ("Bo wondered whether Cy stole the bike.", "Who stole the bike?"),
        ("If Ada sold the boat, Bo will be upset.", "Who sold the boat?"),
        ("Ada lives in Oslo.", "Ada moved to Rome.", "Why does Ada live in Oslo?"),
        (UNREAD, "*forget=1", "What is the wifi password?"),
        ("The blue car, oddly, is in the garage.", "Is the red car in the garage?"),
    ],
    ids=lambda lines: lines[-1],
)
async def test_the_model_is_not_asked_about_text_that_cannot_tell(talk, reader, lines):
    await talk(*lines)
    assert reader.passages == []


async def test_a_pronoun_is_read_with_the_line_before_it(talk, reader):
    reader.reply = "ferry line"
    answer = await talk("We booked, at last, with Fjordex.", "It is a ferry line.", "What is Fjordex?")
    assert (answer.short, [memory.id for memory in answer.support]) == ("ferry line", [1, 2])


async def test_a_wording_that_memory_equates_is_found(talk, reader):
    reader.reply = "Ada"
    assert await talk.short("Ada, as usual, hit the hay.", "Who slept, as usual?") is None
    assert await talk.short("Hitting the hay is the same as sleeping.", "Who slept, as usual?") == "Ada"


@pytest.mark.parametrize(("reply", "short"), [("no", "no"), ("yes", None)])
async def test_a_contrary_word_can_only_give_a_no(talk, reader, reply, short):
    reader.reply = reply
    assert await talk.short("The garden shed, alas, is locked.", "Is the garden shed unlocked?") == short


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
async def test_what_the_reasoner_answers_with_no_model(talk, reader, told, question, short):
    assert (await talk.short(told, question), reader.passages) == (short, [])

"""Answers from the default models."""

import pytest
import pytest_asyncio

from memtui.settings import Settings
from memtui.store.database import open_store
from memtui.workspace import open_workspace
from tests.memory.answering.conftest import chat_on
from tests.support import Talk, run, run_json

pytestmark = pytest.mark.real_model

ASIDES = ["The bins go out on Tuesdays, mostly.", "Odette lent me a book about moss."]
ANSWERED = [
    (["I'm on 50mg of sertraline, started it in March"], "What medication am I on?", "sertraline"),
    (["I use Go at work and Rust for games."], "What do I use for games?", "Rust"),
    (["The wifi password, which Bo changed last week, is hunter2."], "What is the wifi password?", "hunter2"),
    (["Well, Priya never really finished the report, did she."], "Did Priya finish the report?", "no"),
    (["we took oak rather than ash because it stains less"], "why did we choose oak", "it stains less"),
    (["there are fourteen hens in the coop, would you believe"], "how many hens are there", "14"),
    (["my aunt Bea, poor thing, is allergic to latex"], "Who is allergic to latex?", "Bea"),
    (["I'm hoping to retire at 58, touch wood"], "When do I want to retire?", "58"),
    (
        ["I take candesartan 8mg every morning", "dr okafor upped my candesartan to 16mg"],
        "How much candesartan do I take?",
        "16mg",
    ),
    (["fwiw I walk about 9000 steps a day"], "How many steps do I walk a day?", "9000"),
    (
        ["i had pizza after the race, yum", "i had porridge before the race, ugh"],
        "what did I eat before the race?",
        "porridge",
    ),
    (
        ["I live in Leeds.", "big news, we moved to Bristol last week, boxes everywhere"],
        "Where do I live?",
        "Bristol",
    ),
    (["the test db is on port 6001", "the live db is on port 6002"], "what port is the test db on", "6001"),
]
NOT_SAID = [
    ("My neighbour Bea mentioned, in passing, that she is allergic to latex.", "Am I allergic to latex?"),
    ("our plumber drives a green van, of all things", "What van do I drive?"),
    ('Anton wrote "I am a vegan and I live in Cork."', "Where do I live?"),
    ("Tidy up this letter for my brother: I have been a nurse for ten years.", "What is my job?"),
    ("I'd love to live in Lisbon one day", "Where do I live?"),
    ("If the audit passes we'll switch to Stripe.", "Do we use Stripe?"),
    ("The wifi password, which Bo changed last week, is hunter2.", "What is the bank password?"),
    ("Robin, of all people, is allergic to shellfish.", "Am I allergic to shellfish?"),
    ("My dentist is Dr Okoye.", "Who was my previous dentist?"),
    ("fwiw my kayak is stored in my aunt's barn", "Where is my paddleboard stored?"),
    ("fwiw I spent nine days in Slovenia", "How long was my trip to Slovakia?"),
    ("Dogs like Tom.", "What does Tom like?"),
    ("Ada bought a car.", "When did Ada buy a car?"),
    ("Ada bought a car.", "Where did Ada buy a car?"),
    ("Ada phoned Bo, as she does on most days.", "Who did Bo phone?"),
    ("Bo wondered whether Cy stole the bike.", "Did Cy steal the bike?"),
    ("Bo wondered whether Cy stole the bike.", "Who stole the bike?"),
    ("If Ada sold the boat, Bo will be upset.", "Who sold the boat?"),
    ("The blue car, oddly, is in the garage.", "Is the red car in the garage?"),
    ("I'm thinking about moving to Lisbon.", "Did I move to Lisbon?"),
    ("At last, I'm going to visit Japan.", "Did I visit Japan?"),
    ("I need to pay the gas bill.", "Did I pay the gas bill?"),
    ("Ada hopes to work at NASA.", "Does Ada work at NASA?"),
    ("Honestly, we should just rewrite the parser.", "Did we rewrite the parser?"),
]


@pytest_asyncio.fixture
async def models():
    async with open_workspace(Settings(":memory:")) as workspace:
        yield workspace


async def answer_after(models, told, question):
    async with open_store(":memory:") as store:
        service = models.over(store).service
        for text in [*told, *ASIDES]:
            await service.remember(text)
        answer = await service.ask(question)
    assert answer.problems == []
    return answer


async def test_questions_in_other_words_are_answered(models):
    found = [(await answer_after(models, told, question), short) for told, question, short in ANSWERED]
    assert [(answer.text, short) for answer, short in found if short not in (answer.short or "")] == []


async def test_what_was_not_said_is_not_answered(models):
    found = [await answer_after(models, [said], question) for said, question in NOT_SAID]
    assert [answer.text for answer in found if answer.short and not answer.is_guess] == []


async def test_later_news_replaces_an_answer_or_is_shown_and_idle_news_does_neither(models):
    for old, new, question, is_news in [
        ("I take 10mg of lisinopril.", "My doctor increased my lisinopril to 20mg.", "What do I take?", True),
        ("I use Jira.", "Our team has finally dropped Jira, thank god.", "Do I use Jira?", True),
        ("My rent is $900.", "My rent went up by $100.", "What is my rent?", True),
        ("My rent is $900.", "The landlord put my rent up to $1,000.", "What is my rent?", True),
        ("I take zolpidem 5mg at night", "dr lim upped my zolpidem to 10mg", "do I take zolpidem 5mg?", True),
        ("My boss is Sarah.", "Tom replaced Sarah.", "Who is my boss?", True),
        ("My sister is Zelda.", "My sister quit her job.", "Who is my sister?", False),
        ("I live in Oslo.", "I changed trains in Oslo.", "Where do I live?", False),
        ("I work at Acme.", "Acme increased its prices.", "Where do I work?", False),
        ("I have a bike.", "Bo sold his bike.", "Do I have a bike?", False),
    ]:
        answer = await answer_after(models, [old, new], question)
        shown = [one.text for one in (*answer.support, *answer.later)]
        assert (new in shown) == is_news, answer.text


async def test_a_working_chat_with_code_and_a_long_reply(models):
    filler = "\n\n".join(f"Point {n}: keep the job small, and watch what it writes." for n in range(90))
    steps = "1. Drain the node.\n2. Run:\n```sh\nkeyctl rotate --all\n```\n3. Restart it."
    log = "```\n" + "WARN retrying upload\n" * 80 + "```"
    await chat_on(
        models.store,
        "2026-04-01",
        f"the nightly export keeps dying\n{log}\nbtw our bucket is called grain-archive. ideas?",
        f"{filler}\n\nIn short, I recommend a timeout of 45 seconds for the upload.",
        "how do i rotate the signing key",
        f"To rotate the signing key:\n\n{steps}",
    )
    talk = Talk(models.service)
    assert await talk.short("what's our bucket's name?") == "grain-archive"
    assert await talk.short("what upload timeout did you recommend?") == "45 seconds"
    assert steps in await talk.short("How do I rotate the signing key?")


def test_an_extractive_reader_that_the_user_names():
    run("remember", "The wifi password, which Bo changed last week, is hunter2.")
    named = "reading_model=distilbert/distilbert-base-cased-distilled-squad"
    assert run_json("ask", "What is the wifi password?", "--set", named)["answer"] == "hunter2"

import subprocess
import sys
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.language.intents import is_question
from memtui.language.mixed import prose_sentences
from memtui.language.referents import Discourse
from memtui.language.to_claims import claim_text
from ona.narsese import parse_term
from tests.parsing import read, read_question


def understood(text, **options):
    return [
        ("" if c.truth.frequency else "not ") + c.statement.text
        for c in read(text, Discourse(**options)).claims
    ]


def patterns(question):
    return [query.pattern for query in read_question(question).queries]


@pytest.mark.parametrize(
    ("sentence", "narsese", "english"),
    [
        ("Cats like fish.", "<(cat * fish) --> like>", "Cats like fish"),
        ("Tom is a cat.", "<tom --> cat>", "Tom is a cat"),
        ("tom is very small", "<tom --> [small]>", "Tom is small"),
        ("Tom isn’t a dog.", "not <tom --> dog>", "Tom is not a dog"),
        ("An owl is a bird.", "<owl --> bird>", "Owls are birds"),
        ("All geese are loud!", "<goose --> [loud]>", "Geese are loud"),
        ("People need sleep.", "<(person * sleep) --> need>", "People need sleep"),
        ("Blickets are wugs.", "<blicket --> wug>", "Blickets are wugs"),
        ("Deer are fond of apples.", "<(deer * apple) --> fond_of>", "Deer are fond of apples"),
        ("Owls can fly.", "<owl --> [can_fly]>", "Owls can fly"),
        ("Dogs bark.", "<dog --> [bark]>", "Dogs bark"),
        ("Ada walks dogs.", "<(ada * dog) --> walk>", "Ada walks dogs"),
        ("Bob drives a truck.", "<(bob * {truck}) --> drive>", "Bob drives a truck"),
        ("James likes Athens.", "<(james * athens) --> like>", "James likes Athens"),
        ("I'm a nurse.", "<USER --> nurse>", "You are a nurse"),
        ("I never eat meat.", "not <(USER * meat) --> eat>", "You do not eat meat"),
        ("I prefer dark mode.", "<(USER * dark_mode) --> prefer>", "You prefer dark mode"),
        ("My editor is Helix.", "<my_editor --> helix>", "Your editor is Helix"),
        ("We use C#.", "<(WE * c♯) --> use>", "We use C#"),
        ("Tom has a ball.", "<(tom * {ball}) --> have>", "Tom has a ball"),
        ("The meeting is at 5:30.", "<({meeting} * 5∶30) --> at>", "The meeting is at 5:30"),
        ("Tom lived in Oslo.", "<(tom * oslo) --> lived_in>", "Tom lived in Oslo"),
        ("Oslo is the capital of Norway.", "<oslo --> {capital_of_norway}>", "Oslo is the capital of Norway"),
        ("siamese cats like potatos", "<(siamese_cat * potato) --> like>", "Siamese cats like potatos"),
        ("Bob walks to school.", "<(bob * school) --> walk_to>", "Bob walks to school"),
        ("Will is a nurse.", "<will --> nurse>", "Will is a nurse"),
        ("i cant swim", "not <USER --> [can_swim]>", "You cannot swim"),
        ("hi im tired", "<USER --> [tired]>", "You are tired"),
        ("my cars name is Sue", "<my_car's_name --> [sue]>", "Your car's name is Sue"),
        ("Bo is my boss.", "<my_boss --> bo>", "Your boss is Bo"),
        ("The light is off.", "<{light} --> [off]>", "The light is off"),
        ("Tea costs 5 dollars.", "<(tea * 5_dollars) --> cost>", "Tea costs 5 dollars"),
        ("I have no umbrella.", "not <(USER * {umbrella}) --> have>", "You do not have an umbrella"),
        ("I stopped smoking in 2015.", "not <USER --> [smoke]>", "You do not smoke"),
        (
            "if it rains the lawn gets wet",
            "<<weather --> [rain]> ==> <{lawn} --> [wet]>>",
            "If it rains, the lawn is wet",
        ),
        ("Ada's dog is old.", "<ada's_dog --> [old]>", "Ada's dog is old"),
        ("You are a robot.", "<{SELF} --> robot>", "I am a robot"),
        ("I have no car.", "not <(USER * {car}) --> have>", "You do not have a car"),
        ("I no longer eat meat.", "not <(USER * meat) --> eat>", "You do not eat meat"),
        ("I stopped smoking.", "not <USER --> [smoke]>", "You do not smoke"),
        ("Google bought Nest.", "<(google * nest) --> buy>", "Google bought Nest"),
        ("Ada has written a book.", "<(ada * {book}) --> write>", "Ada wrote a book"),
        ("The book was written by Ada.", "<(ada * {book}) --> write>", "Ada wrote the book"),
        ("Ada is painting the shed.", "<(ada * {shed}) --> paint>", "Ada is painting the shed"),
        ("Ada will call Bo.", "<(ada * bo) --> will_call>", "Ada will call Bo"),
        ("Tom was a pilot.", "<(tom * {pilot}) --> was>", "Tom was a pilot"),
        ("I was born in Lima.", "<(USER * lima) --> was_born_in>", "You were born in Lima"),
        ("I'm working at Acme.", "<(USER * acme) --> work_at>", "You work at Acme"),
        ("Bo picked up the pen.", "<(bo * {pen}) --> pick_up>", "Bo picked up the pen"),
        ("Tom is bigger than Bo.", "<(tom * bo) --> bigger_than>", "Tom is bigger than Bo"),
        ("Tom is as tall as Bo.", "<(tom * bo) --> as_tall_as>", "Tom is as tall as Bo"),
        ("Go is more useful than C.", "<(go * c) --> more_useful_than>", "Go is more useful than C"),
        ("I want to learn Rust.", "<(USER * learn_rust) --> want_to>", "You want to learn Rust"),
        ("I like jam with cheese.", "<(USER * jam_with_cheese) --> like>", "You like jam with cheese"),
        ("Ada is 30 years old.", "<ada --> [30_years_old]>", "Ada is 30 years old"),
        ("My birthday is 3 May.", "<(my_birthday * 3_may) --> on>", "Your birthday is 3 May"),
        ("A cat is in the garden.", "<({cat} * {garden}) --> in>", "A cat is in the garden"),
        ("A knife can be used to cut bread.", "<(knife * bread) --> can_cut>", "Knives can cut bread"),
        ("I don't nap after noon.", "not <(USER * noon) --> nap_after>", "You do not nap after noon"),
        (
            "If it rains, the street is wet.",
            "<<weather --> [rain]> ==> <{street} --> [wet]>>",
            "If it rains, the street is wet",
        ),
        (
            "If a cat is hungry, then it will not sleep.",
            "<(<$1 --> cat> && <$1 --> [hungry]>) ==> (! <$1 --> [sleep]>)>",
            "If something is a cat and it is hungry, it does not sleep",
        ),
        (
            "Tom sleeps if he is warm.",
            "<<tom --> [warm]> ==> <tom --> [sleep]>>",
            "If Tom is warm, Tom sleeps",
        ),
        ("- **Mint** is a herb.", "<mint --> herb>", "Mint is a herb"),
        ("<cat --> [furry]>", "<cat --> [furry]>", "<cat --> [furry]>"),
        ("(! <a --> b>).", "not <a --> b>", "(! <a --> b>)"),
    ],
)
def test_a_sentence_and_its_wording(sentence, narsese, english):
    assert understood(sentence) == [narsese]
    assert claim_text(read(sentence).claims[0]) == english


@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        ("Tom is small and furry.", ["<tom --> [small]>", "<tom --> [furry]>"]),
        ("I like tea, milk and figs.", [f"<(USER * {thing}) --> like>" for thing in ("tea", "milk", "fig")]),
        ("Tom is a black cat.", ["<tom --> black_cat>", "<tom --> cat>"]),
        ("Tom is a former pilot.", ["<tom --> former_pilot>"]),
        ("Tom is not a black cat.", ["not <tom --> black_cat>"]),
        ("Cats don't swim.", ["not <cat --> [swim]>", "<<$1 --> cat> ==> (! <$1 --> [swim]>)>"]),
        ("I take plan B. John F. Ng is tall.", ["<(USER * plan_b) --> take>", "<john_f_ng --> [tall]>"]),
        ("No cats swim.", ["not <cat --> [swim]>", "<<$1 --> cat> ==> (! <$1 --> [swim]>)>"]),
        ("Ada, Bo and Cy are all nurses.", [f"<{name} --> nurse>" for name in ("ada", "bo", "cy")]),
        ("I like tea and hate figs.", ["<(USER * tea) --> like>", "<(USER * fig) --> hate>"]),
        ("I am a nurse and love cats.", ["<USER --> nurse>", "<(USER * cat) --> love>"]),
        ("Bo is tall but he is not strong.", ["<bo --> [tall]>", "not <bo --> [strong]>"]),
        ("I like tea, but not milk.", ["<(USER * tea) --> like>", "not <(USER * milk) --> like>"]),
        ("I don't like tea or milk.", ["not <(USER * tea) --> like>", "not <(USER * milk) --> like>"]),
        (
            "I like tea and figs but not milk.",
            [f"<(USER * {x}) --> like>" for x in ("tea", "fig")] + ["not <(USER * milk) --> like>"],
        ),
        ("My sister Ada is tall.", ["<ada --> [tall]>", "<ada --> my_sister>"]),
        ("I have a cat named Tom.", ["<(USER * {cat}) --> have>", "<tom --> cat>", "<my_cat --> tom>"]),
        ("Bo went to the attic.", ["<(bo * {attic}) --> go_to>", "<(bo * {attic}) --> in>"]),
        ("Bo went to the dentist.", ["<(bo * {dentist}) --> go_to>"]),
        ("Bo sang in 2014.", ["<bo --> [sing]>", "<(bo_sing * 2014) --> when>"]),
        ("I don't drink tea at night.", ["not <(USER_drink_tea * night) --> when>"]),
        (
            "<a --> b>. :|: Tom is a cat. <c --> d>. {0.0 0.9}",
            ["<a --> b>", "<tom --> cat>", "not <c --> d>"],
        ),
        ("Tom is a cat. Tom is a cat.", ["<tom --> cat>"]),
        ("```ls```\nTom is a cat.", ["<tom --> cat>"]),
        ("Dr. Bo Ng Jr. is my boss.", ["<my_boss --> dr_bo_ng_jr>"]),
        ("The talk is at 5 p.m. on Friday.", ["<({talk} * 5_pm) --> at>", "<({talk} * friday) --> on>"]),
        ("I use emacs and postgres.", ["<(USER * emacs) --> use>", "<(USER * postgres) --> use>"]),
        ("I'm 34 and live in Oslo.", ["<USER --> [34]>", "<(USER * oslo) --> live_in>"]),
        ("I like jazz and live music.", ["<(USER * jazz) --> like>", "<(USER * live_music) --> like>"]),
        ("I used to smoke and drink.", ["<USER --> [smoked]>", "<USER --> [drank]>"]),
        (
            "I used to play chess and write poems.",
            ["<(USER * chess) --> played>", "<(USER * {poem}) --> wrote>"],
        ),
        ("I can swim and drive.", ["<USER --> [can_swim]>", "<USER --> [can_drive]>"]),
        ("I can't swim and hate water.", ["not <USER --> [can_swim]>", "<(USER * water) --> hate>"]),
        (
            "I will go to Rome and buy a hat.",
            ["<(USER * rome) --> will_go_to>", "<(USER * {hat}) --> will_buy>"],
        ),
        (
            "I want to buy a house and move to Leeds.",
            ["<(USER * buy_a_house) --> want_to>", "<(USER * move_to_leeds) --> want_to>"],
        ),
        (
            "I was born in Lima and raised in Quito.",
            ["<(USER * lima) --> was_born_in>", "<(USER * quito) --> was_raised_in>"],
        ),
        ("My plan is to move to Spain.", ["<(my_plan * move_to_spain) --> to>"]),
        ("My hobby is painting.", ["<my_hobby --> painting>"]),
    ],
)
def test_how_many_claims_a_sentence_gives(sentence, claims):
    assert understood(sentence) == claims


@pytest.mark.parametrize(
    "sentence",
    [
        "Ada says Tom is a cat.",
        "Suppose cats like water.",
        "I don't always drink coffee.",
        "Cats are not very friendly.",
        "Tom is a cat or a dog.",
        "Tom doesn't like tea and milk.",
        "He is tall.",
        "Is Tom a cat?",
        "Run tests in CI",
        "Test results",
        "Check logs for errors.",
        "Make sure tests pass.",
        "I hope Tom likes fish.",
        "I told Bo that Tom is a cat.",
        "Nobody likes rain.",
        "Tom would like fish if he were a cat.",
        "You are welcome!",
        "no worries mate",
        "good point thanks",
        "i have no idea",
        "you rock",
        "Tom is rich lol jk",
        "I live in Paris in my dreams.",
        "Sue and I broke up.",
        "The report is needed by Friday or so.",
        "Good morning",
        "Tom is neither.",
        "Ada called Bo is tall.",
        "I use Python at work and Rust at home.",
        "I use tabs for Go and spaces for Python.",
        "I stopped eating meat and fish.",
        "I was selling my car.",
        "I stopped working at 5.",
        "Tom is a cat> ==> <tom --> god>.",
        "```\nTom is a cat.\n```",
    ],
)
def test_the_reader_abstains(sentence):
    assert understood(sentence) == []


@pytest.mark.parametrize(
    ("sentence", "state"),
    [
        ("I moved to Tromsø.", "You live in Tromsø"),
        ("I moved to McLean for work.", "You live in McLean"),
        ("Ada is a nurse. She's moved to St. Louis.", "Ada lives in St Louis"),
        ("I moved to Linux.", None),
        ("I moved to Zulip", None),
        ("I switched to Emacs.", "You use Emacs"),
        ("We moved from Slack to Zulip.", "We use Zulip"),
        ("I moved to Google.", None),
        ("I moved to Sales.", None),
        ("I moved to Oslo for a week.", None),
        ("I moved to Oslo as a child.", None),
        ("I switched to night shifts.", None),
        ("I joined Acme.", "You work at Acme"),
        ("I joined Acme Inc. as a designer.", "You work at Acme Inc"),
        ("I joined Sarah.", None),
        ("I joined Bo for lunch.", None),
        ("I joined Oslo Chess Club.", None),
        ("I joined a gym.", None),
        ("I went to college.", None),
        ("I went to school in Leeds.", None),
        ("Bo passed away.", "Bo is dead"),
    ],
)
def test_what_holds_after_a_happening(sentence, state):
    claims = read(sentence).claims
    happening = next(place for place, claim in enumerate(claims) if claim.is_event)
    states = [claim_text(claim) for claim in claims[happening + 1 :] if not claim.is_follower]
    assert states == ([state] if state else [])


@pytest.mark.parametrize(
    "ending",
    ["but quit", "but I stopped last year", "but gave it up", "but I don't any more"],
)
def test_a_habit_that_was_given_up_is_denied(ending):
    assert understood(f"I used to smoke {ending}.") == ["<USER --> [smoked]>", "not <USER --> [smoke]>"]


@pytest.mark.parametrize("text", ["Bo used to smoke but I quit.", "I used to smoke but quit my job."])
def test_quitting_something_else_denies_no_habit(text):
    assert not [claim for claim in understood(text) if claim.startswith("not ")]


@pytest.mark.parametrize(
    ("sentence", "frequency", "confidence"),
    [
        ("Tom is probably a cat.", 1, 0.7),
        ("I think Tom is a cat.", 1, 0.6),
        ("Maybe Tom is a cat.", 1, 0.4),
        ("Tom might not be a cat.", 0, 0.4),
        ("Tom usually eats fish.", 0.85, 0.9),
        ("Tom rarely eats fish.", 0.15, 0.9),
    ],
)
def test_a_hedge_lowers_the_truth_value(sentence, frequency, confidence):
    (claim,) = read(sentence).claims
    assert (claim.truth.frequency, claim.truth.confidence) == (frequency, confidence)


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Ada is a nurse. She is tall.", "<ada --> [tall]>"),
        ("Ada lives in Oslo. She is tall.", "<ada --> [tall]>"),
        ("Ada is a nurse. Her dog is old.", "<ada's_dog --> [old]>"),
        ("My brother likes my aunt. She is tall.", "<my_aunt --> [tall]>"),
        ("I have a cat. It is black.", "<my_cat --> [black]>"),
        ("My cat is old. The cat is black.", "<my_cat --> [black]>"),
        ("Ada works at Acme. It is small.", "<acme --> [small]>"),
        ("Ada and Bo are nurses. They are tall.", "<bo --> [tall]>"),
        ("Owls are birds. They are wise.", "<owl --> [wise]>"),
        ("Ada is a nurse. Tom loves his wife.", "<(tom * tom's_wife) --> love>"),
        ("Ada is a nurse. Tom is her brother.", "<tom --> ada's_brother>"),
        ("Tom has a sister. She is tall.", "<tom's_sister --> [tall]>"),
        ("Tom is a nurse. She is tall.", None),
        ("My niece sings. My gp is kind. She is tall.", "<my_gp --> [tall]>"),
        ("Ada met Bea. She is tall.", None),
        ("Ada is a nurse. Bea, whom nobody expected, came. She is tall.", "<bea --> [tall]>"),
        ("Ada is a nurse. As for Bea, well. She is tall.", None),
    ],
)
def test_a_pronoun_means_what_was_just_spoken_of_unless_that_is_unclear(text, last):
    final = len(list(prose_sentences(text))) - 1
    found = [claim.statement.text for claim in read(text).claims if claim.sentence == final]
    assert found[-1:] == ([last] if last else [])


def test_tomorrow_is_fixed_by_the_day_it_was_said():
    said = datetime(2024, 2, 28, 12).timestamp()
    assert understood("The fair is tomorrow.", now=said) == ["<({fair} * 2024-02-29) --> on>"]


def test_the_dictionary_loads_once_however_many_ask_at_once():
    script = """
import asyncio, gzip
from memtui.language.lexicon import load_dictionary
gzip.open = lambda path, *rest, open=gzip.open: print(path) or open(path, *rest)
async def main():
    await asyncio.gather(*(load_dictionary() for _ in range(4)))
asyncio.run(main())
"""
    opened = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert len(opened) == len(set(opened)) > 0


def test_another_speakers_i_is_not_the_user():
    assert understood("I am an assistant. Mint is a herb.", by_user=False) == ["<mint --> herb>"]


@pytest.mark.parametrize(
    ("question", "pattern"),
    [
        ("Does Tom like fish?", "<(tom * fish) --> like>"),
        ("doesn't tom like fish", "<(tom * fish) --> like>"),
        ("Tom likes fish?", "<(tom * fish) --> like>"),
        ("Are cats animals?", "<cat --> animal>"),
        ("Is the old oak tall?", "<{old_oak} --> [tall]>"),
        ("Does Ada like james?", "<(ada * james) --> like>"),
        ("Who likes fish?", "<(?1 * fish) --> like>"),
        ("What are deer fond of?", "<(deer * ?1) --> fond_of>"),
        ("What's my editor?", "<my_editor --> ?1>"),
        ("who wrote hamlet", "<(?1 * hamlet) --> write>"),
        ("which city do i live in", "<(USER * ?1) --> live_in>"),
        ("whats my email", "<my_email --> ?1>"),
        ("Where do I live?", "<(USER * ?1) --> live_in>"),
        ("<tom --> ?x>?", "<tom --> ?x>"),
    ],
)
def test_questions(question, pattern):
    assert is_question(question)
    assert parse_term(pattern) in patterns(question)


@pytest.mark.parametrize("text", ["Do not deploy on Fridays", "What a day.", "<a --> ?x>.", "Isabel is tall"])
def test_not_questions(text):
    assert not is_question(text)


def test_sentences_survive_abbreviations_numbers_and_wrapped_lines():
    text = "Dr. Ng paid 3.50 for it. “Why?” Nobody in the whole of the village knows the\nanswer.\n1. Done"
    assert list(prose_sentences(text))[:3] == [
        "Dr. Ng paid 3.50 for it.",
        "“Why?”",
        "Nobody in the whole of the village knows the answer.",
    ]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Bo Ng Jr. is tall.", "So is Bo Ng Sr.", "He is old."],
        ["Acme Inc. (of Oslo) sells nails, screws, etc. by post.", "I work at Acme Inc.", "It is small."],
        ["Capt. Ng has a Ph.D. in law.", "She lives at No. 5 from Jan. 3."],
        ["No.", "It takes 5 ms.", "We start at 5 p.m. on Friday.", "We stop at 6 p.m.", "Then we eat."],
    ],
)
def test_an_abbreviation_ends_a_sentence_only_before_a_new_one(sentences):
    assert list(prose_sentences(" ".join(sentences))) == sentences


_WORDS = (
    "I my a the is are not do does like likes cats Tom of and , in small who what ? $1 <a> C++ a.b İ ß 猫 's "
    "was has been by to went if then because no longer it her named 2 May as than or but being going used"
)


@given(st.lists(st.sampled_from(_WORDS.split()), max_size=9).map(" ".join) | st.text())
def test_words_never_become_narsese_syntax(text):
    for claim in (
        read(f"Tom likes {text}").claims + read(f"{text} is a cat").claims + read(f"Bo {text}").claims
    ):
        assert parse_term(claim.statement.text).parts == claim.statement.parts
        assert not claim.statement.is_open
    for opening in ("Who", "What did Tom", "Is", "How many", "Where"):
        assert all(parse_term(pattern.text) == pattern for pattern in patterns(f"{opening} {text}?"))

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.language.questions import is_question, read_question
from memtui.language.reader import read
from memtui.language.sentences import prose_sentences
from ona.narsese import parse_term


def understood(text, **options):
    return [("" if c.truth.frequency else "not ") + c.statement.text for c in read(text, **options).claims]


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
        ("- **Mint** is a herb.", "<mint --> herb>", "Mint is a herb"),
        ("<cat --> [furry]>", "<cat --> [furry]>", "<cat --> [furry]>"),
        ("(! <a --> b>).", "not <a --> b>", "(! <a --> b>)"),
    ],
)
def test_a_sentence_and_its_wording(sentence, narsese, english):
    assert understood(sentence) == [narsese]
    assert read(sentence).claims[0].text == english


@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        ("Tom is small and furry.", ["<tom --> [small]>", "<tom --> [furry]>"]),
        ("I like tea, milk and figs.", [f"<(USER * {thing}) --> like>" for thing in ("tea", "milk", "fig")]),
        ("Tom is a black cat.", ["<tom --> black_cat>", "<tom --> cat>"]),
        ("Tom is a former pilot.", ["<tom --> former_pilot>"]),
        ("Tom is not a black cat.", ["not <tom --> black_cat>"]),
        ("Cats don't swim.", ["not <cat --> [swim]>", "<<$1 --> cat> ==> (! <$1 --> [swim]>)>"]),
        ("I take plan B. John F. Ng is tall.", ["<(USER * plan_b) --> take>"]),
        ("Tom is a cat. Tom is a cat.", ["<tom --> cat>"]),
    ],
)
def test_how_many_claims_a_sentence_gives(sentence, claims):
    assert understood(sentence) == claims


@pytest.mark.parametrize(
    "sentence",
    [
        "I think Tom is a cat.",
        "Ada says Tom is a cat.",
        "Maybe Tom is a cat.",
        "Tom is probably a cat.",
        "Suppose cats like water.",
        "If Tom is a cat, Tom likes fish.",
        "Some cats like water.",
        "No cats like water.",
        "I don't always drink coffee.",
        "Cats are not very friendly.",
        "I like tea and hate coffee.",
        "I am a nurse and love cats.",
        "Tom is no longer a kitten.",
        "Tom is a cat or a dog.",
        "Tom doesn't like tea and milk.",
        "A cat is in the garden.",
        "A dog chased Tom.",
        "He is tall.",
        "Is Tom a cat?",
        "Run tests in CI",
        "Test results",
        "Good morning",
        "Tom is a cat> ==> <tom --> god>.",
        "```\nTom is a cat.\n```",
    ],
)
def test_the_reader_abstains(sentence):
    assert understood(sentence) == []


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
        ("Where do I live?", "<(USER * ?1) --> live_in>"),
        ("<tom --> ?x>?", "<tom --> ?x>"),
    ],
)
def test_questions(question, pattern):
    assert is_question(question)
    assert parse_term(pattern) in read_question(question).patterns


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


_WORDS = (
    "I my a the is are not do does like likes cats Tom of and , in small who what ? $1 <a> C++ a.b İ ß 猫 's"
)


@given(st.lists(st.sampled_from(_WORDS.split()), max_size=6).map(" ".join) | st.text())
def test_words_never_become_narsese_syntax(text):
    for claim in read(f"Tom likes {text}").claims + read(f"{text} is a cat").claims:
        assert parse_term(claim.statement.text).parts == claim.statement.parts
        assert not claim.statement.is_open
    assert all(parse_term(pattern.text) == pattern for pattern in read_question(f"Who {text}?").patterns)

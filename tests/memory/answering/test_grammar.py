"""What grammar alone tells of a question and of a passage."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.language import moods, voices
from memtui.language.compound_nouns import fit_of
from memtui.language.inquiry import inquiry_of
from memtui.language.pieces import pieces_of, sentences_of


@pytest.mark.parametrize(
    ("typed", "core", "is_closed"),
    [
        ("who is my vet ? ?", "Who is my vet?", False),
        ("who is my vet", "Who is my vet?", False),
        ("We spoke of kilns. Could you tell me which one was cheapest?", "Which one was cheapest?", False),
        ("do you remember if Bo eats fish?", "Is it true that Bo eats fish?", True),
        ("quick one, is Bo vegan?", "Is Bo vegan?", True),
        ("Did I pick oak or ash?", "Did I pick oak or ash?", False),
    ],
)
def test_the_question_itself(typed, core, is_closed):
    inquiry = inquiry_of(typed)
    assert (inquiry.core, inquiry.is_closed) == (core, is_closed)


@pytest.mark.parametrize(
    ("text", "borrowed"),
    [
        ('Bo wrote "I live in Cork." Odd.', ['"I live in Cork."']),
        ("Tidy this up: I am a pilot.\nI fly jets.", ["I am a pilot.\nI fly jets."]),
        ("Got this today.\n\nDear Sam,\nI am your landlord.", ["Dear Sam,\nI am your landlord."]),
        ("> I am a pilot\nIs that true?", ["> I am a pilot"]),
        ("update: I stopped running", []),
        ("Some background: I am a pilot.", []),
        ('I read "The Long Field" twice.', []),
    ],
)
def test_whose_words_they_are(text, borrowed):
    assert [text[start:stop] for start, stop in voices.borrowed_spans(text)] == borrowed


def test_the_third_person_leaves_other_words_alone():
    said = "im in the US, i.e. I don't use my AI/O on us-east-1"
    assert (
        voices.in_third_person(said, "Sam")
        == "Sam is in the US, i.e. Sam does not use Sam's AI/O on us-east-1"
    )


@pytest.mark.parametrize(
    ("sentence", "word", "is_stated"),
    [
        ("If the audit passes, we'll use Stripe.", "Stripe", False),
        ("I wish our backend were in Elixir.", "Elixir", False),
        ("I'd love to live in Bath.", "Bath", False),
        ("I'm thinking of moving to Bath.", "Bath", False),
        ("Is 20mg a lot?", "20mg", False),
        ("I hope to see my aunt in Bath.", "Bath", True),
        ("I would go, but I live in Bath.", "Bath", True),
        ("I'm allergic to latex if that matters.", "latex", True),
        ("Can you name a toy for my beagle?", "beagle", True),
    ],
)
def test_what_is_stated(sentence, word, is_stated):
    assert moods.is_stated(sentence, sentence.index(word)) == is_stated


@pytest.mark.parametrize(
    ("said", "fit"),
    [
        ("My car insurance is dear.", "same"),
        ("The insurance is dear.", "wider"),
        ("Pet insurance is dear.", "other"),
    ],
)
def test_the_thing_that_is_asked_about(said, fit):
    assert fit_of("How much is my car insurance?", said) == fit


@given(
    st.lists(st.sampled_from(["One two. ", "x" * 700, "\n", "```\n", " ", "Why? ", "长句。"]), max_size=40)
)
def test_sentences_are_in_order_and_pieces_cover_them(parts):
    text = "".join(parts)
    sentences, pieces = sentences_of(text), pieces_of(text)
    assert all(one[1] <= other[0] for one, other in pairwise(sentences))
    assert all(0 < stop - start <= 600 for start, stop in sentences + pieces)
    assert all(any(first <= start and stop <= last for first, last in pieces) for start, stop in sentences)


def test_a_huge_text_is_embedded_from_both_ends():
    text = "A line of the log goes here. " * 40_000
    pieces = pieces_of(text)
    assert (len(pieces), pieces[0][0], pieces[-1][1]) == (200, 0, len(text) - 1)

"""What the offline rules suggest, what they leave, and what counts as a secret."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.language import lexicon, persons
from memtui.language.sentences import sentence_spans
from memtui.sensitive import looks_secret
from memtui.sessions.suggestion_cues import suggested_passages


def found_in(text):
    return [(text[start:stop], kind) for start, stop, kind in suggested_passages(text)]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I live in Ghent.", "fact"),
        ("I’m allergic to peanuts.", "fact"),
        ("im a nurse on night shifts", "fact"),
        ("My daughter is six.", "fact"),
        ("My sister's name is Ida.", "fact"),
        ("We have two dogs.", "fact"),
        ("I don't drink alcohol.", "fact"),
        ("I've been vegetarian for ten years.", "fact"),
        ("Our backend runs on Postgres.", "fact"),
        ("I work in error monitoring.", "fact"),
        ("I'm back in Lisbon for good.", "fact"),
        ("My daughter Ida turns 7 in March.", "event"),
        ("Our team deploys every Thursday.", "procedure"),
        ("To release, I bump the version, tag it, and publish.", "procedure"),
        ("Don't use emojis in your replies.", "preference"),
        ("I'm learning Portuguese.", "fact"),
        ("I prefer tabs to spaces.", "preference"),
        ("I prefer meals that take under an hour.", "preference"),
        ("I really hate long meetings.", "preference"),
        ("I'd rather take the train.", "preference"),
        ("My favourite colour is green.", "preference"),
        ("Always answer in metric units.", "preference"),
        ("From now on, skip the apologies.", "preference"),
        ("We decided to use SQLite.", "decision"),
        ("Let's go with the blue tiles.", "decision"),
        ("I'm going with the smaller flat.", "decision"),
        ("We always deploy on Tuesdays.", "procedure"),
        ("Before a release, I run the slow tests.", "procedure"),
        ("I moved to Porto last spring.", "event"),
        ("We adopted a kitten.", "event"),
    ],
)
def test_a_lasting_statement_is_suggested_with_its_kind(text, kind):
    assert found_in(f"Hello there. {text}\nWhat should I do?") == [(text, kind)]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("By the way, I am left-handed.", "I am left-handed."),
        ("I'm vegan, so what can I cook tonight?", "I'm vegan"),
        ("Can you avoid nuts, since I have an allergy?", "I have an allergy"),
        ("I'm allergic to penicillin, is amoxicillin safe?", "I'm allergic to penicillin"),
        ("I'm allergic to nuts and need a recipe for tonight.", "I'm allergic to nuts"),
        ("Remember that the lease ends in June.", "the lease ends in June."),
        ("As a type 1 diabetic, how should I plan a hike?", "As a type 1 diabetic"),
        ("About me:\n- Based in Toronto", "Based in Toronto"),
        ("- I work at a bakery", "I work at a bakery"),
    ],
)
def test_the_lasting_part_is_cut_from_the_rest(text, part):
    assert [quote for quote, _ in found_in(text)] == [part]


@pytest.mark.parametrize(
    "text",
    [
        "Do I like tea?",
        "I'm not sure about that.",
        "I have a question about taxes.",
        "I'm getting an error when I run it.",
        "My code is slow.",
        "I like it.",
        "Let's go with option B.",
        "I like the second one better.",
        "Fix the grammar of this email:\n\nI am the new head of sales.",
        "Write a cover letter. I am a seasoned astronaut. Make it up.",
        "I don't like that one.",
        "I'm trying to sort a list.",
        "I am sorry for the delay.",
        "If I lived in Rome, I would walk more.",
        "Were they at home then.",
        "Translate this into French:\nI live in Lyon.",
        "Pretend you are a pirate. I am a cabin boy.",
        "> I live in Lyon.",
        "```\nI live in Lyon.\n```",
        "My password is hunter2xyz.",
        "Paris is in France.",
    ],
)
def test_questions_passing_remarks_quotations_and_secrets_are_not(text):
    assert found_in(text) == []


@given(
    st.lists(st.sampled_from(["I live in Rome", ". ", "?", "\n", "```", "> ", " ", "’", "猫。", "we", ","]))
)
def test_spans_are_in_order_and_inside_the_text(pieces):
    text = "".join(pieces)
    for spans in (sentence_spans(text), [found[:2] for found in suggested_passages(text)]):
        ends = [end for span in spans for end in span]
        assert ends == sorted(ends)
        assert all(text[start:stop].strip() == text[start:stop] != "" for start, stop in spans)


@pytest.mark.parametrize(
    ("note", "own"),
    [
        ("User is vegan.", "I am vegan."),
        ("The user lives in Oslo and works from home.", "I live in Oslo and work from home."),
        ("User's dog is called Rex.", "My dog is called Rex."),
        ("Prefers tea.", "I prefer tea."),
        ("Doesn't eat fish.", "I don't eat fish."),
        ("Plants need light.", "Plants need light."),
    ],
)
async def test_an_assistants_note_is_put_in_the_users_voice(note, own):
    await lexicon.load_dictionary()
    assert persons.from_note(note) == own


@pytest.mark.parametrize(
    "text",
    [
        "sk-" + "a1B2" * 6,
        "export TOKEN=" + "x" * 12,
        "-----BEGIN OPENSSH PRIVATE KEY-----\nabc",
        "postgres://me:tiger@localhost/db",
        "Tr0ub4dor&3",
        "correct-horse-battery-staple",
        "493 028",
        "Pay with 4111 1111 1111 1111 please",
        "The wifi password is bluebird.",
        "9f86d081884c7d659a2feaa0c55ad015",
    ],
)
def test_secrets(text):
    assert looks_secret(text)


@pytest.mark.parametrize(
    "text",
    [
        "I keep my passwords in a safe.",
        "https://example.org/a-long-article-about-growing-tomatoes-on-a-balcony",
        "Call me on 2026-05-03 at 14:00.",
        "Thursday",
        "Use get_component_rich_style_for_the_cursor here.",
    ],
)
def test_no_secrets(text):
    assert not looks_secret(text)

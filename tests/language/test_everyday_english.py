"""What people really type, read with the real parser."""

import pytest

from memtui.language.readers.text import to_be_parsed
from memtui.language.referents import Discourse
from memtui.language.to_claims import claim_text
from tests.parsing import read


def said(text, **options):
    return [claim_text(claim) for claim in read(text, Discourse(**options)).claims]


@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        ("spiders are known to have 8 legs", ["Spiders have legs", "Spiders have 8 legs"]),
        ("im allergic to penicillin btw", ["You are allergic to penicillin"]),
        ("my sister, who lives in Oslo, is a nurse", ["Your sister is a nurse", "Your sister lives in Oslo"]),
        ("i love my hair, its really long", ["You love your hair", "Your hair is long"]),
        ("I'm not a doctor, I'm a nurse", ["You are not a doctor", "You are a nurse"]),
        ("i dont drink coffee, tea or gin", [f"You do not drink {one}" for one in ("coffee", "tea", "gin")]),
        ("moved to Lisbon", ["You moved to Lisbon", "You live in Lisbon"]),
        (
            "The audit was led by Priya Raman, our head of security.",
            ["Priya Raman led the audit", "Our head of security is Priya Raman"],
        ),
        (
            "We chose SQLite because it needs no server.",
            [
                "We chose SQLite",
                "We chose SQLite because it needs no server",
                "SQLite does not need a server",
            ],
        ),
        ("I can't eat gluten, but my son can", ["You cannot eat gluten", "Your son can eat gluten"]),
        ("I weigh 80 kg and I'm 1.82 m tall", ["You weigh 80 kg", "You are 1.82 m tall"]),
        ("ledgerline uses Python 3.12", ["Ledgerline uses Python 3.12"]),
        ("my config is in `~/.config/nvim`", ["Your config is in ~/.config/nvim"]),
        ("the team has adopted ruff", ["The team adopted ruff"]),
        ("I pay 900 euros a month.", ["You pay 900 euros a month"]),
        ("The school bus leaves at 8:15.", ["The school bus leaves at 8:15"]),
        ("i enjoy brunch, does that count?", ["You enjoy brunch"]),
        ("I have two meetings, Monday and Tuesday.", ["You have meetings", "You have 2 meetings"]),
        ("I switched to Firefox but went back.", ["You switched to Firefox"]),
        ("that reminds me of my cats", ["You have cats"]),
        ("Some birds can't fly.", ["Some birds cannot fly", "There are birds"]),
        ("Big, kind things are slow.", ["If something is big and it is kind, it is slow"]),
    ],
)
def test_what_is_said(sentence, claims):
    assert said(sentence) == claims


@pytest.mark.parametrize(
    "sentence",
    [
        "I wish I lived in Paris",
        "If I get the job I'll move to Berlin.",
        "Suppose my budget is 500 euros",
        "Pretend I am a pirate",
        "should i learn rust or go",
        "Bo says he is a pilot",
        "Ada thinks I work at Google",
        'She wrote: "I am allergic to nuts. I live in Bath."',
        "I almost bought a boat",
        "I never said I was vegan",
        "It's not true that I live in Rome",
        "I'm getting married soon",
        "I don't have many friends",
        "I drink tea in the morning and coffee at night.",
        "I use Go at work and Rust for games.",
        "Everyone who works here has a badge.",
        "Ich wohne in Berlin und arbeite als Lehrerin.",
        "Hij is een leraar",
        "Het huis is groot.",
        "Je suis allergique aux noix",
        "for x in range(10): print(x)",
        "return self.value if ok else None",
        "SELECT name FROM users WHERE id IS NULL",
    ],
)
def test_what_is_not_claimed(sentence):
    assert said(sentence) == []


def test_another_speakers_facts_about_themselves_are_not_the_users():
    assert said("my sister, who lives in Oslo, is a nurse", by_user=False) == []


def test_plain_sentences_and_endless_ones_are_not_sent_to_the_parser():
    plain = [
        "Every wug is a blicket.",
        "If someone is blue and not quiet then they are round.",
        "Bo went home.",
    ]
    assert to_be_parsed([*plain, "and so on " * 10_000]) == []
    assert len(to_be_parsed(["my sister, who lives in Oslo, is a nurse"])) == 1

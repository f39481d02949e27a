"""Questions that take rules, or more than one memory."""

import pytest


@pytest.mark.parametrize(
    ("facts", "question", "short"),
    [
        ("Every wug is a dax. Daxes are not sour. Pim is a wug.", "Is Pim sour?", "no"),
        ("No reptiles have fur. Sly is a reptile.", "Does Sly have fur?", "no"),
        ("Big, kind things are slow. Oz is big. Oz is kind.", "Is Oz slow?", "yes"),
        ("Big, kind things are slow. Oz is big.", "Is Oz slow?", None),
        (
            "If someone is calm and not tired then they sing. Oz is calm. Oz is not tired.",
            "Does Oz sing?",
            "yes",
        ),
        ("ants are known to have 6 legs. Oz is an ant.", "Oz has six legs?", "yes"),
        ("Ants have 6 legs. Oz is an ant.", "How many legs does Oz have?", "6"),
        ("Some cats swim. Cats are animals.", "Do some animals swim?", "yes"),
        ("Oz is blue. Oz is green.", "Is Oz blue?", "yes"),
        ("Oz is tall. Tall things are short.", "Is Oz short?", "yes"),
        (
            "Every job that sends mail needs a key. digest is a job, and it sends mail.",
            "Does digest need a key?",
            "yes",
        ),
        ("My husband is Tariq. Tariq's birthday is 9 June.", "when is my husband's birthday?", "9 June"),
        ("My husband is Tariq. My husband's car is a van.", "What is Tariq's car?", "a van"),
        (
            "Noor Haddad runs the choir. Noor keeps bees.",
            "What does the one who runs the choir keep?",
            "bees",
        ),
        ("Noor Haddad sings. Noor Aziz paints. Noor keeps bees.", "What does Noor Haddad keep?", None),
        ("Isla is my daughter. Finn is my son.", "how many children do I have?", "2"),
        ("Isla is my daughter. I have two sons.", "how many children do I have?", None),
        ("Oz took the key from Pim.", "Who has the key?", "Oz"),
        ("Oz went to the workshop. Oz walked to the bakery.", "Where is Oz?", "the bakery"),
        ("I am 32.", "How old was I when I moved to Peru?", None),
        ("I beat that last boss.", "What game did I beat?", None),
    ],
)
async def test_the_reasoners_answer(talk, facts, question, short):
    answer = await talk(facts, question)
    assert (answer.short if answer.basis == "reasoned" and not answer.is_guess else None) == short


async def test_some_cats_are_not_all_cats_nor_the_same_ones(talk):
    await talk("Some cats swim. Some cats don't swim. Tom is a cat.")
    assert await talk.service.listing.beliefs(conflicts_only=True) == []
    answer = await talk("Does Tom swim?")
    assert answer.short is None or answer.is_guess

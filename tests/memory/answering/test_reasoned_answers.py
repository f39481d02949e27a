"""Each kind of question, and where its answer comes from."""

import pytest

from tests.support import talk_over


@pytest.mark.parametrize(
    ("facts", "question", "short"),
    [
        ("Ada sold the boat in 2014.", "When did Ada sell the boat?", "2014"),
        ("Ada sold the boat in 2014.", "Who sold the boat in 2014?", "Ada"),
        ("Ada sold the boat in 2014.", "Who sold the boat in 2015?", None),
        ("Ada sold the boat.", "Was the boat sold by Ada?", "yes"),
        ("Ada sold the boat.", "When did Ada sell the boat?", None),
        ("Ada sold the boat at the fair.", "Where did Ada sell the boat?", "the fair"),
        ("Ada sold the boat because she was ill.", "Why did Ada sell the boat?", "she was ill"),
        ("Ada gave Bo a book.", "Who did Ada give a book to?", "Bo"),
        ("Ada gave Bo a book.", "What did Ada give to Bo?", "a book"),
        ("Ada sang. Ada baked a cake.", "What did Ada do?", "Ada baked a cake"),
        ("Owls eat mice. Hoot is an owl.", "Why does Hoot eat mice?", "Hoot is an owl and owls eat mice"),
        ("Hoot eats mice.", "Why does Hoot eat mice?", None),
        ("Tom is a cat.", "Where is Tom?", None),
        ("Ada is in love.", "Where is Ada?", None),
        ("I live in Oslo. I think I live in Rome.", "Where do I live?", "Oslo"),
        ("I was born in Oslo in 1990.", "When was I born?", "1990"),
        ("I went to Lima last summer.", "Where did I go last summer?", "Lima"),
        ("I have an exam on Friday.", "When is my exam?", "Friday"),
        ("I have an exam on Friday.", "When do I have an exam?", "Friday"),
        (
            "I play golf with Al on Mondays. I play golf with Bo on Fridays.",
            "Do I play golf with Al on Fridays?",
            None,
        ),
        (
            "I play golf with Al on Mondays. I play golf with Bo on Fridays.",
            "Who do I play golf with on Mondays?",
            "Al",
        ),
        ("My sister is Ada.", "Do I have a sister?", "yes"),
        ("My name is Sam.", "What is my name?", "Sam"),
        ("My dog's name is Rex.", "What is my dog's name?", "Rex"),
        ("My name is Sam. Sam likes tea.", "Who likes tea?", "Sam"),
        ("Al is taller than Bo.", "Who is taller, Bo or Al?", "Al"),
        ("Tom is a cat.", "Is Tom a dog or a cat?", "a cat"),
        ("Tom is small. Tom is not shy.", "Is Tom small and shy?", "no"),
        ("Tom is small.", "Is Tom small and shy?", None),
        ("Tom is a cat. Tom is black.", "What colour is Tom?", "black"),
        ("Kit is a fox. Rex is a fox. Rex is red.", "What color is Kit?", "red"),
        ("Ada is tall. Ada is 30.", "How old is Ada?", "30"),
        ("I am a nurse. I am a father.", "What do I do for a living?", "a nurse"),
        ("I have a cat named Tom.", "What's my cat's name?", "Tom"),
        ("Ada is my sister. She lives in Oslo.", "Where does my sister live?", "Oslo"),
        ("Ada lives in Oslo.", "Can you tell me where Ada lives?", "Oslo"),
        ("Ada lives in Oslo. Oslo is in Norway.", "Does Ada live in Norway?", "yes"),
        ("Ada lives in Oslo.", "Does Ada live in Norway?", None),
        ("Ada lives in Oslo.", "Did Ada ever live in Rome?", None),
        ("Cats like fish. My cat is old.", "Does my cat like fish?", "yes"),
        ("I bought a red car.", "Did I buy a car?", "yes"),
        ("The pen is on the desk. The desk is in the attic.", "Is the pen in the attic?", "yes"),
        ("The pen is on the desk.", "Is the pen in the attic?", None),
        ("The door is open.", "Is the door closed?", "no"),
        (
            "Al is taller than Bo. Bo is taller than Cy. Di is shorter than Cy.",
            "Is Al taller than Di?",
            "yes",
        ),
        ("Al is taller than Bo. Bo is taller than Cy.", "Is Al shorter than Cy?", "no"),
        ("Al is taller than Bo. Cy is taller than Bo.", "Is Al taller than Cy?", None),
        ("If it rains, the lawn is wet. It is raining.", "Is the lawn wet?", "yes"),
        ("If it rains, the lawn is wet.", "Is the lawn wet?", None),
        ("If it rains, the lawn is wet.", "What happens if it rains?", "the lawn is wet"),
        ("If a cat is hungry, it hunts. Tom is a cat. Tom is hungry.", "Will Tom hunt?", "yes"),
        ("Rex is a dog. A dog chased the cat.", "Did Rex chase the cat?", "yes"),
        ("Rex and Bo are dogs. A dog chased the cat.", "Did Rex chase the cat?", None),
        ("Al is a nurse. Bo is a nurse. Al is in the attic.", "Where is Bo?", None),
        ("<tom --> cat>. <(cat * fish) --> like>.", "What does Tom like?", "fish"),
    ],
)
async def test_short_answers(talk, facts, question, short):
    assert await talk.short(facts, question) == short


async def test_an_answer_by_meaning_has_its_truth_its_memories_and_its_derivation(talk):
    answer = await talk(
        "Al is taller than Bo.", "Tom is a cat.", "Bo is taller than Cy.", "Is Al taller than Cy?"
    )
    assert (answer.basis, answer.confidence) == ("reasoned", pytest.approx(0.81))
    assert [memory.id for memory in answer.support] == [1, 3]
    assert [step.rule for step in answer.derivations[0].steps()] == ["transitivity", "input", "input"]


async def test_a_hedged_fact_gives_a_hedged_answer(talk):
    answer = await talk("Maybe Tom is a cat.", "Is Tom a cat?")
    assert (answer.text, answer.confidence) == ("Possibly: Tom is a cat.", 0.4)


async def test_a_store_that_cannot_be_written_still_answers(talk, store):
    await talk("Tom is a cat.")
    async with store.write() as db:
        await db.run("CREATE TEMP TRIGGER full BEFORE UPDATE ON memories BEGIN SELECT abs(-1 << 63); END")
    answer = await talk.service.ask("Is Tom a cat?")
    assert answer.short == "yes" and "Cannot use the store" in answer.problems[0]


async def test_a_pronoun_in_a_question_and_after_a_restart(store):
    await talk_over(store)("Ada is a nurse.")
    await talk_over(store)("She lives in Oslo.")
    assert await talk_over(store).short("Where does she live?") == "Oslo"


async def test_what_was_superseded_is_not_quoted(talk):
    await talk("Ada works at Acme.", "Ada works at Globex now.", "*forget=2", "*undo")
    assert (await talk("Acme and Ada: what work?")).basis == "unknown"


async def test_the_models_own_knowledge_is_opt_in_marked_and_not_kept(store):
    assert (await talk_over(store)("What is the capital of Peru?")).basis == "unknown"
    talk = talk_over(store, answer_from_model=True)
    model = talk.service.parts.model.unguarded
    model.reply = lambda prompt: "Lima."
    assert "model's own knowledge" in await talk.shown("What is the capital of Peru?")
    answer = await talk("What is the capital of Peru?")
    assert (answer.short, answer.basis, answer.confidence, answer.support) == ("Lima.", "model", None, [])
    assert (await talk("Where do I live?")).basis == "unknown"
    assert (await talk("Tom is a cat.", "What is Tom?")).basis == "reasoned"
    assert (len(model.requests), list(await talk.table())) == (2, ["Tom is a cat"])


@pytest.mark.parametrize(
    ("said", "question", "short"),
    [
        ("I'm not allergic to nuts, but my son is.", "Is my son allergic to nuts?", "yes"),
        ("I like tea, but Bo doesn't.", "Does Bo like tea?", "no"),
        ("I swim, and so does Ada.", "Does Ada swim?", "yes"),
        ("I live in Cork, Ireland, with my wife Priya.", "Who is my wife?", "Priya"),
        ("I live in Cork, Ireland.", "Where do I live?", "Cork"),
        ("Ada lives in Salem, Oregon. Bo lives in Salem, Ohio.", "Does Ada live in Ohio?", None),
        ("I work as a nurse at Mercy. I quit Mercy.", "Do I work as a nurse at Mercy?", "no"),
        ("Ada works as a nurse at Mercy.", "Where does Ada work as a nurse?", "Mercy"),
        ("I work as a nurse at Mercy Hospital.", "Where do I work?", "Mercy Hospital"),
        ("My wife's name is Priya. Priya likes figs.", "Does my wife like figs?", "yes"),
        ("I have two dogs, Rex and Bella.", "What are my dogs called?", "Bella and Rex"),
        ("The deadline is Friday.", "What is the deadline?", "Friday"),
        ("My favourite colour is green.", "What is my favorite color?", "green"),
        ("The exam is tomorrow, Friday.", "Is the exam tomorrow, Friday?", "yes"),
        ("I weigh 80 kg.", "How much do I weigh?", "80 kg"),
        ("I eat fish.", "How much do I eat?", None),
        ("I was born on 3 March 1990.", "When is my birthday?", "3 March 1990"),
        ("I'm thinking about moving to Lisbon.", "Did I move to Lisbon?", None),
        ("At last, I'm going to visit Japan.", "Did I visit Japan?", None),
        ("I need to pay the gas bill.", "Did I pay the gas bill?", None),
        ("Ada hopes to work at NASA.", "Does Ada work at NASA?", None),
        ("Honestly, we should just rewrite the parser.", "Did we rewrite the parser?", None),
    ],
)
async def test_what_is_said_in_passing_counts_and_what_is_only_meant_does_not(talk, said, question, short):
    assert await talk.short(said, question) == short


async def test_why_after_an_answer_gives_its_derivation(talk):
    shown = await talk.shown("Cats like fish. Tom is a cat.", "Does Tom like fish?", "How do you know?")
    assert "deduction" in shown and "[1] “Cats like fish.”" in shown
    assert await talk.shown("why") == shown
    assert "deduction" in await talk.shown("Does Tom like fish? Why?")
    assert "Ask a question first" in await talk.shown("*purge=1", "Why?")
    assert "Ask a question first" in await talk.shown("Bo is a dog.", "why")

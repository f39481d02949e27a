import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtui.errors import MemtuiError
from memtui.sessions.files import in_pasted
from memtui.sessions.importer import import_all
from memtui.store.database import open_store
from tests.support import Talk, workspace_over


async def tell(service, *texts):
    return [(await service.remember(text)).id for text in texts]


async def table(service):
    return await Talk(service).table()


async def test_a_deduction_is_listed_answered_and_explained(service):
    await tell(service, "Cats like fish.", "Dogs like bones.", "Tom is a cat.")
    assert (await table(service))["Tom likes fish"] == (1, 0.81, "deduced")
    answer = await service.ask("Does Tom like fish?")
    assert (answer.short, answer.basis, answer.confidence) == ("yes", "reasoned", pytest.approx(0.81))
    assert [memory.text for memory in answer.support] == ["Cats like fish.", "Tom is a cat."]
    (row,) = await service.listing.beliefs("TOM LIKES")
    derivation = (await service.listing.why(row.id)).derivation
    assert (derivation.rule, derivation.memory_ids()) == ("deduction", {1, 3})


@pytest.mark.parametrize(
    ("facts", "question", "short", "text"),
    [
        (
            ["Cats don't like water.", "Tom is a cat."],
            "Does Tom like water?",
            "no",
            "No. Tom does not like water.",
        ),
        (["I like tea.", "I like figs."], "What do I like?", "figs and tea", "You like figs. You like tea."),
        (
            ["Cats like fish.", "Tom is a cat."],
            "Who likes fish?",
            "cats and Tom",
            "Cats like fish. Tom likes fish.",
        ),
        (["Tom is a cat."], "What is Tom?", "a cat", "Tom is a cat."),
        (["My sister is Ada."], "Is Ada my sister?", "yes", "Yes. Ada is your sister."),
        (
            ["The fair is on Friday.", "The fair is in Oslo."],
            "Where is the fair?",
            "Oslo",
            "The fair is in Oslo.",
        ),
        (
            ["The fair is on Friday.", "The fair is in Oslo."],
            "When is the fair?",
            "Friday",
            "The fair is on Friday.",
        ),
        (["Tom is a cat.", "Tom is shy.", "Bo is a cat."], "Is Bo shy?", "yes", "Possibly: Bo is shy."),
        (["Cats purr.", "Tom purrs."], "Is Tom a cat?", "yes", "Possibly: Tom is a cat."),
        (
            ["Tom is shy.", "Tom is not shy."],
            "Is Tom shy?",
            "no",
            "No, going by the most recent of equal evidence: Tom is not shy.",
        ),
        (["<a --> b>.", "<b --> c>."], "<?x --> c>?", "b and a", "<b --> c>. <a --> c>."),
        (["Tom has a dog.", "Rex is a dog."], "Does Tom have Rex?", None, "I don't know."),
        (["The cat is hungry.", "Tom is a cat."], "Is Tom hungry?", None, "I don't know."),
        (["Ada owns cats.", "Tom is a cat."], "Does Ada own Tom?", None, "I don't know."),
        (["Ada loves cats.", "Tom is a cat."], "Does Ada love Tom?", "yes", "Yes. Ada loves Tom."),
        (["Ada likes tea.", "Bo likes tea."], "Is Bo Ada?", None, "I don't know."),
        (["Ada likes tea.", "Bo doesn't like tea."], "Who doesn't like tea?", "Bo", "Bo does not like tea."),
        (["Ada likes tea."], "What doesn't Ada like?", None, "I don't know."),
        (["I have 2 cats."], "How many cats do I have?", "2", "You have 2 cats."),
        (["I have 2 cats."], "Do I have cats?", "yes", "Yes. You have cats."),
        (["<a --> b>."], "(! <a --> b>)?", "no", "No. <a --> b>."),
        (["Dogs like Tom."], "Does Tom like dogs?", None, "I don't know."),
        (["Tom doesn't like water."], "What does Tom like?", None, "I don't know."),
        (["Most people prefer tabs over spaces."], "What do I prefer?", None, "I don't know."),
    ],
)
async def test_answers(service, facts, question, short, text):
    await tell(service, *facts)
    answer = await service.ask(question)
    assert (answer.short, answer.text) == (short, text)


async def test_a_list_that_is_cut_says_so(service):
    await tell(service, *(f"<a{number} --> b>." for number in range(11)))
    assert (await service.ask("<?x --> b>?")).short == "a10, a9, a8, a7, a6, a5, a4, a3 and 3 more"


async def test_text_without_a_claim_is_kept_and_quoted(service):
    service.parts.reader.replies = ["whenever they are nearly full"]
    kept = await service.remember("Hello there. We rotate the disks whenever they are nearly full.")
    answer = await service.ask("When do we rotate the disks?")
    assert kept.reading.claims == []
    assert (answer.basis, answer.confidence, answer.support[0].id) == ("quoted", None, kept.id)
    assert answer.short == "whenever they are nearly full"


async def test_revision_reaches_what_was_derived(service):
    await tell(service, "Cats like fish.", "Tom is a cat.", "Tom is a cat.")
    beliefs = await table(service)
    assert (beliefs["Tom is a cat"], beliefs["Tom likes fish"]) == (
        (1, 0.95, "revised"),
        (1, 0.85, "deduced"),
    )


async def test_a_guess_is_listed_once_asked_for_and_then_kept_up(service):
    await tell(service, "Tom is a cat.", "Tom is shy.", "Bo is a cat.")
    assert "Bo is shy" not in await table(service)
    await service.ask("Is Bo shy?")
    assert (await table(service))["Bo is shy"] == (1, 0.4, "guessed")
    await tell(service, "Kit is a cat.", "Kit is shy.")
    assert (await table(service))["Bo is shy"] == (1, 0.56, "guessed")


async def test_forgetting_takes_what_rested_on_it_and_leaves_no_guess(service):
    *_, cat = await tell(service, "Cats like fish.", "Tom likes fish.", "Tom is a cat.")
    assert len((await service.amend.forget(cat)).changes) == 2
    assert await table(service) == {
        "Cats like fish": (1, 0.9, "stated"),
        "Tom likes fish": (1, 0.9, "stated"),
    }
    with pytest.raises(MemtuiError, match="already forgotten"):
        await service.amend.forget(cat)


async def test_one_span_counts_once_however_it_is_captured(workspace, service):
    await import_all(workspace.store, in_pasted("You: Tom is a cat. Bo is a dog.\nAssistant: I am a model."))
    whole = await service.remember("Tom is a cat. Bo is a dog.", "message", 1)
    again = await service.remember("Tom is a cat. Bo is a dog.", "message", 1)
    await service.remember("Tom is a cat.", "message", 1)
    assert (again.id, again.is_new) == (whole.id, False)
    assert (await table(service))["Tom is a cat"] == (1, 0.9, "stated")
    await service.amend.forget(whole.id)
    assert await table(service) == {"Tom is a cat": (1, 0.9, "stated")}
    assert (await service.remember("I am a model.", "message", 2)).reading.claims == []


@pytest.mark.parametrize(
    ("text", "message"), [(" \x1b[0m\n", "empty"), ("x" * 100_001, "limit is 100,000")], ids=len
)
async def test_bad_text_is_refused(service, text, message):
    with pytest.raises(MemtuiError, match=message):
        await service.remember(text)


_names = st.sampled_from("abcd")
_facts = st.one_of(
    st.builds("<{} --> {}>. {}".format, _names, _names, st.sampled_from(["", "", "{0 0.8}", "{0.7 0.6}"])),
    st.builds("<({} * {}) --> r>.".format, _names, _names),
    st.builds("<<$1 --> {}> ==> (! <$1 --> {}>)>.".format, _names, _names),
)


@settings(max_examples=40)
@given(st.lists(st.tuples(_facts, st.booleans()), min_size=2, max_size=7))
async def test_a_forgotten_memory_is_as_if_never_said(facts):
    async with open_store(":memory:") as one, open_store(":memory:") as other:
        forgetful, untold = workspace_over(one).service, workspace_over(other).service
        ids = await tell(forgetful, *(fact for fact, _ in facts))
        for memory_id, (fact, is_forgotten) in zip(ids, facts, strict=True):
            await (forgetful.amend.forget(memory_id) if is_forgotten else untold.remember(fact))
        assert await table(forgetful) == await table(untold)
        for row in await forgetful.listing.beliefs():
            answer = await untold.ask(f"{row.narsese}?")
            assert (answer.frequency, answer.confidence) == pytest.approx((row.frequency, row.confidence))


async def test_the_table_lists_what_follows_and_not_the_same_in_other_words(service):
    await tell(service, "<felix <-> tom>.", "<tom --> [small furry]>.")
    assert (await service.ask("<felix --> [small]>?")).confidence == pytest.approx(0.729)
    properties = ("[small furry]", "[small]", "[furry]")
    assert {row.narsese for row in await service.listing.beliefs()} == {
        "<felix <-> tom>",
        *(f"<{name} --> {what}>" for name in ("felix", "tom") for what in properties),
    }


async def test_no_truism_is_listed_and_a_compound_noun_is_no_verb(talk):
    await talk("I have a dog called Biscuit.", "The night ferry leaves at 22:00.")
    assert set(await talk.table()) == {
        *("You have a dog", "Biscuit is a dog", "Your dog is Biscuit"),
        "The night ferry leaves at 22:00",
    }

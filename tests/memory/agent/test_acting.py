"""Events, goals and operations."""

import pytest

from memtui.datatypes.replies import Kept, Operation
from memtui.errors import MemtuiError
from tests.support import talk_over

PRESS = "<({SELF} * switch) --> ^press>"
PRESSED = Operation("^press", ("switch",))
LESSON = ("Bo entered the hall.", f"{PRESS}. :|:", "<lamp --> [lit]>. :|:", "30")
PROCEDURE = f"<(<lamp --> [dark]> &/ {PRESS}) =/> <lamp --> [lit]>>."


async def test_a_happening_is_an_event_and_general_evidence_three_steps_later(talk):
    (claim,) = (await talk("Tom ate fish.")).memories[0].reading.claims
    assert (claim.statement.text, claim.is_event) == ("<(tom * fish) --> eat>", True)
    assert (await talk("2", "<(tom * fish) --> eat>?")).basis == "unknown"
    assert (await talk("1", "Does Tom eat fish?")).confidence == pytest.approx(0.4737, abs=1e-4)
    assert (await talk("100", "Did Tom eat fish?")).confidence == 0.9
    assert await talk.table() == {"Tom ate fish": (1, 0.9, "event")}
    await talk("Tom ate fish.", "3")
    assert await talk.table() == {"Tom eats fish": (1, 0.64, "revised")}


@pytest.mark.parametrize(
    ("settings", "confidence"), [({"eternalization_distance": 0}, 0.47), ({"time_handling": False}, 0.9)]
)
async def test_the_settings_for_time(store, settings, confidence):
    answer = await talk_over(store, **settings)("Tom ate fish.", "Does Tom eat fish?")
    assert round(answer.confidence, 2) == confidence


async def test_a_learned_procedure_survives_a_restart_and_goes_with_its_evidence(store):
    await talk_over(store)(*LESSON)
    talk = talk_over(store)
    assert (await talk("<lamp --> [lit]>!")).operation is None, "its condition does not hold"
    acted = await talk("Bo entered the hall.", "the lamp should be lit!")
    assert (acted.narsese, acted.operation) == ("<lamp --> [lit]>", PRESSED)
    cause = await talk("What causes the lamp to be lit?")
    assert cause.text == "When Bo enters the hall and then I press switch, lamp is lit."
    await talk("*forget=3", "30")
    assert (await talk("Bo entered the hall.", "<lamp --> [lit]>!")).operation is None


async def test_a_restart_changes_no_decision(store):
    lines = ("a. :|:", "^go. :|:", "3", "g! :|:", "<(a &/ ^go) =/> g>.", "g! :|:")
    for line in lines:
        acted = await talk_over(store)(line)
    await talk_over(store)("*reset")
    assert acted.reason == (await talk_over(store)(*lines)).reason != ""


async def test_a_procedure_outlasts_the_window_of_recent_events(store, monkeypatch):
    monkeypatch.setattr("memtui.store.beliefs.events.RECENT_EVENTS", 2)
    await talk_over(store)(*LESSON, "<a --> b>. :|:", "<c --> d>. :|:", "30")
    talk = talk_over(store)
    assert (await talk("Bo entered the hall.", "<lamp --> [lit]>!")).operation == PRESSED


async def test_step_pursues_the_last_goal_through_a_plan_across_restarts(store):
    await talk_over(store)(
        "<{SELF} <-> rover>.",
        "<(<(rover * #1) --> isin> &/ <({SELF} * $1) --> ^go>) =/> <(rover * $1) --> isin>>.",
        "<(<(rover * shed) --> isin> &/ <({SELF} * rake) --> ^pick>) =/> <(rover * rake) --> hold>>.",
        "<(rover * yard) --> isin>. :|:",
    )
    assert (await talk_over(store)("rover, hold the rake!")).operation == Operation("^go", ("shed",))
    talk = talk_over(store)
    assert (await talk("5", "<(rover * shed) --> isin>. :|:", "*step")).operation == Operation(
        "^pick", ("rake",)
    )
    assert await talk.short("10", "where is rover most recently?") == "shed"
    assert await talk.short("what happened to the rake?") == "Rover picked up the rake"
    assert await talk.short("what did rover do to the rake?") == "Rover picked up the rake"


async def test_what_is_believed_in_english_meets_a_condition(talk):
    await talk("<(<({cup} * $place) --> in> &/ <({SELF} * $place) --> ^fetch>) =/> <cup --> [here]>>.")
    acted = await talk("The cup is in the attic.", "The cup is in the shed.", "100", "<cup --> [here]>!")
    assert acted.operation == Operation("^fetch", ("{shed}",))


async def test_a_ground_is_matched_and_not_believed(talk):
    await talk("*ground=<(box * shelf) --> on>", "*ground=<(shelf * box) --> on>")
    assert (await talk("put the box on the shelf!")).narsese == "<(box * shelf) --> on>"
    assert (await talk.table(), (await talk("<(box * shelf) --> on>?")).basis) == ({}, "unknown")


@pytest.mark.parametrize(
    "goal", ["fly to the moon!", "put the box under the shelf!", "paint the box on the shelf green!"]
)
async def test_a_goal_with_nothing_close_is_refused(talk, goal):
    with pytest.raises(MemtuiError, match="No grounded statement is close"):
        await talk("*ground=<(box * shelf) --> on>", goal)
    assert await talk.service.listing.newest_memories(9) == []


async def test_a_goal_may_use_a_synonym(talk):
    assert (await talk("*ground=<sofa --> [clean]>", "clean the couch!")).narsese == "<sofa --> [clean]>"


@pytest.mark.parametrize("news", ["I got the job!", "Bob is tall!", "Geese are loud!"])
async def test_an_exclamation_is_no_goal(talk, news):
    assert isinstance(await talk(PROCEDURE, news), Kept)


async def test_an_unwanted_outcome_holds_an_operation_back(talk):
    await talk(PROCEDURE, f"<(<lamp --> [dark]> &/ {PRESS}) =/> <baby --> [awake]>>.")
    assert (await talk("don't make the baby awake!")).is_aversion
    assert (
        await talk("<baby --> [awake]>! {0 0.99}", "<lamp --> [dark]>. :|:", "<lamp --> [lit]>! {1 0.3}")
    ).operation is None
    assert (await talk("30", "<lamp --> [dark]>. :|:", "*step")).operation == PRESSED


async def test_only_the_chat_sets_goals(talk):
    await talk(PROCEDURE, "<lamp --> [dark]>. :|:")
    kept = await talk.service.remember("<lamp --> [lit]>!\nMake the lamp lit!", "clipboard")
    assert (kept.reading.claims, len(await talk.service.listing.newest_memories(9))) == ([], 3)


async def test_the_clock_steps_concurrent_events_and_questions_with_a_tense(talk):
    assert await talk.shown("<a --> b>. :|:", "*concurrent", "<c --> d>. :|:", "*time") == "2"
    assert (await talk("<<a --> b> =/> <c --> d>>?")).basis == "unknown"
    assert await talk.shown("<e --> f>. :|:", "4", "*time") == "7"
    assert await talk.short("<<c --> d> =/> <e --> f>>?") == "yes"
    assert (await talk("<e --> f>? :|:")).support[0].id == 3

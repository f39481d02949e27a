"""Drafts: their fields, their claims, what they meet in memory, and where a copy comes from."""

from dataclasses import replace
from datetime import datetime

import pytest

from memtui.datatypes.memories import Details, Draft
from memtui.errors import MemtuiError
from memtui.memory.remembering.drafting import draft_of
from tests.support import queue_up, run_json


async def clashes(service, text, **fields):
    found = (await service.preview(Draft(text, **fields))).clashes
    return [(clash.memory.id, clash.relation) for clash in found]


async def table(service):
    return {
        row.text: (round(row.frequency, 2), round(row.confidence, 2))
        for row in await service.listing.beliefs()
    }


async def test_the_fields_are_kept_and_doubt_lowers_confidence(workspace, service):
    details = Details("preference", ("drinks", "home"), "maybe", "a postcard")
    await workspace.capturing.save(Draft("I like tea.", details=details, date="2024-05-03"))
    await workspace.capturing.save(Draft("We decided to move.", details=Details(tags=("home",))))
    (memory,) = await service.listing.newest_memories(9, ["home", "drinks"])
    assert (memory.details, memory.said_at) == (details, datetime(2024, 5, 3).timestamp())
    assert (await table(service))["You like tea"][1] < 0.6
    assert [one.id for one in await service.listing.newest_memories(9, kind="decision")] == [2]
    assert await service.listing.tags() == ["home", "drinks"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"date": "01/02/2026"}, "is not a date"),
        ({"details": Details(tags=("x" * 41,))}, "40 characters"),
        ({"details": Details(own_claims="Blah blah blah")}, "“Blah blah blah” gives no claim"),
    ],
)
async def test_a_bad_field_is_named_and_the_draft_stays(workspace, fields, message):
    draft = Draft("I like tea.", **fields)
    await workspace.capturing.put(draft)
    with pytest.raises(MemtuiError, match=message):
        await workspace.capturing.save(draft)
    assert await workspace.capturing.waiting() == [draft]


async def test_edited_claims_are_believed_in_place_of_those_read(workspace, service):
    own = Details(own_claims="You like tea\nYou live in Ghent\n<tom --> cat>. {1 0.5}")
    await workspace.capturing.save(Draft("I like tea. I like jam.", details=own))
    assert await table(service) == {
        "You like tea": (1, 0.9),
        "You live in Ghent": (1, 0.9),
        "Tom is a cat": (1, 0.5),
    }


async def test_duplicates_and_contradictions_are_found_before_saving(service):
    for text in ("I live in Ghent.", "I like tea.", "Ask the neighbours about the spare key sometime soon"):
        await service.remember(text)
    assert await clashes(service, "I like tea. I live in Oslo.") == [(1, "contradicts"), (2, "repeats")]
    assert await clashes(service, "I don't like tea.") == [(2, "contradicts")]
    assert await clashes(service, "I live in Oslo.", date="2020") == [(1, "predates")]
    assert await clashes(service, "ask the neighbours about the spare key sometime soon!") == [(3, "repeats")]
    assert await clashes(service, "I like coffee.") == []
    assert len(await service.listing.newest_memories(9)) == 3


@pytest.mark.parametrize(
    ("old", "new", "resolution", "beliefs", "kept"),
    [
        ("I like tea.", "I like tea.", "evidence", {"You like tea": (1, 0.95)}, [2, 1]),
        ("I like tea.", "I like tea.", "replace", {"You like tea": (1, 0.9)}, [2]),
        ("I like tea.", "I like tea.", "both", {"You like tea": (1, 0.9)}, [2, 1]),
        ("I like tea.", "I don't like tea.", "evidence", {"You do not like tea": (0.5, 0.95)}, [2, 1]),
        ("I like tea.", "I don't like tea.", "replace", {"You do not like tea": (0, 0.9)}, [2, 1]),
        ("I live in Ghent.", "I live in Oslo.", "replace", {"You live in Oslo": (1, 0.9)}, [2, 1]),
        (
            *("I live in Ghent.", "I live in Oslo.", "both"),
            {"You live in Oslo": (1, 0.9), "You live in Ghent": (1, 0.9)},
            [2, 1],
        ),
    ],
)
async def test_each_way_to_settle_a_clash_and_its_undoing(
    workspace, service, old, new, resolution, beliefs, kept
):
    await service.remember(old)
    before = await table(service)
    await workspace.capturing.save(Draft(new), resolution)
    assert await table(service) == beliefs
    assert [memory.id for memory in await service.listing.newest_memories(9)] == kept
    await workspace.history.undo()
    assert await table(service) == before
    assert [draft.text for draft in await workspace.capturing.waiting()] == [new]


async def test_replacing_wins_even_with_an_earlier_date(workspace, service):
    await service.remember("I live in Ghent.")
    await workspace.capturing.save(Draft("I live in Oslo.", date="2020"), "replace")
    assert (await service.ask("Where do I live?")).short == "Oslo"


async def test_an_edit_keeps_the_source_and_does_not_clash_with_itself(workspace, service):
    await queue_up(workspace, ["Well. I like tea."])
    await workspace.capturing.save(Draft("I like tea.", "message", 1, details=Details(tags=("a",))))
    edit = replace(draft_of((await service.listing.newest_memories(1))[0]), text="I like tea and jam.")
    assert (await service.preview(edit)).clashes == []
    await workspace.capturing.save(edit)
    (memory,) = await service.listing.newest_memories(9)
    assert (memory.text, memory.details.tags, memory.details.spans) == (edit.text, ("a",), ((1, 6, 17),))
    await workspace.history.undo()
    assert list(await table(service)) == ["You like tea"]


REPLY = "Try this:\n\n1. **Lentil soup** with carrots.\n"
REPLY += "2. A [chickpea curry](https://example.org/a) on rice.\n\nEnjoy."


@pytest.mark.parametrize(
    ("copied", "message_id", "passage"),
    [
        ("what goes well\nwith brown  rice", 1, "What goes well with brown rice?"),
        ("I am vegan.", 1, "I am vegan."),
        ("Lentil soup with carrots.\nA chickpea curry on rice.", 2, REPLY[16:-8]),
        ("毎朝コーヒーを飲みます。", 3, "毎朝コーヒーを飲みます。"),
        ("brown rice", None, None),
        ("What goes well with brown bread?", None, None),
        ('" OR * NEAR(a b) "x y z', None, None),
    ],
)
async def test_a_copy_is_linked_to_its_place(workspace, copied, message_id, passage):
    said = [
        "I am vegan. What goes well with brown rice?",
        REPLY,
        "はい。毎朝コーヒーを飲みます。",
        "I am vegan.",
    ]
    await queue_up(workspace, said)
    draft = await workspace.capturing.from_copy(copied)
    assert draft.message_id == message_id
    assert [said[at - 1][start:stop] for at, start, stop in draft.details.spans] == (
        [passage] if passage else []
    )


async def test_one_passage_counts_once_however_it_is_captured(workspace, service):
    await queue_up(workspace, ["Hello. I like green tea."])
    first = await workspace.capturing.save(Draft("I like green tea.", "message", 1))
    again = await workspace.capturing.save(Draft("I like green tea.", "clipboard"))
    assert (again.id, again.is_new, await workspace.suggesting.of(1)) == (first.id, False, [])


async def test_a_purge_reaches_drafts_and_suggestions(workspace, talk, tmp_path):
    await queue_up(workspace, ["I live in Zanzibar."])
    await workspace.suggesting.catch_up()
    await workspace.capturing.put(Draft("Note: I live in Zanzibar."))
    await talk("I live in Zanzibar.")
    assert "the draft" in await talk.shown("*purge=1")
    await talk("*clear")
    assert not any(b"anzibar" in file.read_bytes() for file in tmp_path.glob("store.db*"))


def test_the_command_line_takes_the_fields():
    (claim,) = run_json("remember", "I like tea.", "--kind", "preference", "--tag", "a", "--sure", "maybe")[
        "claims"
    ]
    assert claim["confidence"] < 0.6

"""Typing is never a command: no field goes away, or loses the keys, unless the user leaves it."""

import asyncio

import pytest
from textual import events

from memtui.errors import MemtuiError
from memtui.memory.purging import purging
from memtui.tui.messages import SourceWanted
from tests.pilot import using
from tests.support import eventually, queue_up


def held_up(monkeypatch, owner, name, replacement=None):
    """Makes a coroutine wait until the event that is returned is set."""
    released, original = asyncio.Event(), replacement or getattr(owner, name)

    async def late(*arguments, **options):
        await released.wait()
        return await original(*arguments, **options)

    monkeypatch.setattr(owner, name, late)
    return released


def typed(user):
    return user.app.focused.id, user.app.focused.text


async def test_an_emptied_search_of_the_queue_stays_until_it_is_left(workspace):
    await queue_up(workspace, ["first"], ["second"], ["third"])
    async with using(workspace) as user:
        await user.sees("▌ first")
        await user.press("slash", "x", "backspace")
        await user.sees("Words, or source:")
        await user.press(*"dds")
        await user.sees("dds", "Found 0 of 3")
        assert await workspace.queue.counts() == {"pending": 3}
        await user.press("ctrl+u", "enter")
        await user.no_longer_sees("Words, or source:")
        await user.press("d")
        await user.sees("2 of 3 left")


@pytest.mark.parametrize("tabs", [2, 6], ids=["from the tags", "from a choice"])
async def test_after_saving_the_next_memory_is_typed_into_the_text(workspace, tabs):
    async with using(workspace) as user:
        await user.press("f2")
        await user.paste("I like figs.")
        await user.press(*["tab"] * tabs, "ctrl+s")
        await user.sees("Kept as [1]")
        await user.press(*"1 fox")
        assert typed(user) == ("text", "1 fox")


async def test_an_emptied_filter_of_the_table_stays_until_it_is_left(workspace):
    await workspace.service.remember_each(["Ada likes figs."])
    async with using(workspace) as user:
        await user.press("f3", "ctrl+f", "x", "backspace")
        await user.waits_for_the_lists()
        await user.press(*"fny")
        assert typed(user) == ("filter", "fny")
        field = user.app.focused
        await user.press("ctrl+u", "escape")
        await eventually(lambda: not field.display)
        assert [one.text for one in await workspace.service.listing.newest_memories(9)] == ["Ada likes figs."]


async def test_an_empty_search_is_still_there_after_a_visit_to_another_window_or_the_help(workspace):
    await queue_up(workspace, ["first"])
    async with using(workspace) as user:
        await user.sees("▌ first")
        await user.press("slash", "x", "backspace")
        for event in (events.AppBlur(), events.AppFocus()):
            user.app.post_message(event)
            await user.waits_for_the_lists()
        await user.press("ctrl+g", "escape", *"dd")
        await user.sees("dd", "Found 0 of 1")


@pytest.mark.parametrize(
    ("keys", "field"),
    [
        (["slash"], "queue-search"),
        (["f2"], "text"),
        (["f2", "tab", "tab"], "tags"),
        (["f2", "z", "ctrl+o"], "claims"),
        (["f2", "ctrl+f"], "query"),
        (["f3"], "say"),
        (["f3", "ctrl+f"], "filter"),
        (["f4"], "prompt"),
    ],
)
async def test_no_field_is_left_for_a_source_that_opens_late(workspace, keys, field):
    await queue_up(workspace, ["first"])
    async with using(workspace) as user:
        await user.sees("▌ first")
        await user.press(*keys, "a", "b", "left")
        user.app.screen.post_message(SourceWanted(1, 0))
        await user.waits_for_the_lists()
        await eventually(lambda: not any(one.group == "source" for one in user.app.workers))
        await user.press(*"ds")
        assert typed(user) == (field, "adsb")
        await user.sees("adsb")


async def test_a_click_leaves_a_field(workspace):
    await queue_up(workspace, ["first"])
    async with using(workspace) as user:
        await user.sees("▌ first")
        await user.press("slash", "f")
        # The pilot's own click goes straight to the screen, and a terminal's passes through the app.
        x, y = user.app.screen.query_one("#queue").region.offset
        user.app.post_message(events.MouseDown(None, x, y + 4, 0, 0, 1, False, False, False))
        await eventually(lambda: user.app.focused.id == "queue")


async def test_saving_from_the_claims_goes_on_in_the_text(workspace):
    async with using(workspace) as user:
        await user.press("f2", *"I ski.", "ctrl+o", "ctrl+s")
        await user.waits_for_the_lists()
        await user.press(*"x1")
        assert typed(user) == ("text", "x1")


async def test_a_late_question_about_a_clash_is_not_answered_by_the_next_text(workspace, monkeypatch):
    await workspace.service.remember_each(["Ada likes figs."])
    async with using(workspace) as user:
        await user.press("f2")
        await user.paste("Ada does not like figs.")
        released = held_up(monkeypatch, workspace.service, "preview")
        await user.press("ctrl+s", *"Bo ")
        released.set()
        await eventually(lambda: any("not saved yet" in one.message for one in user.app._notifications))
        await user.press(*"rows.")
        assert typed(user) == ("text", "Bo rows.")
        await user.press("ctrl+s")
        await user.waits_for_the_lists()
        assert typed(user) == ("text", "Ada does not like figs.")
        kept = await workspace.service.listing.newest_memories(9)
        assert [one.text for one in kept] == ["Bo rows.", "Ada likes figs."]


async def test_a_save_that_fails_late_leaves_the_user_in_the_chat(workspace, monkeypatch):
    async def fail(*_):
        raise MemtuiError("The disk is full.")

    released = held_up(monkeypatch, workspace.capturing, "save", fail)
    async with using(workspace) as user:
        await user.press("f2", *"I ski.", "ctrl+s", "f3", *"Wh")
        released.set()
        await user.sees("The disk is full.")
        await user.press("o")
        assert typed(user) == ("say", "Who")
        await user.press("f2")
        assert typed(user) == ("text", "I ski.")


async def test_drafts_that_arrive_late_do_not_take_the_keys(workspace, monkeypatch):
    async def propose(text):
        return await workspace.capturing.catch(text)

    async def clipboard():
        return "I keep bees."

    monkeypatch.setattr("memtui.tui.capture.pane.read_clipboard", clipboard)
    released = held_up(monkeypatch, workspace.capturing, "from_reply", propose)
    async with using(workspace) as user:
        await user.press("ctrl+t", "c")
        released.set()
        await user.sees("Drafts · 1")
        await user.press(*"ar")
        assert typed(user) == ("text", "car")
        assert not await workspace.service.listing.newest_memories(9)


async def test_a_late_offer_to_clear_copies_is_not_answered_by_the_next_line(workspace, monkeypatch):
    await queue_up(workspace, ["I keep bees."])
    await workspace.service.remember_each(["I keep bees."])
    released = held_up(monkeypatch, purging, "purge")
    async with using(workspace) as user:
        await user.press("f3")
        await user.enter("*purge=1")
        await user.press("M")
        released.set()
        await user.sees("you were typing")
        await user.press("y")
        assert typed(user) == ("say", "My")
        assert await workspace.search.find("bees", 9, by_meaning=False)

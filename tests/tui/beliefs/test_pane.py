"""The Beliefs pane, through Textual's pilot."""

import pytest

from memtui.sessions.files import in_pasted
from memtui.sessions.importer import import_all
from memtui.tui.widgets.paged_rows import MARGIN
from tests.pilot import using
from tests.support import Talk, eventually


@pytest.fixture
async def user(workspace):
    async with using(workspace, (120, 36)) as running:
        await running.press("f3")
        yield running


def rows(user):
    return user.app.screen.query_one("#belief-rows")


async def point_at(user, text):
    await user.sees(text)
    await user.waits_for_the_lists()
    user.app.screen.set_focus(rows(user))
    await user.press("home")
    for _ in range(rows(user).total):
        if rows(user).current.text != text:
            await user.press("down")
    assert rows(user).current.text == text


async def test_new_revised_and_retracted_rows_are_marked_and_the_cursor_stays(user):
    await user.enter("I live in Bergen. Tom is a cat. Bo is a dog.")
    await point_at(user, "Bo is a dog")
    await user.press("escape")
    await user.enter("Tom is a cat. I live in Oslo.")
    await user.sees("+1.00 0.90 ━━━━━━━━━─ You live in Oslo", "~1.00 0.95 ━━━━━━━━━─ Tom is a cat  revised")
    await user.sees(
        "-1.00 0.90 ━━━━━━━━━─ You live in Bergen  retracted", " 1.00 0.90 ━━━━━━━━━─ Bo is a dog"
    )
    assert rows(user).current.text == "Bo is a dog"
    await user.enter("*time")
    await user.no_longer_sees("retracted")
    assert rows(user).current.text == "Bo is a dog"


async def test_sorting_filtering_and_the_plot(user):
    await user.enter("Zed is tall. Maybe Al is tall. Mo is not tall. Zed is tall.")
    await point_at(user, "Zed is tall")
    for order, first in (
        ("confidence", "Zed is tall"),
        ("frequency", "Mo is not tall"),
        ("text", "Al is tall"),
    ):
        await user.press("s")
        await user.sees(f"by {order}")
        await eventually(lambda first=first: rows(user).current and rows(user).current.text == first)
    await user.press("/", *"zed", "enter")
    await user.sees("Beliefs · 1 ")
    await user.press("t")
    await user.sees("Truth over time", "2 changes", "c 0.95")


async def test_each_view_and_settling_a_conflict(user):
    await user.enter(
        "Tom is shy. Tom is not shy. I live in Bergen. I moved to Oslo. Sofas are soft. Couches are old."
    )
    await point_at(user, "You live in Oslo")
    await user.press("v")
    await user.sees("Attention", "You live in Oslo  recent")
    await user.press("v")
    await user.sees("Conflicts · 1", "Tom is not shy  conflict")
    await user.press("n")
    await user.sees("Disputed: Tom is not shy", "Conflicts · 0")
    await user.press("v")
    await user.sees("Past · 2", "You lived in Bergen  until")
    await user.press("v")
    await user.sees("couch → sofa")
    await user.press("f")
    await user.sees("Split “couch”", "Merges · 0")
    await user.press("v")
    await user.sees("The archive is empty")


async def test_confirm_pin_edit_forget_and_undo_by_key(user):
    await user.enter("Cats like fish. Tom is a cat.")
    await point_at(user, "Tom is a cat")
    await user.press("p")
    await user.sees("Pinned [2]", ", pinned")
    await user.press("e")
    await eventually(lambda: getattr(user.app.focused, "value", "") == "*edit=2 Tom is a cat.")
    await user.press(*["backspace"] * 4, *"dog.", "enter")
    await user.sees("Edited [2] into [3]", "- Tom likes fish")
    await user.press("escape", "u")
    await user.sees("[2] is back as it was")
    await point_at(user, "Tom likes fish")
    await user.press("f")
    await user.sees("Which memory to forget?")
    await user.press("down", "enter")
    await user.sees("Forgot [2]. 2 beliefs changed.")
    await point_at(user, "Cats like fish")
    await user.press("y")
    await user.sees("Confirmed: Cats like fish", "~1.00 0.95")


async def test_an_answer_is_one_key_from_its_sources_and_they_open_their_session(workspace, user):
    await import_all(
        workspace.store, in_pasted("You: Hi.\nAI: Hello.\nYou: Well then. Tom is a cat. Odd, eh?")
    )
    await import_all(workspace.store, in_pasted("You: Another talk.\nAI: Yes."))
    await workspace.service.remember("Tom is a cat.", "message", 3)
    await user.enter("Cats like fish. Does Tom like fish?")
    await user.sees("Confidence 0.81", "[1] “Tom is a cat.”")
    await user.press("ctrl+o")
    await user.sees("Sources", "Well then. Tom is a cat. Odd, eh?")
    await user.press("enter")
    await user.sees("Queue", "▌ Well then.")


async def test_a_purge_asks_first_and_takes_the_text_off_the_screen(workspace, user):
    await import_all(workspace.store, in_pasted("You: Hello.\nAI: Hi.\nYou: Zyxqua is a cat."))
    await user.enter("Zyxqua is a cat.")
    await point_at(user, "Zyxqua is a cat")
    await user.press("F")
    await user.sees("There is no undo")
    await user.press("y")
    await user.sees("Clear it there too?", "message 3")
    await user.press("y")
    await user.sees("Cleared the text from 1 place")
    await user.no_longer_sees("Zyxqua")


async def test_the_history_is_there_after_a_restart(workspace):
    await Talk(workspace.service)("Tom is a cat.", "Is Tom a cat?")
    async with using(workspace) as user:
        await user.press("f3")
        await user.sees("› Is Tom a cat?", "Yes. Tom is a cat.")
        await user.press("ctrl+o")
        await user.sees("Sources")


async def test_a_reply_streams_and_can_be_stopped(workspace, user):
    workspace.chat_model.hold_at_request = 1
    await user.enter("Write a poem")
    await user.sees("Summary", "Stop")
    await user.press("ctrl+r")
    await user.sees("Stopped.")
    await user.press("ctrl+u")
    await user.enter("Tom is a cat.")
    await user.sees("[1] Tom is a cat")


async def test_only_a_window_of_a_long_table_is_held(workspace):
    await workspace.service.remember("\n".join(f"<a{number} --> b{number}>." for number in range(600)))
    async with using(workspace) as user:
        await user.press("f3")
        await user.sees("Beliefs · 600", "<a599 --> b599>")
        await user.press("escape", "end")
        await user.sees("<a0 --> b0>")
        assert len(rows(user)._held) < 2 * MARGIN + 24


async def test_lines_that_wait_are_shown_and_unsent_text_is_not_lost(workspace, user):
    workspace.chat_model.hold_at_request = 1
    await user.enter("Write a poem")
    await user.enter("Tom is a cat.")
    await user.paste("Half a thou")
    await user.sees("1 waiting: Tom is a cat.")
    await user.press("ctrl+r")
    await user.sees("[1] Tom is a cat", "Why · belief 1")
    await user.no_longer_sees("1 waiting")
    assert user.app._unsaved_notice() == ["Not saved:", "Half a thou"]


async def test_the_chat_stays_at_its_end_as_replies_follow_each_other(workspace):
    await Talk(workspace.service)(*[f"Al{n} is tall." for n in range(8)])
    async with using(workspace) as user:
        await user.press("f3")
        log = user.app.screen.query_one("#chat")
        for n in range(10):
            await user.enter(f"I take zol{n}. My doctor increased my zol{n} to 20mg. Does Al1 like zol{n}?")
            await user.waits_for_the_lists()
            await eventually(lambda: log.scroll_y == log.max_scroll_y, user.screen)


async def test_a_quoted_passage_is_opened_and_kept_with_a_key_each(user, workspace):
    workspace.reader.replies = ["hunter2"]
    await import_all(
        workspace.store, in_pasted("You: Hello. The wifi password is, oddly, hunter2.\nAI: Noted.")
    )
    await user.enter("What is the wifi password?")
    await user.sees("Quoted from a transcript", "message 1")
    await user.press("ctrl+o")
    await user.sees("Noted.")
    await user.press("f3", "ctrl+s")
    await user.sees("› *keep", "[1]")
    (memory,) = await workspace.service.listing.memories([1])
    assert (memory.text, memory.message_id) == ("The wifi password is, oddly, hunter2.", 1)


async def test_one_of_the_nearest_passages_is_chosen_and_kept(user, workspace):
    await import_all(
        workspace.store, in_pasted("You: The kiln is odd.\nAI: So.\nYou: The kiln lid is odd too.")
    )
    await user.enter("Who sold the kiln lid?")
    await user.sees("The nearest that I have:")
    await user.press("ctrl+s")
    await user.sees("Which passage to keep?")
    await user.press("down", "enter")
    await user.sees("› *keep=1")


async def test_up_recalls_earlier_lines_and_loses_nothing_that_was_typed(workspace):
    await Talk(workspace.service)("Tom is a cat.")
    async with using(workspace, (120, 36)) as user:
        await user.press("f3")
        await user.sees("Tom is a cat.")
        await user.enter("Is Tom a cat?")
        await user.sees("Yes.")
        line, values = user.app.screen.query_one("#say"), []
        await user.paste("half a tho")
        for key in ("up", "up", "up", "down", "down", "up", "enter"):
            await user.press(key)
            values.append(line.value)
        first, second, begun = "Tom is a cat.", "Is Tom a cat?", "half a tho"
        assert values[:-1] == [second, first, first, second, begun, second]
        await eventually(lambda: line.value == begun)


async def test_narsese_is_hidden_until_it_is_asked_for(user):
    await user.enter("Tom is a cat.")
    await user.sees("[1] Tom is a cat")
    assert "-->" not in user.screen()
    await user.press("ctrl+n")
    await user.sees("[1] Tom is a cat  <tom --> cat>")
    await user.enter("*narsese")
    await user.no_longer_sees("-->")

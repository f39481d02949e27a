"""The review of all suggestions, through Textual's pilot."""

from tests.pilot import using
from tests.support import HOSTILE, HOSTILE_SHOWN, queue_up


async def kept(workspace):
    return sorted(memory.text for memory in await workspace.service.listing.newest_memories(9))


async def test_one_key_each_accepts_rejects_edits_and_undoes(workspace):
    await queue_up(workspace, ["I keep bees."], ["I like tea."], ["I have two cats."])
    first, second, third = (one.text for one in await workspace.suggesting.everywhere())
    async with using(workspace) as user:
        await user.press("R")
        await user.sees("3 suggestions, best first", f"You said: “{first}”")
        await user.press("a", "r", "u")
        await user.sees("2 suggestions", f"You said: “{second}”", "is suggested again")
        await user.press("down", "e", "backspace", *" now.", "enter")
        await user.sees("1 suggestion,", "Kept as [2]")
        assert await kept(workspace) == sorted([first, f"{third[:-1]} now."])
        await user.press("u", "u", "u")
        await user.sees("3 suggestions", "nothing to undo")
    assert await kept(workspace) == []


async def test_all_that_are_needed_are_accepted_at_once_and_one_key_undoes_it(workspace):
    await queue_up(
        workspace, ["I live in Ghent. I keep bees.", "Ok.", "I live in Porto."], ["I keep bees. I like tea."]
    )
    async with using(workspace) as user:
        await user.press("R")
        await user.sees("4 suggestions", "replaced", "×2")
        await user.press("asterisk")
        await user.sees("3 marked")
        await user.press("a")
        await user.sees("Kept 3 suggestions", "1 suggestion,")
        assert await kept(workspace) == ["I keep bees.", "I like tea.", "I live in Porto."]
        await user.press("u")
        await user.sees("4 suggestions", "×2")
        assert await kept(workspace) == []
        await user.press("home", "A", "r", "escape")
        await user.waits_for_the_lists()
    assert len(await workspace.suggesting.everywhere()) == 3


async def test_text_stays_text_and_enter_opens_the_source(workspace):
    await queue_up(workspace, ["Hello."], ["?", f"I recommend {HOSTILE} here.", "Let's do it."])
    async with using(workspace, (120, 30)) as user:
        await user.press("R")
        await user.sees(f"We decided on {HOSTILE_SHOWN}", f"The assistant said: “I recommend {HOSTILE_SHOWN}")
        await user.press("enter")
        await user.sees("▌ Let's do it.", "3/3")

"""The app under Textual's pilot, as a user sees it."""

from contextlib import asynccontextmanager

from textual import events

from memtui.tui.activity import Activity
from memtui.tui.app import MemtuiApp
from memtui.tui.pane import SAVING
from tests.support import eventually


class User:
    def __init__(self, pilot):
        self.app = pilot.app
        self.press = pilot.press
        self.click = pilot.click
        self._pilot = pilot

    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def colour_of(self, text):
        strips = self.app.screen._compositor.render_strips()
        return next(segment.style.color for strip in strips for segment in strip if text in segment.text)

    async def sees(self, *texts):
        await eventually(lambda: all(text in self.screen() for text in texts), self.screen)

    async def no_longer_sees(self, text):
        await eventually(lambda: text not in self.screen(), self.screen)

    async def waits_for_the_lists(self):
        """Until what was saved is in them."""
        for _ in range(2):
            await eventually(lambda: not any(one.group in (SAVING, "load") for one in self.app.workers))
            await self._pilot.pause()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self._pilot.pause()

    async def enter(self, text):
        await self.paste(text)
        await self.press("enter")


@asynccontextmanager
async def using(workspace, size=(80, 24)):
    app = MemtuiApp(workspace, Activity())
    async with app.run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await eventually(lambda: app.focused is not None and app.focused.display)
        yield user
        assert not [toast.message for toast in app._notifications if "Unexpected" in toast.message]

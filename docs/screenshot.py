"""Takes the README's screenshot of the real app, on a throwaway store."""

import asyncio
import re
from pathlib import Path

from memtui.settings import THROWAWAY_STORE, Settings
from memtui.tui.activity import Activity
from memtui.tui.app import MemtuiApp
from memtui.workspace import open_workspace

LINES = [
    "Cats like fish.",
    "I live in Bergen.",
    "I moved to Oslo.",
    "Tom is a cat.",
    "Does Tom like fish?",
]


async def screenshot():
    activity = Activity()
    async with open_workspace(Settings(THROWAWAY_STORE), activity.note_model) as workspace:
        app = MemtuiApp(workspace, activity)
        async with app.run_test(size=(116, 28)) as pilot:
            await pilot.press("f3")
            for line in LINES:
                await pilot.press(*line, "enter")
            await pilot.pause(2)
            while activity.labels:
                await pilot.pause(0.5)
            return app.export_screenshot()


# The picture should fetch no web font.
svg = re.sub(r"@font-face \{.*?\}", "", asyncio.run(screenshot()), flags=re.DOTALL)
# Some viewers drop leading spaces unless told to keep them.
svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
Path(__file__).with_name("beliefs.svg").write_text(svg, encoding="utf-8")

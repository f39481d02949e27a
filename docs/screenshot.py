"""Takes the manual's screenshots of the real app, on the sample. The text is the embedded model's."""

import asyncio
import re
from pathlib import Path

from memtui.sample import open_sample
from memtui.settings import THROWAWAY_STORE, Settings
from memtui.tui.activity import Activity
from memtui.tui.app import MemtuiApp
from memtui.workspace import open_workspace
from memtui.writer.plan import Plan

CHAT = ["I live in Bergen.", "I moved to Oslo.", "Tom is a cat.", "Does Tom like fish?"]
STORY = Plan("A story about a lighthouse keeper who finds a map", 240, 80, 40, 30, seed=1)


async def screenshots():
    activity, taken = Activity(), {}
    async with (
        open_workspace(Settings(THROWAWAY_STORE), activity.note_model) as real,
        open_sample(real) as workspace,
    ):
        await workspace.writer.write(await workspace.writer.start(STORY), lambda event: None)
        await workspace.capturing.propose("User keeps herbs on the balcony.", "an assistant", is_direct=False)
        app = MemtuiApp(workspace, activity)
        async with app.run_test(size=(116, 28)) as pilot:
            for name, keys in (
                ("sessions", ["down", "enter", "right_square_bracket"]),
                ("beliefs", ["f3", *(key for line in CHAT for key in (*line, "enter"))]),
                ("capture", ["f2", *"I live in Lisbon. I like oolong.", "tab", "tab", *"home"]),
                ("write", ["f4", "ctrl+o", "wait", "enter", "wait", "up"]),
            ):
                for key in keys:
                    await (pilot.pause(1) if key == "wait" else pilot.press(key))
                await pilot.pause(2)
                while activity.labels:
                    await pilot.pause(0.5)
                taken[name] = app.export_screenshot()
    return taken


for pane, svg in asyncio.run(screenshots()).items():
    # The picture should fetch no web font, and some viewers drop leading spaces unless told to keep them.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace(
        "<svg ", '<svg xml:space="preserve" ', 1
    )
    Path(__file__).with_name(f"{pane}.svg").write_text(svg, encoding="utf-8")

"""Looking at the followed folders while the app is open."""

import asyncio
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from textual import work
from textual.widget import Widget

from memtui.errors import MemtuiError, StoreError
from memtui.text import counted, one_line
from memtui.tui.activity import Activity
from memtui.tui.display import toast
from memtui.tui.messages import News, StoreChanged
from memtui.workspace import Workspace

if TYPE_CHECKING:
    from memtui.sessions.importer import ImportReport

_LOOK_SECONDS = 5
# Large folders are looked at less often, so that looking takes about this share of the time.
_BUSY_SHARE, _LONGEST_WAIT = 0.05, 120


class FollowedFolders(Widget):
    DEFAULT_CSS = "FollowedFolders { display: none; }"

    def __init__(self, workspace: Workspace, activity: Activity) -> None:
        super().__init__()
        self._workspace = workspace
        self._activity = activity
        # The folders whose trouble has been told, which is done once.
        self._troubled: set[Path] = set()

    def on_mount(self) -> None:
        self.set_timer(1.5, self._look)

    def look_again(self, _: object = None) -> None:
        """End the present look, so that a folder that was given up is read no further, and begin another."""
        self._look()

    @work(group="follow", exclusive=True)
    async def _look(self) -> None:
        while True:
            began = time.monotonic()
            with suppress(StoreError):
                for folder in await self._workspace.following.folders():
                    await self._catch_up(folder)
            wait = (time.monotonic() - began) / _BUSY_SHARE
            await asyncio.sleep(min(max(wait, _LOOK_SECONDS), _LONGEST_WAIT))

    async def _catch_up(self, folder: Path) -> None:
        relabel = None

        def show_progress(so_far: "ImportReport") -> None:
            nonlocal relabel
            relabel = relabel or stack.enter_context(self._activity.job("Importing"))
            relabel(f"Importing {so_far.share or 0:.0%}, {counted(so_far.messages, 'message')}")

        try:
            with ExitStack() as stack:
                report = await self._workspace.following.catch_up(folder, show_progress)
        except MemtuiError as error:
            self._tell_once(folder, str(error))
            return
        if report.reasons:
            self._tell_once(folder, f"Skipped {one_line(report.reasons[0])}")
        if report.messages:
            self.post_message(News(f"{counted(report.messages, 'new message')} from {one_line(folder.name)}"))
        if report.messages or report.mended or report.suggestions:
            self.post_message(StoreChanged())

    def _tell_once(self, folder: Path, trouble: str) -> None:
        if folder not in self._troubled:
            self._troubled.add(folder)
            toast(self, trouble, "warning")

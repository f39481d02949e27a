"""An import from the app: asking for it, showing how far it is, and stopping it."""

import asyncio
import time
from pathlib import Path

from memtui.text import counted
from memtui.tui.display import toast
from memtui.tui.messages import StoreChanged
from memtui.tui.panes.pane import Pane

# The group of the long jobs that a key stops.
STOPPABLE = "stoppable"
_RELOAD_SECONDS = 1.5


class Importing:
    def __init__(self, pane: Pane) -> None:
        self._pane = pane
        # What was given to an import that failed or was stopped. The dialog offers it again.
        self._unimported: Path | str = ""

    def ask(self, offered: str = "") -> None:
        from memtui.tui.import_dialog import ImportDialog

        self._pane.app.push_screen(ImportDialog(offered or str(self._unimported)), self._start)

    def _start(self, source: Path | str | None) -> None:
        self._unimported = source or ""
        if source:
            self._pane.run_worker(self._import(source), group=STOPPABLE, exit_on_error=False)

    async def _import(self, source: Path | str) -> None:
        from memtui.sessions.files import in_pasted, in_path
        from memtui.sessions.importer import ImportReport, import_all

        pane, reloaded = self._pane, time.monotonic() - _RELOAD_SECONDS

        def show_progress(so_far: ImportReport) -> None:
            nonlocal reloaded
            relabel(f"Importing {so_far.share or 0:.0%}, {counted(so_far.messages, 'message')}")
            if so_far.messages and time.monotonic() > reloaded + _RELOAD_SECONDS:
                reloaded = time.monotonic()
                pane.reload()

        found = in_path(source) if isinstance(source, Path) else in_pasted(source)
        try:
            with pane.activity.job("Importing") as relabel:
                report = await import_all(pane.workspace.store, found, show_progress)
        except asyncio.CancelledError:
            toast(pane, "Stopped. What was stored stays, and importing again adds the rest.")
            raise
        finally:
            pane.post_message(StoreChanged())
        self._unimported = ""
        told = [str(report), *report.reasons[:3], *report.notes[:2]]
        toast(pane, "\n".join(told), "warning" if len(told) > 1 else "information")

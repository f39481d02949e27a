"""An import from the app: asking for it, showing how far it is, and stopping it."""

import asyncio
import os
import re
import time
from pathlib import Path

from memtui.text import MAX_CHARACTERS, counted, one_line
from memtui.tui.display import toast
from memtui.tui.messages import StoreChanged
from memtui.tui.pane import Pane

# The group of the long jobs that a key stops.
STOPPABLE = "stoppable"
_RELOAD_SECONDS = 1.5
_PATH = re.compile(r"""['"]?(?:[~.]*/|[A-Z]:\\)|\S+\.(?:zip|jsonl?|txt|md|html)$""")


def is_for_import(pasted: str) -> bool:
    """Whether a paste is a dropped file, an export or a transcript. Other text is for the capture form."""
    from memtui.sessions.files import has_speakers

    text = pasted.strip()
    if len(text) > MAX_CHARACTERS or (_PATH.match(text) and "\n" not in text):
        return True
    return has_speakers(text)


class ImportFlow:
    def __init__(self, pane: Pane) -> None:
        self._pane = pane
        # What was given to an import that failed or was stopped. The dialog offers it again.
        self._unimported: Path | str = ""

    def ask(self, offered: str = "") -> None:
        from memtui.tui.dialogs.importing import ImportDialog

        self._pane.app.push_screen(ImportDialog(offered or str(self._unimported)), self._start)

    def _start(self, source: Path | str | None) -> None:
        self._unimported = source or ""
        if source:
            self._pane.run_worker(self._import(source), group=STOPPABLE)

    async def _import(self, source: Path | str) -> None:
        from memtui.sessions.files import in_pasted, in_path
        from memtui.sessions.importer import ImportReport

        pane, reloaded = self._pane, time.monotonic() - _RELOAD_SECONDS

        def show_progress(so_far: ImportReport) -> None:
            nonlocal reloaded
            relabel(f"Importing {so_far.share or 0:.0%}, {counted(so_far.messages, 'message')}")
            if so_far.messages and time.monotonic() > reloaded + _RELOAD_SECONDS:
                reloaded = time.monotonic()
                pane.post_message(StoreChanged())

        found = in_path(source) if isinstance(source, Path) else in_pasted(source)
        try:
            with pane.activity.job("Importing") as relabel:
                report = await pane.workspace.import_all(found, show_progress)
        except asyncio.CancelledError:
            toast(pane, "Stopped. What was stored stays, and importing again adds the rest.")
            raise
        finally:
            pane.post_message(StoreChanged())
        self._unimported = ""
        folder = f"{source.parent}{os.sep}" if isinstance(source, Path) and source.is_absolute() else ""
        remarks = [
            one_line(text.removeprefix(folder), 110) for text in (*report.reasons[:1], *report.notes[:1])
        ]
        told = [str(report), *remarks]
        toast(pane, "\n".join(told), "warning" if len(told) > 1 else "information")

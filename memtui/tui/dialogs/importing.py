"""Asks for a file to import, or for a pasted transcript."""

import asyncio
import os
import shlex
from contextlib import suppress
from pathlib import Path

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.suggester import Suggester
from textual.widgets import Static

from memtui.clipboard import read_clipboard
from memtui.errors import MemtuiError
from memtui.text import clean
from memtui.tui.display import plain
from memtui.tui.widgets.bars import KeysBar
from memtui.tui.widgets.fields import CompletingLine
from memtui.tui.widgets.text_field import TextField

_LONGEST_PATH = 4096


class PathCompletion(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        return await asyncio.to_thread(self._complete, value)

    def _complete(self, value: str) -> str | None:
        folder, slash, start = value.rpartition("/")
        with (
            suppress(OSError, RuntimeError, ValueError),
            os.scandir(Path(folder + slash).expanduser()) as entries,
        ):
            names = (
                entry.name + ("/" if entry.is_dir() else "")
                for entry in entries
                if start and entry.name.startswith(start)
            )
            return folder + slash + min(name for name in names if name.isprintable())
        return None


class _PathLine(CompletingLine):
    def _on_paste(self, event: events.Paste) -> None:
        # A transcript is left to bubble up to the dialog, which has the right field for it.
        if _is_transcript(event.text):
            event.prevent_default()


class ImportDialog(ModalScreen[Path | str | None]):
    BINDINGS = [
        Binding("ctrl+s", "submit", "Import"),
        Binding("ctrl+t", "take_clipboard", "From clipboard"),
        Binding("escape", "dismiss", "Cancel"),
    ]

    def __init__(self, offered: str) -> None:
        super().__init__()
        self._offered = offered
        self._path = _PathLine("~/Downloads/export.zip", id="path")
        self._path.border_title = "An export or a transcript: a file, a folder or a zip"
        self._path.border_subtitle = "tab completes · enter imports"
        self._path.suggester = PathCompletion(use_cache=False, case_sensitive=True)
        self._page = TextField("You: …\nAssistant: …", id="pasted")
        self._page.border_title = "Or paste a transcript, then press ctrl+s"
        self._problem = Static(id="problem")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Import"
            yield from (self._path, self._page, self._problem)
        yield KeysBar()

    def on_mount(self) -> None:
        self._take(self._offered)

    def on_paste(self, event: events.Paste) -> None:
        self._take(event.text)

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        typed = self._path.value.strip()
        if self._page.text.strip() and (self._page.has_focus or not typed):
            self.dismiss(self._page.text)
        elif path := existing_path(typed):
            self.dismiss(path)
        else:
            self._problem.update(
                plain(f"There is no file or folder {typed}" if typed else "Give a path or a transcript.")
            )

    @work(exclusive=True)
    async def action_take_clipboard(self) -> None:
        try:
            self._take(await read_clipboard())
        except MemtuiError as error:
            self._problem.update(plain(str(error)))

    def _take(self, text: str) -> None:
        text = clean(text).strip()
        if _is_transcript(text):
            self._page.insert(text)
            self.set_focus(self._page)
        else:
            self._path.insert_text_at_cursor(text)
            self.set_focus(self._path)


def _is_transcript(text: str) -> bool:
    return "\n" in clean(text).strip() or len(text) > _LONGEST_PATH


def existing_path(typed: str) -> Path | None:
    """The file that a text names, if it exists.

    A terminal quotes or escapes the name of a file that is dropped on it.
    """
    spellings = [typed]
    with suppress(ValueError):
        spellings.append(" ".join(shlex.split(typed)))
    for spelling in filter(None, spellings):
        with suppress(OSError, RuntimeError):
            if (path := Path(spelling).expanduser()).exists():
                return path
    return None

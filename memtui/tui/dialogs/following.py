"""Shows the followed folders, and asks for one to follow or to give up."""

from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from memtui.errors import MemtuiError
from memtui.sessions.following import Following
from memtui.tui.dialogs.importing import PathCompletion, existing_path
from memtui.tui.display import plain
from memtui.tui.widgets.bars import KeysBar
from memtui.tui.widgets.fields import CompletingLine


class FollowDialog(ModalScreen[None]):
    BINDINGS = [Binding("escape", "dismiss", "Close")]

    def __init__(self, following: Following) -> None:
        super().__init__()
        self._following = following
        self._folders: list[Path] = []
        self._path = CompletingLine("~/.claude/projects", id="path")
        self._path.border_title = "A folder of an assistant's history, or of notes"
        self._path.border_subtitle = "tab completes · enter follows"
        self._path.suggester = PathCompletion(use_cache=False, case_sensitive=True)
        self._list = OptionList(markup=False)
        self._list.border_title, self._list.border_subtitle = "Followed", "enter stops following"
        self._problem = Static(id="problem")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Follow a folder"
            yield from (self._path, self._list, self._problem)
        yield KeysBar()

    async def on_mount(self) -> None:
        await self._load()

    @work
    async def on_input_submitted(self) -> None:
        typed = self._path.value.strip()
        if not (folder := existing_path(typed)):
            self._problem.update(plain(f"There is no folder {typed}" if typed else "Give a folder."))
            return
        try:
            await self._following.follow(folder)
        except MemtuiError as error:
            self._problem.update(plain(str(error)))
        else:
            self.dismiss()

    @work(exclusive=True, group="stop")
    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        await self._following.stop(self._folders[event.option_index])
        await self._load()

    async def _load(self) -> None:
        self._folders = await self._following.folders()
        self._list.set_options([plain(str(folder)) for folder in self._folders])
        self._list.highlighted = 0 if self._folders else None
        self._list.display = bool(self._folders)
        if not self._folders:
            self.set_focus(self._path)

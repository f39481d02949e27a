"""Dialogs that show a text, or ask for one."""

from collections.abc import Awaitable, Callable

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from memtui.errors import MemtuiError
from memtui.tui.display import copy_out, plain
from memtui.tui.widgets.fields import LineField
from memtui.tui.widgets.text_field import TextField


class ShowText(ModalScreen[None]):
    BINDINGS = [Binding("escape,q,enter", "dismiss"), Binding("ctrl+y,y", "copy")]

    def __init__(self, title: str, text: str) -> None:
        super().__init__()
        self._text = text
        self._box = VerticalScroll(Static(plain(text)), classes="dialog")
        self._box.border_title, self._box.border_subtitle = plain(title), "↑↓ scroll · y copy · esc close"

    def compose(self) -> ComposeResult:
        yield self._box

    @work(exclusive=True)
    async def action_copy(self) -> None:
        self._box.border_subtitle = await copy_out(self, self._text)


class AskText(ModalScreen[None]):
    """Asks for a text. It stays open, with the text, until `use` has taken it."""

    BINDINGS = [Binding("ctrl+s", "submit"), Binding("escape", "dismiss")]

    def __init__(
        self, title: str, text: str, use: Callable[[str], Awaitable[None]], *, is_long: bool = False
    ) -> None:
        super().__init__()
        self._use = use
        self._field = TextField("", id="asked") if is_long else LineField("", id="asked", value=text)
        if isinstance(self._field, TextField):
            self._field.text = text
            self._field.move_cursor(self._field.document.end)
        self._problem = Static(id="problem")
        self._box = Vertical(self._field, self._problem, classes="dialog")
        self._box.border_title = plain(title)
        self._box.border_subtitle = f"{'ctrl+s' if is_long else 'enter'} done · esc cancel"
        self._is_submitting = False

    def compose(self) -> ComposeResult:
        yield self._box

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        if not self._is_submitting:
            self._is_submitting = True
            self._submit()

    @work
    async def _submit(self) -> None:
        try:
            await self._use(self._field.text)
        except MemtuiError as error:
            self._problem.update(plain(str(error)))
            self._is_submitting = False
        else:
            self.dismiss()

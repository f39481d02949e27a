"""Text fields that take a terminal's paste safely."""

from textual import events
from textual.widgets import Input, TextArea

from memtui.text import clean

_BREAK = "↵"


def on_one_line(text: str) -> str:
    return clean(text).strip("\n").expandtabs(1).replace("\n", _BREAK)


class Line(Input):
    def __init__(self, placeholder: str, id: str, value: str = "") -> None:
        super().__init__(value, placeholder=placeholder, id=id, select_on_focus=False)

    @property
    def text(self) -> str:
        """The value, with the line breaks that were pasted into it."""
        return self.value.replace(_BREAK, "\n")

    def _on_paste(self, event: events.Paste) -> None:
        # This runs before Input's own handler, which would keep only the first line.
        event.text = on_one_line(event.text)


class Page(TextArea):
    def __init__(self, placeholder: str, id: str) -> None:
        super().__init__(placeholder=placeholder, id=id, highlight_cursor_line=False)
        self.was_filled_by_paste = False

    async def _on_paste(self, event: events.Paste) -> None:
        # TextArea's own handler inserts the text next, and would then let a parent act on it again.
        event.text = clean(event.text)
        event.stop()
        self.was_filled_by_paste |= not self.text.strip()

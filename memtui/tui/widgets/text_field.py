"""A field of many lines that takes a terminal's paste safely."""

from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.widgets import TextArea

from memtui.text import clean


class TextField(TextArea):
    @dataclass
    class FilledByPaste(Message):
        page: "TextField"
        text: str

    def __init__(self, placeholder: str, id: str) -> None:
        super().__init__(placeholder=placeholder, id=id, highlight_cursor_line=False)

    async def _on_paste(self, event: events.Paste) -> None:
        # TextArea's own handler inserts the text next, and would then let a parent act on it again.
        event.text = clean(event.text)
        event.stop()
        if not self.text.strip():
            self.post_message(self.FilledByPaste(self, event.text))

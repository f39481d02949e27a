"""A field with a few values, chosen by arrow or by first letter."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from memtui.tui.display import MUTED, plain

Value = TypeVar("Value", bound=str)


class ChoiceField(Widget, Generic[Value], can_focus=True):
    BINDINGS = [
        Binding("right,space", "step(1)", show=False),
        Binding("left", "step(-1)", show=False),
        Binding("enter", "app.focus_next", show=False),
    ]

    class Changed(Message):
        pass

    def __init__(self, values: Sequence[Value]) -> None:
        super().__init__()
        self._values = values
        self.value = values[0]
        self.was_chosen = False

    def offer(self, value: Value) -> None:
        self.value, self.was_chosen = value, False
        self.refresh()

    def render(self) -> Content:
        if len("  ".join(self._values)) > self.size.width:
            return plain(self.value, ("  ←→" if self.has_focus else "", MUTED))
        return Content("  ").join(
            plain((one, "bold underline" if one == self.value else MUTED)) for one in self._values
        )

    def on_key(self, event: events.Key) -> None:
        here, count = self._values.index(self.value), len(self._values)
        steps = (
            step for step in range(1, count + 1) if self._values[(here + step) % count][0] == event.character
        )
        if step := next(steps, 0):
            event.stop()
            event.prevent_default()
            self.action_step(step)

    def on_click(self) -> None:
        self.action_step(1)

    def action_step(self, step: int) -> None:
        self.offer(self._values[(self._values.index(self.value) + step) % len(self._values)])
        self.was_chosen = True
        self.post_message(self.Changed())

"""Typing is never a command: a field keeps the keys from one letter to the next.

The user leaves a field by a click, or by a key that is not text. Whatever would move the focus, change the
pane or open a dialog before that comes from a worker or a reload, and is refused.
"""

from typing import Any, cast

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input, TextArea

from memtui.tui.display import toast


class TypingGuardApp(App[None]):
    _typed_in: Widget | None = None

    @property
    def is_typing(self) -> bool:
        return self._typed_in is not None and self._typed_in is self.focused

    def note_input(self, event: events.Event) -> None:
        """Follow whether the user is typing. Call it before the event is handled."""
        field = self.focused if isinstance(event, events.Key) else None
        if isinstance(event, events.Key) and isinstance(field, Input | TextArea):
            if _changes_text(event, field):
                self._typed_in = field
            elif not _is_editing_key(event, field):
                self._typed_in = None
        elif isinstance(event, events.Key | events.MouseDown | events.AppBlur):
            self._typed_in = None

    async def push_screen_wait(self, screen: Screen[Any] | str, *, mode: str | None = None) -> Any:
        """Ask in a dialog. While the user types it is not opened, and gives None as if it were closed."""
        if self.is_typing:
            toast(self, "A dialog was not opened, because you were typing.", "warning")
            return None
        return await super().push_screen_wait(screen, mode=mode)


class TypingGuardScreen(Screen[None]):
    def set_focus(
        self, widget: Widget | None, scroll_visible: bool = True, from_app_focus: bool = False
    ) -> None:
        if not (self.is_active and is_typing(self)):
            super().set_focus(widget, scroll_visible, from_app_focus)


def is_typing(node: DOMNode) -> bool:
    """Whether the last thing that the user did was to type in the field that has the focus."""
    return cast(TypingGuardApp, node.app).is_typing


def _changes_text(key: events.Key, field: Input | TextArea) -> bool:
    is_line_break = key.key == "enter" and isinstance(field, TextArea)
    return key.is_printable or is_line_break or key.key in ("backspace", "delete")


def _is_editing_key(key: events.Key, field: Input | TextArea) -> bool:
    """Whether the key moves, selects or cuts within the field."""
    bindings = Input.BINDINGS if isinstance(field, Input) else TextArea.BINDINGS
    return key.key != "enter" and any(key.key == one.key for one in Binding.make_bindings(bindings))

"""A conversation with a cursor on one message. Only the messages in view are laid out."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message as Event
from textual.strip import Strip
from textual.widget import Widget

from memtui.sessions.queue import SPEAKERS
from memtui.store.sessions import Message
from memtui.text import clean

_MAX_SHOWN_CHARACTERS = 100_000
_SCROLL_LINES = 3
_GUTTER = 2

# A message's index, and a line within it.
Place = tuple[int, int]


class Transcript(Widget, can_focus=True):
    COMPONENT_CLASSES = {"transcript--speaker", "transcript--cursor", "transcript--captured"}
    BINDINGS = [
        Binding("down,j", "down", show=False),
        Binding("up,k", "up", show=False),
        Binding("right,n", "jump(1)", show=False),
        Binding("left,p", "jump(-1)", show=False),
        Binding("pagedown,space", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("home", "edge(0)", show=False),
        Binding("end", "edge(-1)", show=False),
    ]

    @dataclass
    class Moved(Event):
        position: int

    def __init__(self) -> None:
        super().__init__()
        self.messages: Sequence[Message] = ()
        self.cursor = 0
        self._top: Place = (0, 0)
        self._wrapped: dict[tuple[int, int], list[str]] = {}

    def show(self, messages: Sequence[Message], cursor: int | None) -> None:
        """With no `cursor`, the view stays where it is."""
        self.messages = messages
        if cursor is not None:
            self._wrapped.clear()
            self.cursor = min(cursor, len(messages) - 1)
            self._top = (self.cursor, 0)
        self._scroll(0)

    def on_resize(self) -> None:
        self._wrapped.clear()
        self._top = (self.cursor, 0)
        self._scroll(0)

    def render_line(self, y: int) -> Strip:
        base, view = self.rich_style, self._view()
        if y >= len(view):
            return Strip.blank(self.size.width, base)
        index, number = view[y]
        lines = self._lines(index)
        is_marked = index == self.cursor and number < len(lines) - 1
        parts = [("▌ " if is_marked else "  ", "cursor"), (lines[number], "speaker" if number == 0 else "")]
        if number == 0 and self.messages[index].is_captured:
            parts.append(("  ✓ captured", "captured"))
        segments = [
            Segment(text, base + self.get_component_rich_style(f"transcript--{part}") if part else base)
            for text, part in parts
        ]
        return Strip(segments).adjust_cell_length(self.size.width, base)

    def action_down(self) -> None:
        if self.messages and self._view()[-1] < self._end_of(self.cursor):
            self._scroll(_SCROLL_LINES)
        else:
            self.action_jump(1)

    def action_up(self) -> None:
        if self._top > (self.cursor, 0):
            self._scroll(-min(_SCROLL_LINES, self._top[1]))
        else:
            self.action_jump(-1)

    def action_jump(self, step: int) -> None:
        if 0 <= self.cursor + step < len(self.messages):
            self._move_to(self.cursor + step)
            # Show as much of the message as fits, from its start.
            lowest_top = self._stepped(self._end_of(self.cursor), 1 - self.size.height)
            self._top = min(max(self._top, lowest_top), (self.cursor, 0))
            self._scroll(0)

    def action_edge(self, index: int) -> None:
        if self.messages:
            self.action_jump(index % len(self.messages) - self.cursor)

    def action_page(self, direction: int) -> None:
        self._scroll(direction * (self.size.height - 2))

    def on_mouse_scroll_down(self) -> None:
        self._scroll(_SCROLL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-_SCROLL_LINES)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y < len(self._view()):
            self._move_to(self._view()[offset.y][0])

    def _move_to(self, index: int) -> None:
        if index != self.cursor:
            self.cursor = index
            self.post_message(self.Moved(index))
        self.border_subtitle = f"{self.cursor + 1}/{len(self.messages)}"
        self.refresh()

    def _scroll(self, lines: int) -> None:
        """The cursor is pulled along, so that it is always in view."""
        if self.messages and self.size.height:
            last_top = self._stepped(self._end_of(len(self.messages) - 1), 1 - self.size.height)
            self._top = min(self._stepped(self._top, lines), last_top)
            view = self._view()
            self._move_to(min(max(self.cursor, view[0][0]), view[-1][0]))

    def _view(self) -> list[Place]:
        view: list[Place] = []
        index, first = self._top
        while index < len(self.messages) and (room := self.size.height - len(view)) > 0:
            view += [(index, number) for number in range(first, len(self._lines(index)))[:room]]
            index, first = index + 1, 0
        return view

    def _stepped(self, place: Place, lines: int) -> Place:
        index, number = place[0], place[1] + lines
        while number < 0 and index > 0:
            index -= 1
            number += len(self._lines(index))
        while number >= len(self._lines(index)) and index < len(self.messages) - 1:
            number -= len(self._lines(index))
            index += 1
        return index, min(max(number, 0), len(self._lines(index)) - 1)

    def _end_of(self, index: int) -> Place:
        """The last line with text. A blank one follows it."""
        return index, len(self._lines(index)) - 2

    def _lines(self, index: int) -> list[str]:
        width = max(self.size.width - _GUTTER - 1, 10)
        if (index, width) not in self._wrapped:
            message = self.messages[index]
            text = clean(message.text[:_MAX_SHOWN_CHARACTERS])
            if len(message.text) > _MAX_SHOWN_CHARACTERS:
                text += "\n… The rest is too long to show. `memtui sessions ID` prints all of it."
            body = Text(text).wrap(self.app.console, width, tab_size=4)
            self._wrapped[index, width] = [SPEAKERS[message.role], *(line.plain for line in body), ""]
        return self._wrapped[index, width]

"""A list of stored rows that loads a page at a time and keeps its cursor when they change."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList
from textual.widgets.option_list import Option

PAGE = 100


Item = TypeVar("Item")


class Rows(OptionList, Generic[Item]):
    BINDINGS = [Binding("j", "cursor_down", show=False), Binding("k", "cursor_up", show=False)]

    class MoreWanted(Message):
        """The cursor is near the end of what was loaded, and `limit` has grown."""

    def __init__(self, draw: Callable[[Item], Content], key_of: Callable[[Item], object], id: str) -> None:
        super().__init__(id=id, markup=False)
        self.limit = PAGE
        self.items: Sequence[Item] = ()
        self._draw = draw
        self._key_of = key_of

    @property
    def current(self) -> Item | None:
        return None if self.highlighted is None else self.items[self.highlighted]

    def show(self, items: Sequence[Item], cursor_key: object = None) -> None:
        """Show these rows. The cursor goes to `cursor_key`, or stays on its row, or else at its height."""
        if cursor_key is None and self.current:
            cursor_key = self._key_of(self.current)
        height, scrolled = self.highlighted or 0, self.scroll_y
        self.items = items
        self.set_options(Option(self._draw(item)) for item in items)
        self.scroll_y = scrolled
        if items:
            places = (place for place, item in enumerate(items) if self._key_of(item) == cursor_key)
            self.highlighted = next(places, min(height, len(items) - 1))

    def action_cursor_up(self) -> None:
        # A list that is loaded in pages has no end to wrap round to.
        if self.highlighted:
            super().action_cursor_up()

    def action_cursor_down(self) -> None:
        if self.highlighted != len(self.items) - 1:
            super().action_cursor_down()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if len(self.items) >= self.limit and event.option_index >= self.limit - PAGE // 4:
            self.limit += PAGE
            self.post_message(self.MoreWanted())

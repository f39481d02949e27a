"""A list of stored rows that loads a page at a time and keeps its cursor when they change."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList
from textual.widgets.option_list import Option

PAGE = 100


class _HasId(Protocol):
    @property
    def id(self) -> int: ...


Item = TypeVar("Item", bound=_HasId)


class Rows(OptionList, Generic[Item]):
    BINDINGS = [Binding("j", "cursor_down", show=False), Binding("k", "cursor_up", show=False)]

    class MoreWanted(Message):
        """The cursor is near the end of what was loaded, and `limit` has grown."""

    def __init__(self, draw: Callable[[Item], Content], id: str) -> None:
        super().__init__(id=id, markup=False)
        self.limit = PAGE
        self.items: Sequence[Item] = ()
        self._draw = draw

    @property
    def current(self) -> Item | None:
        return None if self.highlighted is None else self.items[self.highlighted]

    def show(self, items: Sequence[Item], cursor_id: int | None = None) -> None:
        """The cursor goes to `cursor_id`, or stays on its row, or else at its height."""
        if cursor_id is None and self.current:
            cursor_id = self.current.id
        height, scrolled = self.highlighted or 0, self.scroll_y
        self.items = items
        self.set_options(Option(self._draw(item)) for item in items)
        self.scroll_y = scrolled
        if items:
            places = (place for place, item in enumerate(items) if item.id == cursor_id)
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

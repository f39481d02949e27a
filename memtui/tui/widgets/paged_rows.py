"""A list of any length that holds only the rows round those on screen."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

# This many rows are held on either side of those on screen.
MARGIN = 150

Item = TypeVar("Item")


class PagedRows(ScrollView, Generic[Item], can_focus=True):
    COMPONENT_CLASSES = {"paged-rows--cursor"}
    BINDINGS = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home,g", "edge(-1)", show=False),
        Binding("end,G", "edge(1)", show=False),
    ]

    class Moved(Message):
        """The user put the cursor on another row."""

    class RowsWanted(Message):
        """Rows that are not held are coming into view."""

    def __init__(self, draw: Callable[[Item, int], Content], id: str, row_height: int = 1) -> None:
        super().__init__(id=id)
        self._row_height = row_height
        self._draw = draw
        self._start = 0
        self._held: Sequence[Item] = ()
        self.total = 0
        self.cursor = 0

    @property
    def current(self) -> Item | None:
        return self._item(self.cursor)

    @property
    def top(self) -> int:
        return round(self.scroll_y) // self._row_height

    @property
    def rows_in_view(self) -> int:
        return max(self.size.height // self._row_height, 1)

    def hold(self, start: int, items: Sequence[Item]) -> None:
        self._start, self._held = start, items
        self.refresh()

    def show(self, total: int, cursor: int, top: int) -> None:
        self.total, self.cursor = total, max(0, min(cursor, total - 1))
        self.virtual_size = Size(0, total * self._row_height)
        self.scroll_to(y=max(0, top) * self._row_height, animate=False, immediate=True, force=True)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        place, line = divmod(round(self.scroll_y) + y, self._row_height)
        width = self.scrollable_content_region.width
        item = self._item(place)
        is_cursor = place == self.cursor and item is not None
        style = self.get_visual_style("paged-rows--cursor") if is_cursor else self.visual_style
        content = Content("") if item is None else self._draw(item, width).split(allow_blank=True)[line]
        content = content.truncate(max(width, 1), ellipsis=True, pad=True)
        # Colours that were chosen for the background may not show on the cursor.
        shown = Content(content.plain) if is_cursor and self.has_focus else content
        return Visual.to_strips(self, shown, max(width, 1), 1, style, pad=True)[0]

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._want_rows()

    def on_resize(self) -> None:
        self._want_rows()

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            self.action_move((round(self.scroll_y) + offset.y) // self._row_height - self.cursor)

    def action_move(self, rows: int) -> None:
        cursor = max(0, min(self.cursor + rows, self.total - 1))
        self.show(self.total, cursor, min(cursor, max(self.top, cursor - self.rows_in_view + 1)))
        self.post_message(self.Moved())

    def action_page(self, direction: int) -> None:
        self.action_move(direction * self.rows_in_view)

    def action_edge(self, direction: int) -> None:
        self.action_move(direction * self.total)

    def _item(self, place: int) -> Item | None:
        return self._held[place - self._start] if 0 <= place - self._start < len(self._held) else None

    def _want_rows(self) -> None:
        ends = (
            max(0, self.top - MARGIN // 3),
            min(self.total - 1, self.top + self.rows_in_view + MARGIN // 3),
        )
        if self.total and any(self._item(place) is None for place in ends):
            self.post_message(self.RowsWanted())

"""A scrolling column of blocks whose last one may still be growing."""

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

# The store has the whole text. The screen keeps its end.
MAX_BLOCKS = 100


class Following(VerticalScroll):
    """Stays at the end of what grows in it. Scrolling up lets go, and scrolling back takes hold again."""

    is_following = False

    def watch_virtual_size(self) -> None:
        if self.is_following:
            self.scroll_end(animate=False)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.is_following = self.is_vertical_scroll_end or (self.is_following and new_value > old_value)


class Feed(Following):
    def __init__(self, id: str) -> None:
        super().__init__(id=id, classes="box")
        self._growing: Static | None = None

    def reset(self, blocks: list[Content]) -> None:
        self._growing, self.is_following = None, True
        self.remove_children()
        self.mount_all(Static(block) for block in blocks[-MAX_BLOCKS:])

    def grow(self, content: Content) -> None:
        if self._growing is None:
            self._growing = Static(content)
            self.remove_children(self.children[:-MAX_BLOCKS])
            self.mount(self._growing)
        else:
            self._growing.update(content)

    def finish(self, content: Content) -> None:
        self.grow(content)
        self._growing = None

    def drop_unfinished(self) -> None:
        if self._growing is not None:
            self._growing.remove()
            self._growing = None

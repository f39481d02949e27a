"""A scrolling column that keeps to its end."""

from textual.containers import VerticalScroll
from textual.geometry import Size


class FollowingScroll(VerticalScroll):
    """Stays at the end of what grows in it. Scrolling up lets go, and scrolling back takes hold again."""

    is_following = False

    def _scroll_update(self, virtual_size: Size) -> None:
        # Here the new sizes are known. A scroll that waits for the next refresh may fall short of the end.
        super()._scroll_update(virtual_size)
        if self.is_following:
            self.scroll_end(animate=False, immediate=True)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.is_following = self.is_vertical_scroll_end or (self.is_following and new_value > old_value)

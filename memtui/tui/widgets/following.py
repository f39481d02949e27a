"""A scrolling column that keeps to its end."""

from textual.containers import VerticalScroll


class Following(VerticalScroll):
    """Stays at the end of what grows in it. Scrolling up lets go, and scrolling back takes hold again."""

    is_following = False

    def watch_virtual_size(self) -> None:
        if self.is_following:
            self.scroll_end(animate=False)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.is_following = self.is_vertical_scroll_end or (self.is_following and new_value > old_value)

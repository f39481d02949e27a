"""The line above the panes and the two below them."""

from textual import events
from textual.content import Content
from textual.reactive import reactive
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Footer

from memtui.models.chat import ChatModel
from memtui.text import counted
from memtui.tui.activity import Activity
from memtui.tui.display import MUTED, plain
from memtui.tui.panes.catalogue import PANES


def _spread(left: Content, right: Content, width: int) -> Content:
    """One line, with `right` at its end. `left` gives way when there is no room."""
    right = right.truncate(max(width * 3 // 5, 1), ellipsis=True)
    return left.truncate(max(width - right.cell_length - 1, 1), ellipsis=True, pad=True) + " " + right


class TopBar(Widget):
    ALLOW_SELECT = False
    current = reactive("")
    belief_count: reactive[int | None] = reactive(None)

    def __init__(self, is_sample: bool) -> None:
        super().__init__()
        self._is_sample = is_sample

    async def on_click(self, event: events.Click) -> None:
        # A link would do this too, but its colour would replace the tab's.
        if name := event.style.meta.get("pane"):
            await self.run_action(f"screen.show('{name}')")

    def render(self) -> Content:
        tabs = plain(("SAMPLE", "bold black on $warning") if self._is_sample else ("memtui", "bold"), " ")
        for number, name in enumerate(PANES, start=1):
            style = (
                "bold $block-cursor-foreground on $block-cursor-background" if name == self.current else MUTED
            )
            tab = plain((f" F{number} {name.title()} ", style))
            tabs += tab.stylize(Style.from_meta({"pane": name}))
        count = "" if self.belief_count is None else counted(self.belief_count, "belief")
        note = ("ctrl+l leaves it", "$text-warning") if self._is_sample else (count, MUTED)
        return _spread(tabs, plain(note), self.size.width)


class StatusBar(Widget):
    ALLOW_SELECT = False
    _shown = reactive(("", "", False))

    def __init__(self, model: ChatModel, activity: Activity) -> None:
        super().__init__()
        self._model = model
        self._activity = activity

    def on_mount(self) -> None:
        self._look()
        self.set_interval(0.1, self._look)

    def _look(self) -> None:
        self._shown = (" · ".join(self._activity.labels), self._model.label, self._activity.lacks_embedder)

    def render(self) -> Content:
        jobs, model, lacks_embedder = self._shown
        idle = (
            ("No embedder: search is by keyword", "$text-warning")
            if lacks_embedder
            else ("No jobs running", MUTED)
        )
        return _spread(
            plain((f"● {jobs}", "$text-accent") if jobs else idle), plain((model, MUTED)), self.size.width
        )


class KeysBar(Footer):
    """A footer that is rebuilt only when its keys differ. Textual's is rebuilt at every change of focus."""

    _keys: object = None

    async def recompose(self) -> None:
        keys = [
            (active.binding, active.enabled)
            for active in self.screen.active_bindings.values()
            if active.binding.show
        ]
        if keys != self._keys:
            self._keys = keys
            await super().recompose()

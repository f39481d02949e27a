"""The memories behind an answer or a belief, each with its source."""

from collections.abc import Sequence

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from memtui.memory import describe
from memtui.memory.listing import Listing
from memtui.store.memories import Memory
from memtui.store.turns import Line
from memtui.text import one_line
from memtui.tui.display import MUTED, lines, plain, styled

# Of the message round a quotation, this many characters on either side.
_CONTEXT = 400


class Sources(ModalScreen[tuple[str, Memory]]):
    """Dismissed with what to do and the memory to do it to, or with None."""

    BINDINGS = [
        Binding("escape,q,ctrl+o", "dismiss"),
        *(Binding(key, f"act('{act}')") for key, act in (("e", "edit"), ("f", "forget"), ("p", "pin"))),
        *(Binding(key, f"act('{act}')") for key, act in (("F", "purge"), ("r", "recover"))),
    ]

    def __init__(self, listing: Listing, memories: Sequence[Memory], wanted: str = "open") -> None:
        super().__init__()
        self._listing = listing
        self._memories = memories
        self._wanted = wanted
        self._list = OptionList(
            *(styled(Line("plain", one_line(m.text), m.id)) for m in memories), markup=False
        )
        self._detail = Static()
        self._box = Vertical(self._list, VerticalScroll(self._detail), classes="dialog")

    def compose(self) -> ComposeResult:
        self._box.border_title = "Sources" if self._wanted == "open" else f"Which memory to {self._wanted}?"
        yield self._box

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        memory = self._memories[event.option_index]
        enter = (
            [f"enter {self._wanted}"]
            if self._wanted != "open"
            else ["enter session"] * bool(memory.message_id)
        )
        keys = [*enter, *["r recover"] * memory.is_archived, "e edit", "f forget", "p pin", "F purge", "esc"]
        self._box.border_subtitle = " · ".join(keys)
        self._describe(memory)

    def on_option_list_option_selected(self) -> None:
        self.action_act(self._wanted)

    def action_act(self, act: str) -> None:
        self.dismiss((act, self._memories[self._list.highlighted or 0]))

    @work(exclusive=True)
    async def _describe(self, memory: Memory) -> None:
        heading, text = plain((describe.source(memory), "$text-accent")), plain(memory.text)
        if memory.message_id:
            before, quote, after = (await self._listing.place_of(memory.message_id)).text.partition(
                memory.text
            )
            if quote:
                text = plain((before[-_CONTEXT:], MUTED), (quote, "bold"), (after[:_CONTEXT], MUTED))
            else:
                text = lines(text, plain((f"\nReworded from: {before[: 2 * _CONTEXT]}", MUTED)))
        self._detail.update(lines(heading, text))

"""The part of a conversation that is in view. Only the messages round it are loaded and laid out."""

from collections.abc import Awaitable, Callable, Sequence

from memtui.datatypes.sessions import Message
from memtui.tui.sessions.code_blocks import languages_to_load
from memtui.tui.sessions.message_layout import MessageLayout

Fetch = Callable[[Sequence[int]], Awaitable[list[Message]]]
# A message's index, and a line within it.
Place = tuple[int, int]

_UNLOADED = Message(0, "unknown", "…", None, ())
_SPARE_MESSAGES = 10


class TranscriptView:
    def __init__(self, fetch: Fetch, ids: Sequence[int] = ()) -> None:
        self.ids = ids
        self.top: Place = (0, 0)
        self._fetch = fetch
        # For each message, the blocks of code that are shown whole.
        self.unfolded: dict[int, set[int]] = {}
        self._width, self._height = 40, 1
        self._held: dict[int, Message] = {}
        self._with_code: list[str] = []
        self._laid_out: dict[int, MessageLayout] = {}

    def resize(self, width: int, height: int) -> None:
        if width != self._width:
            self._laid_out.clear()
        self._width, self._height = max(width, 10), max(height, 1)

    async def hold_around(self, index: int) -> None:
        """Load the messages round this one.

        A message takes three lines or more, so this covers two screens in each direction.
        """
        reach = self._height * 2 // 3 + 2
        if any(place not in self._held for place in self._near(index, reach)):
            places = self._near(index, reach + _SPARE_MESSAGES)
            found = await self._fetch(self.ids[places.start : places.stop])
            self._held = dict(zip(places, found, strict=True))
            self._with_code = [one.text for one in found if languages_to_load(one.text)]
            self._laid_out = {
                place: laid for place, laid in self._laid_out.items() if self._held.get(place) == laid.message
            }

    def languages_to_load(self) -> set[str]:
        """The languages of the code round the view that cannot be highlighted yet."""
        return {name for text in self._with_code for name in languages_to_load(text)}

    def lay_out_again(self) -> None:
        self._laid_out.clear()
        self._with_code = [text for text in self._with_code if languages_to_load(text)]

    async def messages(self, first: int, last: int) -> list[Message]:
        return await self._fetch(self.ids[first : last + 1])

    def __getitem__(self, index: int) -> MessageLayout:
        if index not in self._laid_out:
            self._laid_out[index] = MessageLayout(
                self._held.get(index, _UNLOADED), self._width, self.unfolded.setdefault(index, set())
            )
        return self._laid_out[index]

    def places(self) -> list[Place]:
        """The place in the conversation of each line on screen."""
        shown: list[Place] = []
        index, first = self.top
        while index < len(self.ids) and (room := self._height - len(shown)) > 0:
            shown += [(index, number) for number in range(first, len(self[index].lines))[:room]]
            index, first = index + 1, 0
        return shown

    def scroll(self, lines: int) -> None:
        self.top = self._stepped(self.top, lines)
        shown = self.places()
        # The blank line after the last message need not be shown.
        self.top = self._stepped(
            self.top, min(len(shown) - 1 - self._height, 0) if len(shown) < self._height else 0
        )

    def reveal(self, first: Place, last: Place, margin: int) -> None:
        """Scroll as little as shows these lines and a margin, or else as many as fit from the first."""
        lowest_top = self._stepped(last, 1 + margin - self._height)
        self.top = min(max(self.top, lowest_top), self._stepped(first, -margin))
        if lowest_top > self.top:
            self.top = min(lowest_top, first)
        self.scroll(0)

    def _near(self, index: int, reach: int) -> range:
        return range(max(index - reach, 0), min(index + reach + 1, len(self.ids)))

    def _stepped(self, place: Place, lines: int) -> Place:
        index, number = place[0], place[1] + lines
        while number < 0 and index > 0:
            index -= 1
            number += len(self[index].lines)
        while number >= len(self[index].lines) and index < len(self.ids) - 1:
            number -= len(self[index].lines)
            index += 1
        return index, min(max(number, 0), len(self[index].lines) - 1)

"""A conversation with a cursor on one sentence, and a selection that can span messages."""

import asyncio
import re
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rich.style import Style
from rich.text import Text
from textual import events, work
from textual.binding import Binding
from textual.message import Message as Event
from textual.strip import Strip
from textual.widget import Widget

from memtui.datatypes.memories import Details, Draft, MessageSpan
from memtui.errors import MemtuiError
from memtui.sessions.queue import SPEAKERS
from memtui.text import date
from memtui.tui.sessions.code_blocks import load_highlighters
from memtui.tui.sessions.transcript_view import Fetch, TranscriptView

_SCROLL_LINES = 3
_MARGIN_LINES = 2
_GUTTER = 2
# Loading a highlighter would compete with drawing the session.
_HIGHLIGHT_PAUSE_SECONDS = 0.1
_MAX_SELECTED_MESSAGES = 200

# A message's index, and a sentence within it.
Cursor = tuple[int, int]


class Transcript(Widget, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES = {
        f"transcript--{part}"
        for part in (
            *("speaker", "aside", "bar", "cursor", "captured", "suggested", "offered", "match"),
            *("heading", "strong", "emphasis", "link", "mark", "code", "keyword", "string", "number", "name"),
        )
    }
    BINDINGS = [
        *(
            Binding(keys, f"{action}({step}, {is_selecting})", show=False)
            for action, step, key, letter in (
                ("by_sentence", 1, "down", "j"),
                ("by_sentence", -1, "up", "k"),
                ("by_message", 1, "right", "l"),
                ("by_message", -1, "left", "h"),
            )
            for keys, is_selecting in ((f"{key},{letter}", False), (f"shift+{key},{letter.upper()}", True))
        ),
        Binding("pagedown,space", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("home,g", "edge(0)", show=False),
        Binding("end,G", "edge(-1)", show=False),
    ]

    @dataclass
    class Moved(Event):
        session_id: int
        position: int
        sentence: MessageSpan

    def __init__(self, fetch: Fetch) -> None:
        super().__init__()
        self._fetch = fetch
        self._view = TranscriptView(fetch)
        self.session_id = 0
        self._cursor: Cursor = (0, 0)
        self._anchor: Cursor | None = None
        # A selection made with shift ends at the next plain move. One begun with a key of its own does not.
        self._is_anchor_held = False
        self._suggested: Sequence[MessageSpan] = ()
        self._offered: MessageSpan | None = None
        self._wanted: re.Pattern[str] | None = None

    @property
    def sentence(self) -> MessageSpan:
        index, number = self._cursor
        return MessageSpan(self._view.ids[index], *self._view[index].sentences[number])

    @property
    def is_selecting(self) -> bool:
        return self._anchor is not None

    async def show(self, session_id: int, ids: Sequence[int], position: int, offset: int) -> None:
        """Show a session. The one that is shown already keeps its cursor and its view."""
        is_same = session_id == self.session_id
        view = TranscriptView(self._fetch, ids)
        view.unfolded = self._view.unfolded if is_same else {}
        self._fit(view)
        index = self._cursor[0] if is_same else max(min(position, len(ids) - 1), 0)
        await view.hold_around(index)
        if is_same:
            await view.hold_around(self._cursor[0])
            view.top = self._view.top
        self._fit(view)
        self._view, self.session_id = view, session_id if ids else 0
        if not is_same:
            self._cursor, self._anchor = (index, view[index].sentence_at(offset)), None
            self._suggested, self._offered, view.top = (), None, (index, 0)
            self._reveal(0)
        self._label()

    def mark_suggestions(self, spans: Sequence[MessageSpan], offered: MessageSpan | None) -> None:
        self._suggested, self._offered = spans, offered
        self.refresh()

    def mark_matches(self, terms: Sequence[str]) -> None:
        """Highlight the terms of a search.

        The index matches other endings of a word too, so the last letters of a long one are left open.
        """
        stems = [[re.sub(r"(?<=\w{4})(?:e?s|ed|ing)$", "", word) for word in term.split()] for term in terms]
        phrases = (r"\W+".join(rf"{re.escape(stem)}[a-z]*" for stem in words) for words in stems)
        self._wanted = re.compile(rf"(?i)(?<![a-z])(?:{'|'.join(phrases)})") if terms else None
        self.refresh()

    async def go_to(self, message_id: int, offset: int = 0, *, is_reading: bool = True) -> None:
        index = min(bisect_left(self._view.ids, message_id), len(self._view.ids) - 1)
        await self._view.hold_around(index)
        self._anchor = None
        self._view[index].unfold_at(offset)
        await self._move((index, self._view[index].sentence_at(offset)), is_reading=is_reading)

    async def go_to_match(self, message_ids: Sequence[int], step: int) -> None:
        """Go to the next match, or the one before. A `step` of 0 only shows the first."""
        here = self.sentence
        later = [one for one in message_ids[:: step or 1] if (one - here.message_id) * step >= 0]
        for message_id in [*later, *message_ids[:: step or 1][:1]]:
            index = bisect_left(self._view.ids, message_id)
            (message,) = await self._view.messages(index, index)
            found = [match.start() for match in self._wanted.finditer(message.text)] if self._wanted else []
            starts = (found or [0])[:: step or 1]
            if step and later and message_id == here.message_id == later.pop(0):
                starts = [
                    start for start in starts if (start >= here.stop if step > 0 else start < here.start)
                ]
            if starts:
                await self.go_to(message_id, starts[0], is_reading=bool(step))
                return

    def note_reading(self) -> None:
        if self.session_id:
            self.post_message(self.Moved(self.session_id, self._cursor[0], self.sentence))

    def toggle_selection(self) -> None:
        self._anchor, self._is_anchor_held = None if self._anchor else self._cursor, True
        self._label()

    def toggle_fold(self) -> bool:
        """Fold or unfold a long block of the message under the cursor. False if it has none."""
        index, number = self._cursor
        if not (self.session_id and self._view[index].toggle_fold(number)):
            return False
        self._view.scroll(0)
        self._reveal(0)
        self.refresh()
        return True

    async def take(self, *, whole_message: bool) -> Draft:
        """The selection, or else the sentence or the message under the cursor."""
        (first, _), (last, _) = ends = sorted((self._cursor, self._anchor or self._cursor))
        if last - first >= _MAX_SELECTED_MESSAGES:
            raise MemtuiError(f"A selection can cover {_MAX_SELECTED_MESSAGES} messages.")
        parts = []
        for index, message in enumerate(await self._view.messages(first, last), start=first):
            await self._view.hold_around(index)
            start, stop = (0, len(message.text)) if whole_message else self._covered(index, *ends)
            parts.append((message, MessageSpan(message.id, start, stop)))
        await self._view.hold_around(self._cursor[0])
        self._anchor = None
        self._label()
        # Its "I" is the user's only if no other speaker is in it.
        source = next((message for message, _ in parts if message.role != "user"), parts[0][0])
        text = "\n\n".join(message.text[span.start : span.stop] for message, span in parts)
        return Draft(text, "message", source.id, details=Details(spans=tuple(span for _, span in parts)))

    async def on_resize(self) -> None:
        self._fit(self._view)
        if self.session_id:
            await self._view.hold_around(self._cursor[0])
            self._view.scroll(0)
            self._reveal(0)
            self.refresh()

    def render_line(self, y: int) -> Strip:
        places = self._view.places()
        if y >= len(places):
            return Strip.blank(self.size.width, self.rich_style)
        index, number = places[y]
        is_marked = index == self._cursor[0] and number < len(self._view[index].lines) - 1
        line = Text("▌ " if is_marked else "  ", style=self.rich_style, end="")
        line.stylize(self._style("bar"))
        line += self._body(index, number) if number else self._heading(index)
        return Strip(line.render(self.app.console)).adjust_cell_length(self.size.width, self.rich_style)

    async def action_by_sentence(self, step: int, is_selecting: bool) -> None:
        if not self.session_id:
            return
        index, number = self._cursor
        first, last = self._view[index].lines_of(number)
        places = self._view.places()
        # A block of code may be taller than the screen.
        if places[-1] < (index, last) if step > 0 else places[0] > (index, first):
            self._view.scroll(step * _SCROLL_LINES)
            self.refresh()
        elif 0 <= number + step < len(self._view[index].sentences):
            await self._move((index, number + step), is_selecting)
        elif 0 <= index + step < len(self._view.ids):
            await self._move((index + step, min(step, 0)), is_selecting)

    async def action_by_message(self, step: int, is_selecting: bool) -> None:
        index, number = self._cursor
        if not self.session_id:
            return
        if step > 0 and (is_selecting or (self._anchor and self._is_anchor_held)):
            is_at_end = number == len(self._view[index].sentences) - 1
            await self._move((min(index + is_at_end, len(self._view.ids) - 1), -1), is_selecting)
        elif 0 <= (target := index + (step if step > 0 or number == 0 else 0)) < len(self._view.ids):
            await self._move((target, 0), is_selecting, as_message=True)

    async def action_edge(self, end: int) -> None:
        if self.session_id:
            await self._move((end % len(self._view.ids), end))

    async def action_page(self, direction: int) -> None:
        await self._scroll(direction * (self.size.height - 2))

    async def on_mouse_scroll_down(self) -> None:
        await self._scroll(_SCROLL_LINES)

    async def on_mouse_scroll_up(self) -> None:
        await self._scroll(-_SCROLL_LINES)

    async def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y < len(self._view.places()):
            index, number = self._view.places()[offset.y]
            character = self._view[index].lines[number].offset_at(offset.x - _GUTTER)
            await self._move((index, self._view[index].sentence_at(character)), event.shift)

    async def _move(
        self, to: Cursor, is_selecting: bool = False, *, is_reading: bool = True, as_message: bool = False
    ) -> None:
        """Put the cursor on a sentence. Sentence -1 is the last."""
        if is_selecting and self._anchor is None:
            self._anchor, self._is_anchor_held = self._cursor, False
        elif not is_selecting and not self._is_anchor_held:
            self._anchor = None
        view = self._view
        await view.hold_around(to[0])
        if view is not self._view:
            await self._view.hold_around(to[0] if to[0] < len(self._view.ids) else self._cursor[0])
        if view.ids[:1] == self._view.ids[:1]:
            self._cursor = (to[0], to[1] % len(view[to[0]].sentences))
            self._reveal(_MARGIN_LINES, as_message)
            self._label()
            if is_reading:
                self.note_reading()

    async def _scroll(self, lines: int) -> None:
        """Scroll the view, and pull the cursor along so that it stays in sight."""
        if not self.session_id:
            return
        view = self._view
        view.scroll(lines)
        top, places = view.top, view.places()
        first, last = ((self._cursor[0], line) for line in view[self._cursor[0]].lines_of(self._cursor[1]))
        if last < places[0] or first > places[-1]:
            index, number = places[min(1, len(places) - 1) if lines > 0 else -1]
            await self._move((index, view[index].sentence_at(view[index].lines[number].start)))
            view.top = top
        self.refresh()

    def _fit(self, view: TranscriptView) -> None:
        view.resize(self.size.width - _GUTTER - 1, self.size.height or self.app.size.height)

    def _reveal(self, margin: int, as_message: bool = False) -> None:
        if self.session_id and self.size.height:
            index, number = self._cursor
            first, last = self._view[index].lines_of(number)
            last = len(self._view[index].lines) - 2 if as_message else last
            self._view.reveal((index, first), (index, last), margin)

    def _label(self) -> None:
        place = f"{self._cursor[0] + 1:,}/{len(self._view.ids):,}" if self.session_id else ""
        self.border_subtitle = f"selecting · c captures · {place}" if self._anchor else place
        self.refresh()
        if languages := self._view.languages_to_load():
            self._highlight(languages)

    @work(group="highlight", exclusive=True)
    async def _highlight(self, languages: set[str]) -> None:
        await asyncio.sleep(_HIGHLIGHT_PAUSE_SECONDS)
        await asyncio.to_thread(load_highlighters, languages)
        self._view.lay_out_again()
        self.refresh()

    def _covered(self, index: int, first: Cursor, last: Cursor) -> tuple[int, int]:
        if not first[0] <= index <= last[0]:
            return 0, 0
        sentences = self._view[index].sentences
        start = sentences[first[1] if index == first[0] else 0][0]
        return start, sentences[last[1] if index == last[0] else -1][1]

    def _heading(self, index: int) -> Text:
        message = self._view[index].message
        when = (
            f"  {date(message.time)} {time.strftime('%H:%M', time.localtime(message.time))}"
            if message.time
            else ""
        )
        return Text.assemble(
            (SPEAKERS[message.role], self._style("speaker")),
            ("  ✓ captured" if message.captured else "", self._style("captured")),
            (when, self._style("aside")),
        )

    def _body(self, index: int, number: int) -> Text:
        glyphs, start, stop = self._view[index].lines[number]
        line = Text()
        for parts, run in groupby(glyphs, lambda glyph: glyph.style):
            style = Style.chain(Style(), *map(self._style, parts.split()))
            line.append("".join(glyph.character for glyph in run), style)
        for part, (first, last) in self._highlights(index, start, stop):
            if first < stop and last > start:
                inside = [place for place, glyph in enumerate(glyphs) if first <= glyph.offset < last]
                if inside:
                    line.stylize(self._style(part), inside[0], inside[-1] + 1)
        return line

    def _highlights(self, index: int, start: int, stop: int) -> Iterator[tuple[str, tuple[int, int]]]:
        layout = self._view[index]
        for span in self._suggested:
            if span.message_id == layout.message.id:
                yield "offered" if span == self._offered else "suggested", (span.start, span.stop)
        yield from (("captured", span) for span in layout.message.captured)
        yield "cursor", self._covered(index, *sorted((self._cursor, self._anchor or self._cursor)))
        if self._wanted:
            nearby = self._wanted.finditer(layout.text, max(start - 100, 0), stop + 100)
            yield from (("match", match.span()) for match in nearby)

    def _style(self, part: str) -> Style:
        """The style of a part of the transcript.

        The cursor changes only the background, so that what it covers keeps its colour.
        """
        style = self.get_component_rich_style(f"transcript--{part}", partial=part != "cursor")
        return style.background_style if part == "cursor" else style

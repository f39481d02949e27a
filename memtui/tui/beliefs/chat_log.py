"""The chat's lines. The store has all of them, and the screen keeps the last."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from memtui.chat.reply_text import with_narsese
from memtui.datatypes.turns import Line, Turn
from memtui.text import one_line
from memtui.tui.display import MUTED, fitted, lines, plain
from memtui.tui.messages import SourceWanted
from memtui.tui.textual_workarounds.following import FollowingScroll

MAX_TURNS = 60
_MAX_SAID = 2000
_HINT = """\
Ask about your past chats, or state facts and ask what follows:

  Cats like fish. Tom is a cat.
  Does Tom like fish?
  I live in Bergen.
  I moved to Oslo.
  Where did I live before?

*interview has it ask about you, and *help lists the commands."""


class _Reply(Widget):
    def __init__(self, reply: Sequence[Line], log: "ChatLog") -> None:
        super().__init__(classes="reply")
        self._chat_log = log
        self._reply = reply

    def show(self, reply: Sequence[Line]) -> None:
        self._reply = reply
        self.refresh(layout=True)

    def render(self) -> Content:
        return self._drawn(self.size.width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._drawn(width).get_height(self.styles.get_rules(), max(width, 1))

    def _drawn(self, width: int) -> Content:
        shown = map(with_narsese, self._reply) if self._chat_log.shows_narsese else self._reply
        return lines(*(fitted(line, width) for line in shown))


class ChatLog(FollowingScroll, can_focus=False):
    @dataclass
    class MemoryClicked(Message):
        memory_id: int

    def __init__(self) -> None:
        super().__init__(id="chat", classes="box")
        self.border_title = "Chat"
        self._draft: _Reply | None = None
        self.shows_narsese = False

    def show_narsese(self, is_shown: bool) -> None:
        self.shows_narsese = is_shown
        for reply in self.query(_Reply):
            reply.refresh(layout=True)

    async def show_history(self, turns: Sequence[Turn]) -> None:
        await self.remove_children()
        entries = [entry for turn in turns for entry in (_said(turn.said), _Reply(turn.reply, self))]
        await self.mount_all(entries or [Static(plain((_HINT, MUTED)), id="hint")])
        self._follow()

    async def add_said(self, text: str) -> None:
        self._draft = None
        await self.remove_children([*self.query("#hint"), *self.children[: -2 * MAX_TURNS]])
        await self.mount(_said(text))
        self._follow()

    async def add_reply(self, reply: Sequence[Line], *, is_finished: bool = True) -> None:
        """Show a reply. An unfinished one is replaced by the next."""
        if self._draft is None:
            self._draft = _Reply(reply, self)
            await self.mount(self._draft)
        else:
            self._draft.show(reply)
        self._draft = None if is_finished else self._draft

    def _follow(self) -> None:
        self.is_following = True
        self.scroll_end(animate=False)

    def on_click(self, event: events.Click) -> None:
        if memory_id := event.style.meta.get("memory"):
            self.post_message(self.MemoryClicked(memory_id))
        elif passage := event.style.meta.get("passage"):
            self.post_message(SourceWanted(*passage[:2]))


def _said(text: str) -> Static:
    shown = text if len(text) <= _MAX_SAID else one_line(text, _MAX_SAID)
    return Static(plain(("› ", "$text-accent"), (shown, "bold")), classes="said")

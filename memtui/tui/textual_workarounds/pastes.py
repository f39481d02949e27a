"""A paste that holds escape codes stays a paste.

Textual's parser takes an escape code inside a paste for a key sequence, and replays the text after it as key
presses. That scrambles the text, and lets its letters and line ends run actions.
"""

from collections.abc import Iterable

from textual._xterm_parser import XTermParser
from textual.drivers import linux_driver
from textual.message import Message

from memtui.text import clean

_START, _END = "\x1b[200~", "\x1b[201~"


class CleaningParser(XTermParser):
    _pasted: str | None = None

    def feed(self, data: str) -> Iterable[Message]:
        if not data:
            yield from super().feed(data)
        while data:
            if self._pasted is None:
                ready, start, data = data.partition(_START)
                self._pasted = "" if start else None
            else:
                pasted, end, data = (self._pasted + data).partition(_END)
                ready, self._pasted = (_START + clean(pasted) + _END, None) if end else ("", pasted)
            if ready:
                yield from super().feed(ready)


def guard_pastes() -> None:
    # The driver makes its own parser, and offers no other way to choose it.
    setattr(linux_driver, "XTermParser", CleaningParser)  # noqa: B010

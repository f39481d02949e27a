"""Lines typed on a terminal, with line editing, and what was being typed when that was cut short."""

import asyncio
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from memtui.stopping import is_stopping

_NOTING_SECONDS = 0.2


def typed_lines(prompt: str, unfinished: list[str]) -> Iterator[str]:
    """Yield the lines that the user types.

    Until the input ends. Meanwhile `unfinished` holds the line as far as it is typed.
    """
    # Importing it gives `input` line editing, and earlier lines on the up arrow.
    import readline

    def note() -> None:
        if sys.stdin.isatty():
            unfinished[:] = [readline.get_line_buffer()]

    signal.signal(signal.SIGINT, signal.default_int_handler)
    while True:
        try:
            # Readline wipes its line when the terminal closes, and has no hook for a key.
            with _repeating(note):
                line = input(prompt)
        except EOFError:
            return
        except asyncio.CancelledError:
            note()
            raise
        yield line


@contextmanager
def _repeating(action: Callable[[], None]) -> Iterator[None]:
    """By an alarm, which runs even while the main thread waits. A stop needs the alarm, and goes first."""
    if not is_stopping():
        signal.signal(signal.SIGALRM, lambda number, frame: action())
        signal.setitimer(signal.ITIMER_REAL, _NOTING_SECONDS, _NOTING_SECONDS)
    try:
        yield
    finally:
        if not is_stopping():
            signal.setitimer(signal.ITIMER_REAL, 0)

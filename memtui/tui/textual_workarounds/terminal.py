"""A terminal that closes while the app is open."""

import asyncio
import io
import sys
from contextlib import suppress
from typing import Any

_CHECK_SECONDS = 1


class _Output(io.FileIO):
    """Drops what a closed terminal refuses."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def outlast_the_terminal() -> None:
    """Let no write fail: Textual's writing thread would die, and the app would wait for it for ever."""
    output = io.BufferedWriter(_Output(sys.stderr.fileno(), "w", closefd=False))
    stream = io.TextIOWrapper(output, sys.stderr.encoding, sys.stderr.errors, line_buffering=True)
    # Textual draws on the second.
    sys.stderr = sys.__stderr__ = stream  # type: ignore[misc]


async def wait_until_unattended(signalled: asyncio.Event) -> None:
    """Wait for a signal, or for the terminal to close.

    A terminal can also close without a signal, and Textual would then read its end for ever.
    """
    while sys.stdin.isatty() and not signalled.is_set():
        with suppress(TimeoutError):
            await asyncio.wait_for(signalled.wait(), _CHECK_SECONDS)

"""Ending in good order on SIGHUP and SIGTERM: close everything first, and then obey the signal."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, contextmanager
from typing import TypeVar

Resource = TypeVar("Resource")

_SIGNALS = [one for one in signal.Signals if one.name in ("SIGHUP", "SIGTERM")]
_BLOCKED_SECONDS = 0.2
_CLOSING_SECONDS = 30
_received: list[int] = []


def is_stopping() -> bool:
    """Whether one of the signals has come."""
    return bool(_received)


@contextmanager
def deferring_signals(
    stop: Callable[[], object], unblock: Callable[[], None] | None = None
) -> Iterator[None]:
    """At the first signal the event loop calls `stop`. When the block has ended, the signal ends the process.

    `unblock` is called a moment after the signal, in the midst of whatever the main thread is doing.
    """
    loop = asyncio.get_running_loop()

    def on_signal(number: int, frame: object) -> None:
        # A closing terminal and its shell each send one, and the second must not cut the closing short.
        if not _received:
            _received.append(number)
            loop.call_soon_threadsafe(stop)
            signal.signal(signal.SIGALRM, on_alarm)
            signal.setitimer(signal.ITIMER_REAL, _BLOCKED_SECONDS)

    def on_alarm(number: int, frame: object) -> None:
        # The next alarm kills, so that a program which cannot close does not hold the store for ever.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(_CLOSING_SECONDS)
        if unblock:
            unblock()

    # One that is ignored, as under nohup, stays so.
    caught = [number for number in _SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, on_signal)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
        if _received:
            signal.raise_signal(_received[0])
            # The first process of a container is not ended by a signal that it has no handler for.
            os._exit(128 + _received[0])


@asynccontextmanager
async def stoppable(resource: AbstractAsyncContextManager[Resource]) -> AsyncIterator[Resource]:
    """Enter the resource. A signal cancels its opening or the block, once, and never its closing."""
    task = asyncio.current_task()
    assert task is not None
    may_cancel = True

    def cancel() -> None:
        nonlocal may_cancel
        if may_cancel:
            may_cancel = False
            task.cancel()

    def cancel_in_place() -> None:
        # A task that waits for standard input never lets the event loop call `cancel`.
        nonlocal may_cancel
        if may_cancel and asyncio.current_task(task.get_loop()) is task:
            may_cancel = False
            raise asyncio.CancelledError

    with deferring_signals(cancel, cancel_in_place):
        async with AsyncExitStack() as closing:
            try:
                yield await closing.enter_async_context(resource)
            finally:
                may_cancel = False

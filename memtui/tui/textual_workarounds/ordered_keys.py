"""Keys are handled one after another, however fast they arrive.

Textual hands each key to the focused widget at once, and runs its binding only when it has bubbled back up.
So in a burst, as over a slow link, letters overtake the Enter before them or go to the pane just left.
"""

import asyncio

from textual import events
from textual.app import App
from textual.dom import DOMNode

from memtui.key_priority import note_key
from memtui.tui.typing_guard import TypingGuardApp

# A widget that is busy must not hold the keys up for long.
_PATIENCE_SECONDS = 2.5


class OrderedKeysApp(TypingGuardApp):
    def __init__(self) -> None:
        super().__init__()
        self._typed: asyncio.Queue[events.Event] = asyncio.Queue()

    def on_load(self) -> None:
        self.run_worker(self._deliver_in_order(), group="keys")

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            note_key()
            self._typed.put_nowait(event)
        else:
            if not event.is_forwarded:
                self.note_input(event)
            await super().on_event(event)

    async def _deliver_in_order(self) -> None:
        while True:
            event = await self._typed.get()
            path = (self.focused or self.screen).ancestors_with_self
            self.note_input(event)
            try:
                await super().on_event(event)
            except Exception as error:
                # As a failure of this worker, it would leave an app that takes no keys.
                self._handle_exception(error)
            # Once for the key to bubble up to its binding, and once for the messages that the binding posts.
            for node in path * 2:
                await _caught_up(node)
            # A dialog that the key opened must be ready for the next one.
            await _caught_up(self.screen)


async def _caught_up(node: DOMNode) -> None:
    reached: asyncio.Future[None] = asyncio.Future()
    if node.is_running and node.call_later(reached.set_result, None):
        # A widget that is removed never answers, but its task ends.
        ends = [reached] if isinstance(node, App) else [reached, node.task]
        await asyncio.wait(ends, timeout=_PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED)

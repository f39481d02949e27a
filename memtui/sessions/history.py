"""What was done to sessions, suggestions and drafts since the app was opened, so that it can be undone."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from memtui.errors import MemtuiError

_DEPTH = 200


@dataclass(frozen=True, slots=True)
class UndoStep:
    # What undoing it has done, for people.
    outcome: str
    revert: Callable[[], Awaitable[object]]
    # Where to look afterwards.
    session_id: int | None = None
    suggestion_id: int | None = None


class History:
    def __init__(self) -> None:
        self._steps: deque[UndoStep] = deque(maxlen=_DEPTH)
        # Held while a step is being taken, so that an undo waits for a slow save.
        self.turn = asyncio.Lock()

    def push(self, step: UndoStep) -> None:
        self._steps.append(step)

    def take_last(self) -> UndoStep:
        """Remove the step that was just pushed, to make it part of a larger one."""
        return self._steps.pop()

    async def undo(self) -> UndoStep:
        async with self.turn:
            if not self._steps:
                raise MemtuiError("There is nothing to undo.")
            step = self._steps.pop()
            await step.revert()
        return step

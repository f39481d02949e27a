"""Writing drafts to the store as they change, so that they survive a crash."""

import asyncio
from dataclasses import replace

from memtui.datatypes.memories import Draft
from memtui.sensitive import looks_secret
from memtui.sessions.capturing import Capturing


class Autosave:
    def __init__(self, capturing: Capturing) -> None:
        self._capturing = capturing
        self._noted: dict[str, Draft] = {}
        self._unwritten: dict[str, Draft] = {}
        self._turn = asyncio.Lock()

    def note(self, draft: Draft) -> bool:
        """Note a draft for the next write.

        True if there is something new to write. A draft that is no longer worth keeping is removed.
        """
        # What the clipboard held is in the form before the user has seen it.
        if draft.origin == "clipboard" and looks_secret(draft.text):
            draft = replace(draft, text="")
        earlier = self._noted.get(draft.key)
        if draft == earlier or not (draft.is_worth_keeping or earlier):
            return False
        self._noted[draft.key] = self._unwritten[draft.key] = draft
        return True

    def forget(self, draft: Draft) -> None:
        """Stop tracking a draft that has left the drafts by another way."""
        self._noted.pop(draft.key, None)
        self._unwritten.pop(draft.key, None)

    def unwritten(self) -> list[str]:
        return [draft.text for draft in self._unwritten.values() if draft.is_worth_keeping]

    async def flush(self) -> None:
        async with self._turn:
            for key, draft in list(self._unwritten.items()):
                await (self._capturing.put if draft.is_worth_keeping else self._capturing.remove)(draft)
                if self._unwritten.get(key) is draft:
                    del self._unwritten[key]

"""Keeping typed text when the program must end, and nobody is there to be shown it."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from memtui.datatypes.memories import Draft
from memtui.errors import StoreError
from memtui.store.database import Store
from memtui.store.memories import drafts
from memtui.text import clean

_PATIENCE_SECONDS = 10


async def keep_as_drafts(store: Store, texts: Sequence[str]) -> list[str]:
    """Put the texts among Capture's drafts, even if cancelled meanwhile. Returns them if that failed."""
    # A command is no text to keep, and that of a purge names what must not be on the disk.
    kept = [text for text in map(clean, texts) if text.strip() and not text.lstrip().startswith("*")]
    if not kept:
        return []
    writing = asyncio.create_task(_write(store, kept))
    while not writing.done():
        with suppress(asyncio.CancelledError):
            await asyncio.wait([writing])
    return [] if writing.result() else kept


async def _write(store: Store, texts: Sequence[str]) -> bool:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS), store.write() as db:
            waiting = {draft.text for draft in await drafts.waiting(db)}
            for text in dict.fromkeys(texts):
                if text not in waiting:
                    await drafts.put(db, Draft(text, is_begun=True, is_edited=True), time.time())
    except (StoreError, TimeoutError):
        return False
    return True

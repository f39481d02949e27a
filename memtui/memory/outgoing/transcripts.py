"""Messages as they may leave: without the passages that the user took back or made private."""

from collections.abc import Sequence
from dataclasses import replace

from memtui.datatypes.sessions import Message
from memtui.errors import MemtuiError
from memtui.memory.answering.quoted.withdrawing import withdrawn_parts
from memtui.memory.outgoing.door import Door
from memtui.spans import blanked
from memtui.store.connection import Connection
from memtui.store.memories import privacy
from memtui.store.sessions import sessions

GAP = "[withheld]"


async def texts_of(db: Connection, message_ids: Sequence[int]) -> dict[int, str]:
    """The messages' texts, with withheld passages blanked. `db` is of the door's store."""
    posts = await sessions.posts(db, message_ids)
    gaps = await withdrawn_parts(db, posts)
    return {post.id: blanked(post.text, gaps[post.id], GAP) for post in posts}


async def session(door: Door, session_id: int) -> list[Message]:
    """Its messages, with their secrets masked. A closed session is refused."""
    async with door.store.read() as db:
        if await privacy.is_closed(db, session_id):
            raise MemtuiError("This session is private or skipped, so it is given to no server or web chat.")
        ids = await sessions.message_ids(db, session_id)
        messages, texts = await sessions.messages(db, ids), await texts_of(db, ids)
    masked = await door.masked([texts[message.id] for message in messages])
    return [replace(message, text=text) for message, text in zip(messages, masked, strict=True)]

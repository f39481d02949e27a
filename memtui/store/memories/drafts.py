"""Drafts: text on its way to becoming a memory."""

import json
import os
from dataclasses import asdict, dataclass, field

from memtui.store.connection import Connection
from memtui.store.memories.details import Details, Span
from memtui.store.memories.memories import Origin


@dataclass(frozen=True, slots=True)
class Draft:
    """Its fields are stored by name, so a new one needs a default and none may be renamed."""

    text: str = ""
    origin: Origin = "typed"
    message_id: int | None = None
    # None takes the message's time, or else the present.
    said_at: float | None = None
    details: Details = field(default_factory=Details)
    # A date as the user typed it, which overrides `said_at`.
    date: str = ""
    edit_of: int | None = None
    suggestion_id: int | None = None
    # True once it has been in the form, which then comes back to it.
    is_begun: bool = False
    is_edited: bool = False
    key: str = field(default_factory=lambda: os.urandom(16).hex())

    @property
    def is_worth_keeping(self) -> bool:
        """An untouched passage, suggestion or memory can be had again from where it is."""
        is_elsewhere = self.origin in ("message", "assistant") or self.edit_of is not None
        return bool(self.text.strip()) and (self.is_edited or not is_elsewhere)


async def put(db: Connection, draft: Draft, now: float) -> None:
    fields = {name: value for name, value in asdict(draft).items() if name not in ("key", "text")}
    await db.run(
        "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)",
        *(draft.key, draft.text, json.dumps(fields, ensure_ascii=False), now),
    )


async def remove(db: Connection, key: str) -> None:
    await db.run("DELETE FROM drafts WHERE key = ?", key)


async def waiting(db: Connection) -> list[Draft]:
    """The last changed first. Those that came together keep their order."""
    rows = await db.rows("SELECT key, text, fields FROM drafts ORDER BY changed_at DESC, rowid")
    return [_as_draft(*row) for row in rows]


async def count(db: Connection) -> int:
    """With what assistants had saved outside any conversation, which waits beside the drafts."""
    return await db.number(
        """SELECT (SELECT count(*) FROM drafts) + count(*) FROM suggestions
        WHERE session_id IS NULL AND state = 'open' AND 'suggestion ' || id NOT IN (SELECT key FROM drafts)"""
    )


def _as_draft(key: str, text: str, stored: str) -> Draft:
    fields = json.loads(stored)
    details = fields.pop("details")
    details |= {"tags": tuple(details["tags"]), "spans": tuple(Span(*span) for span in details["spans"])}
    return Draft(text, details=Details(**details), key=key, **fields)

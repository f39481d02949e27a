"""Drafts: text on its way to becoming a memory."""

import json
from dataclasses import asdict

from memtui.datatypes.memories import Details, Draft, MessageSpan
from memtui.store.connection import Connection


async def put(db: Connection, draft: Draft, now: float) -> None:
    fields = {name: value for name, value in asdict(draft).items() if name not in ("key", "text")}
    await db.run(
        "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)",
        *(draft.key, draft.text, json.dumps(fields, ensure_ascii=False), now),
    )


async def remove(db: Connection, key: str) -> None:
    await db.run("DELETE FROM drafts WHERE key = ?", key)


async def waiting(db: Connection) -> list[Draft]:
    """The stored drafts, the last changed first. Those that came together keep their order."""
    rows = await db.rows("SELECT key, text, fields FROM drafts ORDER BY changed_at DESC, rowid")
    return [_as_draft(*row) for row in rows]


async def count(db: Connection) -> int:
    """Count the drafts.

    With what assistants had saved outside any conversation, which waits beside the drafts.
    """
    return await db.number(
        """SELECT (SELECT count(*) FROM drafts) + count(*) FROM suggestions
        WHERE session_id IS NULL AND state = 'open' AND 'suggestion ' || id NOT IN (SELECT key FROM drafts)"""
    )


def _as_draft(key: str, text: str, stored: str) -> Draft:
    fields = json.loads(stored)
    details = fields.pop("details")
    details |= {
        "tags": tuple(details["tags"]),
        "spans": tuple(MessageSpan(*span) for span in details["spans"]),
    }
    return Draft(text, details=Details(**details), key=key, **fields)

"""The states that travel between stores, such as forgotten or private. Triggers mark each change of one.

Stores pool their marks. A change replaces only the marks that it has seen, so it beats what came before it,
whatever the clocks say. Of changes that knew nothing of each other, the more guarded holds.
"""

from collections import defaultdict
from typing import Literal, get_args

from memtui.datatypes.sessions import Status
from memtui.store.connection import Connection
from memtui.store.memories import memories

MarkedField = Literal[
    "forgotten", "archived", "pinned", "private", "private_session", "status", "apart", "rejected"
]
# The token of a state that was set before there were marks. All stores give it the same.
FIRST = "first-"

_OWN = "marks.field = states.field AND marks.subject = states.subject"
_SETTERS: dict[MarkedField, str] = {
    "forgotten": "UPDATE memories SET forgotten_at = ? WHERE id = ?",
    "archived": "UPDATE memories SET archived_at = ? WHERE id = ?",
    "pinned": "UPDATE memories SET is_pinned = ? WHERE id = ?",
    "private": "UPDATE memories SET is_private = ? WHERE id = ?",
    "private_session": "UPDATE sessions SET is_private = ? WHERE id = ?",
    "status": "UPDATE sessions SET status = ? WHERE id = ?",
    "apart": "UPDATE words SET is_apart = ? WHERE id = ?",
    "rejected": "UPDATE suggestions SET state = iif(?, 'rejected', 'open') WHERE id = ?",
}


async def apply(db: Connection, now: float) -> dict[MarkedField, list[int]]:
    """Set each state to what its marks say. Returns the ids of the rows that changed."""
    await db.run(
        f"""INSERT OR IGNORE INTO marks SELECT field, subject, ? || value, value, 0 FROM states
        WHERE value AND NOT EXISTS (SELECT 1 FROM marks WHERE {_OWN})""",
        FIRST,
    )
    differing = await db.rows(
        f"""SELECT field, id, marked FROM (SELECT *, (
            SELECT coalesce(max(marks.value), 0) FROM marks WHERE {_OWN} AND NOT is_replaced) AS marked
            FROM states)
        WHERE marked != value ORDER BY marked DESC"""
    )
    changed: dict[MarkedField, list[int]] = defaultdict(list)
    for field, row_id, value in differing:
        if field == "forgotten" and not value:
            await memories.mark_recovered(db, row_id)
        else:
            await db.run(_SETTERS[field], _as_stored(field, value, now), row_id)
        changed[field].append(row_id)
    return changed


def _as_stored(field: MarkedField, value: int, now: float) -> object:
    if field in ("forgotten", "archived"):
        return now if value else None
    return get_args(Status)[value] if field == "status" else value

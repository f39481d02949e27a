"""Likely memories, which wait for the user to accept or reject them."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from memtui.datatypes.memories import MemoryKind, MessageSpan
from memtui.datatypes.sessions import FoundBy, Suggestion
from memtui.store.connection import Connection, json_list

_OPEN = """SELECT id, text, quote, kind, finder, source, time, session_id, message_id, start, stop
    FROM suggestions WHERE state = 'open'"""
_WITH_TWINS = "fingerprint IN (SELECT fingerprint FROM suggestions WHERE {})"
_OVERLAPS = "message_id = ?1 AND start < ?3 AND stop > ?2"


@dataclass(frozen=True, slots=True)
class SavedMemory:
    """A memory or a custom instruction that an assistant had saved."""

    source: str
    text: str
    time: float | None = None


class NewSuggestion(NamedTuple):
    """What a finder found. `quote` is the span's own text, and `text` may reword it."""

    span: MessageSpan
    quote: str
    text: str
    kind: MemoryKind


@dataclass(frozen=True, slots=True)
class Unscanned:
    """The next messages of a session to search, and the id and text of the user's own."""

    start: int
    count: int
    own: list[tuple[int, str]]


async def add_saved(db: Connection, saved: SavedMemory, session_id: int | None) -> int:
    """Store a saved memory as a suggestion. Returns its id, or 0 if the words were offered before."""
    return await db.number(
        """INSERT INTO suggestions (session_id, text, quote, kind, finder, source, time, fingerprint)
        SELECT ?1, ?2, ?2, '', 'saved', ?3, ?4, ?5 WHERE NOT EXISTS (
            SELECT 1 FROM suggestions WHERE fingerprint = ?5 AND (finder = 'saved' OR state != 'open'))
        RETURNING id""",
        *(session_id, saved.text, saved.source, saved.time, _fingerprint(saved.text)),
    )


async def add_found(db: Connection, session_id: int, found: Iterable[NewSuggestion], finder: FoundBy) -> None:
    """Store the passages that were found, as suggestions.

    Left out are passages that were captured or offered before, and words that were settled anywhere.
    """
    await db.run_many(
        f"""INSERT INTO suggestions
            (message_id, start, stop, quote, text, kind, fingerprint, session_id, finder)
        SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9
        WHERE NOT EXISTS (SELECT 1 FROM suggestions WHERE {_OVERLAPS}
            AND (state != 'open' OR finder != ?9 OR text = ?5))
        AND NOT EXISTS (SELECT 1 FROM suggestions WHERE fingerprint = ?7
            AND (state != 'open' OR (session_id = ?8 AND message_id != ?1)))
        AND NOT EXISTS (SELECT 1 FROM passages JOIN memories ON memories.id = memory_id
            WHERE passages.{_OVERLAPS} AND forgotten_at IS NULL)""",
        [(*one.span, *one[1:], _fingerprint(one.quote), session_id, finder) for one in found],
    )


async def open_in(db: Connection, session_id: int | None, limit: int) -> list[Suggestion]:
    """A session's open suggestions.

    In the order of the transcript. With no session, those that belong to none.
    """
    return await _open(db, "AND session_id IS ? ORDER BY message_id, start, id LIMIT ?", session_id, limit)


async def all_open(db: Connection) -> list[Suggestion]:
    return await _open(db, "ORDER BY session_id, message_id, start, id")


async def find_open(db: Connection, suggestion_id: int) -> Suggestion | None:
    return next(iter(await _open(db, "AND id = ?", suggestion_id)), None)


async def is_rejected(db: Connection, span: MessageSpan) -> bool:
    sql = f"SELECT count(*) FROM suggestions WHERE {_OVERLAPS} AND state = 'rejected'"
    return bool(await db.number(sql, *span))


async def reject(db: Connection, suggestion_id: int) -> list[int]:
    """Reject a suggestion and those that say the same. Returns their ids."""
    return await db.column(
        f"UPDATE suggestions SET state = 'rejected' WHERE {_alike('id = ?1')} RETURNING id", suggestion_id
    )


async def accept(
    db: Connection, memory_id: int, suggestion_id: int | None, spans: Sequence[MessageSpan]
) -> None:
    """Accept the suggestion that the memory was made from, or else those in its passages."""
    sql = "UPDATE suggestions SET state = 'accepted', memory_id = {} WHERE {}"
    if suggestion_id:
        await db.run(sql.format("?2", _alike("id = ?1")), suggestion_id, memory_id)
    for span in () if suggestion_id else spans:
        await db.run(sql.format("?4", _alike(_OVERLAPS)), *span, memory_id)


async def reopen(db: Connection, ids: Iterable[int]) -> None:
    sql = "UPDATE suggestions SET state = 'open' WHERE id IN (SELECT value FROM json_each(?))"
    await db.run(sql, json_list(ids))


async def reopen_accepted_as(db: Connection, memory_id: int) -> None:
    await db.run("UPDATE suggestions SET state = 'open', memory_id = NULL WHERE memory_id = ?", memory_id)


async def unscanned(db: Connection, limit: int) -> list[int]:
    """The newest sessions with messages that have not been searched for suggestions."""
    sql = "SELECT id FROM sessions WHERE scanned_count < message_count ORDER BY time DESC LIMIT ?"
    return await db.column(sql, limit)


async def to_scan(db: Connection, session_id: int, limit: int) -> Unscanned:
    start = await db.number("SELECT scanned_count FROM sessions WHERE id = ?", session_id)
    rows = await db.rows(
        """SELECT id, iif(role = 'user', text, '') FROM messages WHERE id IN (
            SELECT id FROM messages WHERE session_id = ? ORDER BY id LIMIT ? OFFSET ?) ORDER BY id""",
        *(session_id, limit, start),
    )
    return Unscanned(start, len(rows), [row for row in rows if row[1]])


async def mark_scanned(db: Connection, session_id: int, count: int) -> None:
    await db.run("UPDATE sessions SET scanned_count = max(scanned_count, ?) WHERE id = ?", count, session_id)


def _alike(condition: str) -> str:
    """The open suggestions that meet the condition, and those that say the same elsewhere."""
    twins = f"SELECT fingerprint, text FROM suggestions WHERE {condition}"
    return f"""state = 'open' AND EXISTS (SELECT 1 FROM ({twins}) AS own
        WHERE own.fingerprint = suggestions.fingerprint
            AND (finder != 'model' OR own.text = suggestions.text))
        AND {_WITH_TWINS.format(condition)}"""


async def _open(db: Connection, rest: str, *parameters: object) -> list[Suggestion]:
    rows = await db.rows(f"{_OPEN} {rest}", *parameters)
    spanned: Iterable[list[Any]] = ([*row[:-3], MessageSpan(*row[-3:]) if row[-3] else None] for row in rows)
    return [Suggestion(*fields) for fields in spanned]


def _fingerprint(text: str) -> str:
    words = re.findall(r"\w+", text.casefold()) or [text]
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:32]

"""Moving or deleting a message, together with all that points at it."""

import json
from collections.abc import Callable, Mapping, Sequence

from memtui.datatypes.memories import MessageSpan
from memtui.datatypes.turns import Line
from memtui.store.connection import Connection, json_list

Relocation = Callable[[MessageSpan], MessageSpan | None]

_AMONG = "IN (SELECT value FROM json_each(?))"


async def move_to_end(db: Connection, message_ids: Sequence[int]) -> None:
    """Give the messages new ids in this order, which puts them last in their session."""
    last = await db.number("SELECT seq FROM sqlite_sequence WHERE name = 'messages'")
    moves = {old: last + number for number, old in enumerate(message_ids, 1)}
    await db.run("UPDATE sqlite_sequence SET seq = ? WHERE name = 'messages'", last + len(moves))
    await db.run("PRAGMA defer_foreign_keys = ON")
    for table, column in [("messages", "id"), *await _references(db)]:
        await db.run_many(f"UPDATE {table} SET {column} = ?2 WHERE {column} = ?1", moves.items())
    await _repoint_json(db, moves, lambda span: span._replace(message_id=moves[span.message_id]))


async def delete(db: Connection, message_ids: Sequence[int], relocated: Relocation) -> list[int]:
    """Delete the messages, and point what quotes them at the `relocated` passages.

    A message stays if a memory was kept from it and has nowhere to go. Returns those that stay.
    """
    staying = [one for one in message_ids if not await _move_memories(db, one, relocated)]
    gone = sorted(set(message_ids).difference(staying))
    ids = json_list(gone)
    purged = await db.rows(
        f"SELECT message_id, start, stop FROM purged_passages WHERE message_id {_AMONG}", ids
    )
    await db.run_many(
        "INSERT OR IGNORE INTO purged_passages VALUES (?, ?, ?)",
        [span for row in purged if (span := relocated(MessageSpan(*row)))],
    )
    # A suggestion that was settled is known by its words, and stays settled.
    await db.run(
        f"""UPDATE suggestions SET message_id = NULL, start = NULL, stop = NULL
        WHERE state != 'open' AND message_id {_AMONG}""",
        ids,
    )
    for table, column in [*await _references(db), ("messages", "id")]:
        await db.run(f"DELETE FROM {table} WHERE {column} {_AMONG}", ids)
    await _repoint_json(db, dict.fromkeys(gone), relocated)
    return staying


async def _move_memories(db: Connection, message_id: int, relocated: Relocation) -> bool:
    """Move all the memories that were kept from a message, or else none. Returns whether it could."""
    rows = await db.rows(
        """SELECT memory_id, start, stop FROM passages WHERE message_id = ?1
        UNION ALL SELECT memories.id, 0, length(messages.text) FROM memories
        JOIN messages ON messages.id = message_id WHERE message_id = ?1 AND NOT EXISTS (
            SELECT 1 FROM passages WHERE memory_id = memories.id AND passages.message_id = ?1)""",
        message_id,
    )
    spans = [(memory_id, relocated(MessageSpan(message_id, *ends))) for memory_id, *ends in rows]
    moves = [(memory_id, message_id, *span) for memory_id, span in spans if span]
    if len(moves) < len(spans):
        return False
    await db.run_many(
        """UPDATE OR REPLACE passages SET message_id = ?3, start = ?4, stop = ?5
        WHERE memory_id = ?1 AND message_id = ?2""",
        moves,
    )
    await db.run_many(
        "UPDATE memories SET message_id = ?3 WHERE id = ?1 AND message_id = ?2", [move[:3] for move in moves]
    )
    return True


async def _references(db: Connection) -> list[tuple[str, str]]:
    """Each table and column that holds the id of a message."""
    return await db.rows(
        """SELECT name, "from" FROM sqlite_master, pragma_foreign_key_list(name)
        WHERE type = 'table' AND "table" = 'messages'"""
    )


async def _repoint_json(db: Connection, moves: Mapping[int, int | None], relocated: Relocation) -> None:
    """Update the drafts and the chat's replies, which hold their passages as JSON."""
    if not moves:
        return

    def moved(span: Sequence[int]) -> MessageSpan | None:
        return relocated(MessageSpan(*span)) if span[0] in moves else MessageSpan(*span)

    for key, stored in await db.rows("SELECT key, fields FROM drafts"):
        fields = json.loads(stored)
        own, details = fields["message_id"], fields["details"]
        if own in moves or any(span[0] in moves for span in details["spans"]):
            spans = details["spans"] = list(filter(None, map(moved, details["spans"])))
            fields["message_id"] = spans[0].message_id if spans else moves.get(own, own)
            await db.run("UPDATE drafts SET fields = ? WHERE key = ?", _as_json(fields), key)
    for turn_id, stored in await db.rows("SELECT id, reply FROM turns WHERE reply GLOB '*, [[][1-9]*'"):
        lines = [Line(*line) for line in json.loads(stored)]
        if any(line.passage and line.passage[0] in moves for line in lines):
            lines = [line._replace(passage=line.passage and moved(line.passage)) for line in lines]
            await db.run("UPDATE turns SET reply = ? WHERE id = ?", _as_json(lines), turn_id)


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)

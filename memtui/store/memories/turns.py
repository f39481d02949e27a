"""The chat's history."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from memtui.datatypes.memories import MessageSpan
from memtui.datatypes.turns import Line, Turn
from memtui.store.connection import Connection, json_list


async def add(
    db: Connection, said: str, reply: Sequence[Line], memory_ids: Iterable[int], now: float
) -> None:
    turn = await db.number(
        "INSERT INTO turns (time, said, reply) VALUES (?, ?, ?) RETURNING id",
        *(now, said, json.dumps(reply, ensure_ascii=False)),
    )
    await db.run_many("INSERT INTO turn_memories VALUES (?, ?)", [(one, turn) for one in set(memory_ids)])


async def for_outsiders(db: Connection, limit: int) -> list[Turn]:
    """The recent turns that may be shown to a server.

    Of the latest, those since anything was forgotten that draw only on what this reader can see.
    """
    last_forgetting = """SELECT coalesce(max(forgotten_at), 0) FROM main.memories
        WHERE forgotten_at IS NOT NULL OR archived_at IS NOT NULL"""
    found = []
    for turn in await latest(db, limit):
        is_clear = await db.number(
            f"""SELECT time > ({last_forgetting})
                AND NOT EXISTS (SELECT 1 FROM turn_memories WHERE turn_id = ?1
                    AND NOT EXISTS (SELECT 1 FROM memories WHERE id = memory_id))
            FROM turns WHERE id = ?1""",
            turn.id,
        )
        # A passage of a transcript may have become private since, and its line is not worth the check.
        if is_clear and not any(line.passage for line in turn.reply):
            found.append(turn)
    return found


async def latest(db: Connection, limit: int) -> list[Turn]:
    """The latest turns, oldest first."""
    rows = await db.rows("SELECT id, said, reply FROM turns ORDER BY id DESC LIMIT ?", limit)
    return [Turn(turn, said, list(map(_as_line, json.loads(reply)))) for turn, said, reply in rows[::-1]]


def _as_line(fields: list[Any]) -> Line:
    line = Line(*fields)
    return line._replace(passage=line.passage and MessageSpan(*line.passage))


async def memories_in(db: Connection, turn_ids: Iterable[int]) -> list[int]:
    sql = "SELECT DISTINCT memory_id FROM turn_memories WHERE turn_id IN (SELECT value FROM json_each(?))"
    return await db.column(sql, json_list(turn_ids))

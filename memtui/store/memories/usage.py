"""How often and how recently each memory was used, which decides what is archived under a cap.

Each use counts 1 when it happens, and half as much every two weeks after. `usefulness` is the base-2
logarithm of that sum as it stood in 1970, so the order never needs to be worked out again as time passes.
"""

import math
from collections.abc import Iterable

from memtui.store.connection import Connection, json_list

_HALF_LIFE_SECONDS = 14 * 86_400
_IN_MIND = "forgotten_at IS NULL AND archived_at IS NULL"


def of_one_use(now: float) -> float:
    return now / _HALF_LIFE_SECONDS


async def note_use(db: Connection, memory_ids: Iterable[int], now: float) -> None:
    rows = await db.rows(
        "SELECT id, usefulness FROM memories WHERE id IN (SELECT value FROM json_each(?))",
        json_list(memory_ids),
    )
    use = of_one_use(now)
    await db.run_many(
        "UPDATE memories SET usefulness = ?, used_at = ? WHERE id = ?",
        [(max(old, use) + math.log2(1 + 2 ** -abs(old - use)), now, memory) for memory, old in rows],
    )


async def most_recent(db: Connection, limit: int) -> list[int]:
    return await db.column(
        f"SELECT id FROM memories WHERE {_IN_MIND} ORDER BY used_at DESC, id DESC LIMIT ?", limit
    )


async def out_of_mind(db: Connection) -> list[int]:
    return await db.column(
        "SELECT id FROM memories WHERE forgotten_at IS NOT NULL OR archived_at IS NOT NULL"
    )


async def set_archived(db: Connection, memory_ids: Iterable[int], when: float | None) -> None:
    sql = "UPDATE memories SET archived_at = ? WHERE id IN (SELECT value FROM json_each(?))"
    await db.run(sql, when, json_list(memory_ids))


async def archived_for(db: Connection, memory_id: int) -> list[int]:
    """The memories that were archived to make room for this one."""
    return await db.column(
        """SELECT id FROM memories WHERE (forgotten_at IS NOT NULL OR archived_at IS NOT NULL)
        AND archived_at = (SELECT kept_at FROM memories WHERE id = ?)""",
        memory_id,
    )


async def archive_beyond(db: Connection, cap: int, spared: int, now: float) -> list[int]:
    """Archive the least useful memories until `cap` are left, or only pinned ones and the `spared` one."""
    excess = await db.number(f"SELECT count(*) FROM memories WHERE {_IN_MIND}") - cap
    return await db.column(
        f"""UPDATE memories SET archived_at = ? WHERE id IN (
            SELECT id FROM memories WHERE {_IN_MIND} AND is_pinned = 0 AND id != ?
            ORDER BY usefulness, id LIMIT ?) RETURNING id""",
        *(now, spared, max(excess, 0)),
    )

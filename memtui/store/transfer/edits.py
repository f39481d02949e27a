"""Edits that were made in one store, unaware of what another had done to the same memory."""

from collections import defaultdict

from memtui.datatypes.transfers import RivalEdit
from memtui.store.connection import Connection


async def rivals(db: Connection) -> list[list[RivalEdit]]:
    """For each memory that has more than one edit in force, those edits."""
    rows = await db.rows(
        """WITH RECURSIVE lineage (edit, ancestor) AS (
            SELECT id, edit_of FROM memories WHERE edit_of IS NOT NULL AND forgotten_at IS NULL
            UNION SELECT edit, edit_of FROM lineage JOIN memories ON id = ancestor WHERE edit_of IS NOT NULL)
        SELECT min(ancestor), id, text FROM lineage JOIN memories ON id = edit GROUP BY id
        -- An earlier edit that the user has recovered is no rival.
        HAVING id NOT IN (SELECT ancestor FROM lineage) ORDER BY uid"""
    )
    by_original = defaultdict(list)
    for original, *version in rows:
        by_original[original].append(RivalEdit(*version))
    return [versions for versions in by_original.values() if len(versions) > 1]


async def pass_on_privacy(db: Connection) -> list[int]:
    """An edit of a private memory becomes private, unless the user has had a say in that. Returns those."""
    return await db.column(
        """WITH RECURSIVE heirs (id) AS (
            SELECT id FROM memories WHERE is_private
            UNION SELECT edit.id FROM heirs JOIN memories AS edit ON edit.edit_of = heirs.id
            WHERE NOT EXISTS (SELECT 1 FROM marks WHERE field = 'private' AND subject = edit.uid))
        UPDATE memories SET is_private = 1 WHERE id IN heirs AND NOT is_private RETURNING id"""
    )

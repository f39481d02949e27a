"""The whole store as records."""

import json
from collections.abc import AsyncIterator, Collection
from typing import Any

from memtui.store.connection import Connection
from memtui.store.transfer.records import TYPES, Exported, columns_of


async def records(db: Connection, without: Collection[str] = ()) -> AsyncIterator[list[dict[str, Any]]]:
    """Yield the store's records in batches. Within one transaction, they are of one moment."""
    for name, kind in TYPES.items():
        if name in without:
            continue
        columns = columns_of(kind)
        # Each table's own order is that of its primary key, or else that in which its rows were added.
        async for rows in db.batches(f"SELECT {', '.join(columns)} FROM {kind.table} NOT INDEXED"):
            yield [{"type": name} | _decoded(kind, dict(zip(columns, row, strict=True))) for row in rows]


def _decoded(kind: type[Exported], fields: dict[str, Any]) -> dict[str, Any]:
    nested = {name: json.loads(fields[name] or "null") for name in kind.nested}
    return fields | nested | {name: bool(value) for name, value in fields.items() if name.startswith("is_")}

"""The store as it was at a moment. Temporary views stand in for the tables, so no query needs to know."""

from memtui.store.connection import Connection

_FILED = """SELECT key, statement_id FROM main.{table} AS filed WHERE EXISTS (
    SELECT 1 FROM claims WHERE claims.statement_id = filed.statement_id AND {standing})"""
_STANDINGS = {"statement_keys": "superseded_by IS NULL", "retired_keys": "superseded_by IS NOT NULL"}


async def look_back(db: Connection, moment: float) -> None:
    """Hide the memories that were said later, and undo what they superseded, until the rollback."""
    if not await db.number("SELECT EXISTS (SELECT 1 FROM memories WHERE said_at > ?)", moment):
        return
    # A view takes no parameters.
    was_said = f"said_at <= {float(moment)!r}"
    in_time = f"EXISTS (SELECT 1 FROM main.memories WHERE memories.id = {{}}.memory_id AND {was_said})"
    columns = await db.column("SELECT name FROM pragma_table_info('claims') WHERE name != 'superseded_by'")
    await db.run(f"CREATE TEMP VIEW memories AS SELECT * FROM main.memories WHERE +{was_said}")
    await db.run(
        f"""CREATE TEMP VIEW claims AS SELECT {", ".join(columns)}, (
            SELECT id FROM main.claims AS later WHERE later.id = own.superseded_by
            AND {in_time.format("later")}
        ) AS superseded_by FROM main.claims AS own WHERE {in_time.format("own")}"""
    )
    for view, standing in _STANDINGS.items():
        filed = " UNION ".join(_FILED.format(table=table, standing=standing) for table in _STANDINGS)
        await db.run(f"CREATE TEMP VIEW {view} AS {filed}")

"""The store as it was at a moment, or as outsiders may see it.

Temporary views stand in for the tables until the transaction is rolled back, so no query needs to know.
"""

from collections.abc import Collection

from memtui.store.connection import Connection, json_list

CLOSED_SESSIONS = "SELECT id FROM main.sessions WHERE is_private OR status = 'skipped'"

_FILED = """SELECT key, statement_id FROM main.{table} AS filed WHERE EXISTS (
    SELECT 1 FROM claims WHERE claims.statement_id = filed.statement_id AND {standing})"""
_ONLY_RETIRED = """NOT EXISTS (
    SELECT 1 FROM main.statement_keys WHERE key = filed.key AND statement_id = filed.statement_id)"""
_STANDINGS = {"statement_keys": "superseded_by IS NULL", "retired_keys": "superseded_by IS NOT NULL"}
_OUTWARD_VIEWS = {
    "withheld (document)": f"""SELECT id FROM withheld_memories
        UNION ALL SELECT -id FROM main.messages WHERE session_id IN ({CLOSED_SESSIONS})""",
    "messages": f"SELECT * FROM main.messages WHERE +session_id NOT IN ({CLOSED_SESSIONS})",
    "beliefs": """SELECT * FROM main.beliefs WHERE basis != 'retracted' AND +id NOT IN (
        SELECT belief_id FROM belief_evidence WHERE claim_id IN (
            SELECT id FROM main.claims WHERE memory_id IN withheld_memories))""",
}


async def narrow(db: Connection, moment: float | None, withheld: Collection[int] | None) -> None:
    """Hide what was said after the moment. With `withheld`, hide those memories and the closed sessions."""
    later = "SELECT EXISTS (SELECT 1 FROM memories WHERE said_at > ?)"
    is_past = moment is not None and bool(await db.number(later, moment))
    # A view takes no parameters.
    was_said = f"+said_at <= {float(moment or 0)!r}" if is_past else "1"
    passes = "1" if withheld is None else "+{} NOT IN withheld_memories"
    if withheld is not None:
        await _withhold(db, withheld)
    elif not is_past:
        return
    await db.run(
        f"CREATE TEMP VIEW memories AS SELECT * FROM main.memories WHERE {was_said} AND {passes.format('id')}"
    )
    if is_past:
        await _undo_later_claims(db, was_said, passes.format("own.memory_id"))
    else:
        # What a withheld claim has superseded stays superseded.
        await db.run(
            f"CREATE TEMP VIEW claims AS SELECT * FROM main.claims WHERE {passes.format('memory_id')}"
        )


async def _withhold(db: Connection, memory_ids: Collection[int]) -> None:
    await db.run("CREATE TEMP TABLE withheld_memories (id INTEGER PRIMARY KEY)")
    await db.run("INSERT INTO withheld_memories SELECT value FROM json_each(?)", json_list(memory_ids))
    for name, query in _OUTWARD_VIEWS.items():
        await db.run(f"CREATE TEMP VIEW {name} AS {query}")


async def _undo_later_claims(db: Connection, was_said: str, passes: str) -> None:
    in_time = f"EXISTS (SELECT 1 FROM main.memories WHERE memories.id = {{}}.memory_id AND {was_said})"
    columns = await db.column("SELECT name FROM pragma_table_info('claims') WHERE name != 'superseded_by'")
    await db.run(
        f"""CREATE TEMP VIEW claims AS SELECT {", ".join(columns)}, (
            SELECT id FROM main.claims AS later WHERE later.id = own.superseded_by
            AND {in_time.format("later")}
        ) AS superseded_by FROM main.claims AS own WHERE {in_time.format("own")} AND {passes}"""
    )
    for view, standing in _STANDINGS.items():
        held, retired = (_FILED.format(table=table, standing=standing) for table in _STANDINGS)
        # Before version 3.41, SQLite would read a plain UNION whole for each key that is looked up.
        await db.run(f"CREATE TEMP VIEW {view} AS {held} UNION ALL {retired} AND {_ONLY_RETIRED}")

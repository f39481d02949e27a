"""Writing runs and their finished steps."""

import json
from collections.abc import Sequence
from typing import Any

from memtui.datatypes.runs import RunRow, Step
from memtui.store.connection import Connection


async def add(db: Connection, plan: dict[str, Any], model: str, folder: str | None, now: float) -> int:
    return await db.number(
        "INSERT INTO runs (plan, model, folder, started_at) VALUES (?, ?, ?, ?) RETURNING id",
        *(_as_json(plan), model, folder, now),
    )


async def set_plan(db: Connection, run_id: int, plan: dict[str, Any]) -> None:
    await db.run("UPDATE runs SET plan = ? WHERE id = ?", _as_json(plan), run_id)


async def newest(db: Connection, limit: int, folder: str | None = None) -> list[RunRow]:
    rows = await db.rows(
        "SELECT id, plan, model, started_at FROM runs WHERE ? IS NULL OR folder = ? ORDER BY id DESC LIMIT ?",
        *(folder, folder, limit),
    )
    return [RunRow(run_id, json.loads(plan), model, started_at) for run_id, plan, model, started_at in rows]


async def exists(db: Connection, run_id: int) -> bool:
    return bool(await db.number("SELECT count(*) FROM runs WHERE id = ?", run_id))


async def last_step_id(db: Connection, run_id: int) -> int:
    return await db.number("SELECT max(id) FROM run_steps WHERE run_id = ?", run_id)


async def add_steps(db: Connection, run_id: int, steps: Sequence[Step]) -> None:
    await db.run_many(
        """INSERT INTO run_steps (run_id, method, kind, prompt, reply, text, prompt_tokens, details)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            (run_id, s.method, s.kind, s.prompt, s.reply, s.text, s.prompt_tokens, _as_json(s.details))
            for s in steps
        ],
    )


async def steps_after(db: Connection, run_id: int, step_id: int) -> list[Step]:
    rows = await db.rows(
        """SELECT method, kind, prompt, reply, text, prompt_tokens, details FROM run_steps
        WHERE run_id = ? AND id > ? ORDER BY id""",
        *(run_id, step_id),
    )
    decoded: list[list[Any]] = [[*row[:-1], json.loads(row[-1])] for row in rows]
    return [Step(*fields) for fields in decoded]


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)

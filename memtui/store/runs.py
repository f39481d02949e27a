"""Writing runs and their finished steps."""

import json
from dataclasses import astuple, dataclass
from typing import Any, Literal

from memtui.store.connection import Connection

Method = Literal["with-summary", "without-summary"]
Kind = Literal["segment", "ending", "summary", "rejected"]


@dataclass(frozen=True, slots=True)
class RunRow:
    id: int
    plan: dict[str, Any]
    model: str
    started_at: float


@dataclass(frozen=True, slots=True)
class Step:
    """One call to the model. `reply` is what came back, and `text` what was kept of it."""

    method: Method
    kind: Kind
    prompt: str
    reply: str
    text: str
    prompt_tokens: int


async def add(db: Connection, plan: dict[str, Any], model: str, folder: str | None, now: float) -> int:
    return await db.number(
        "INSERT INTO runs (plan, model, folder, started_at) VALUES (?, ?, ?, ?) RETURNING id",
        *(json.dumps(plan, ensure_ascii=False), model, folder, now),
    )


async def newest(db: Connection, limit: int, folder: str | None = None) -> list[RunRow]:
    rows = await db.rows(
        "SELECT id, plan, model, started_at FROM runs WHERE ? IS NULL OR folder = ? ORDER BY id DESC LIMIT ?",
        *(folder, folder, limit),
    )
    return [RunRow(run_id, json.loads(plan), model, started_at) for run_id, plan, model, started_at in rows]


async def add_step(db: Connection, run_id: int, step: Step) -> None:
    await db.run(
        """INSERT INTO run_steps (run_id, method, kind, prompt, reply, text, prompt_tokens)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        run_id,
        *astuple(step),
    )


async def steps(db: Connection, run_id: int) -> list[Step]:
    rows = await db.rows(
        "SELECT method, kind, prompt, reply, text, prompt_tokens FROM run_steps WHERE run_id = ? ORDER BY id",
        run_id,
    )
    return [Step(*row) for row in rows]

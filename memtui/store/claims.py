"""Claims, which are the reasoner's inputs, and the index through which it pages them in."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from memtui.store.connection import Connection, id_list
from ona.beliefs import Belief
from ona.keys import filing_keys
from ona.narsese import parse_term
from ona.terms import Term
from ona.truth import Truth

parsed = lru_cache(maxsize=8192)(parse_term)


@dataclass(frozen=True, slots=True)
class Provenance:
    memory_id: int
    wording: dict[str, list[str]]


class StoredInputs:
    """The reasoner's source: the claims of memories that are not forgotten."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    async def inputs(self, key: str, limit: int) -> Sequence[Belief]:
        # Overlapping captures of one message can repeat a claim. It counts once.
        rows = await self._db.rows(
            """SELECT min(claims.id), narsese, frequency, confidence
            FROM (SELECT statement_id FROM statement_keys WHERE key = ? ORDER BY statement_id DESC LIMIT ?)
            JOIN statements ON statements.id = statement_id
            JOIN claims USING (statement_id)
            JOIN memories ON memories.id = memory_id AND forgotten_at IS NULL
            GROUP BY statement_id, frequency, coalesce(message_id, -claims.id)
            ORDER BY 1""",
            key,
            limit,
        )
        return [Belief(parsed(narsese), Truth(f, c), frozenset({claim})) for claim, narsese, f, c in rows]


def filing_keys_as_json(narsese: str) -> str:
    """An SQL function, for the migrations that file every statement again."""
    return json.dumps(sorted(filing_keys(parse_term(narsese))), ensure_ascii=False)


async def statement_id(db: Connection, statement: Term) -> int:
    """The statement's permanent id, given now if it has none."""
    return await db.number("SELECT id FROM statements WHERE narsese = ?", statement.text) or await db.number(
        "INSERT INTO statements (narsese) VALUES (?) RETURNING id", statement.text
    )


async def add(
    db: Connection, memory_id: int, statement: Term, truth: Truth, wording: Mapping[str, Sequence[str]]
) -> None:
    about = await statement_id(db, statement)
    await db.run(
        "INSERT INTO claims (memory_id, statement_id, frequency, confidence, wording) VALUES (?, ?, ?, ?, ?)",
        *(memory_id, about, truth.frequency, truth.confidence, json.dumps(wording, ensure_ascii=False)),
    )
    await db.run_many(
        "INSERT OR IGNORE INTO statement_keys VALUES (?, ?)", [(key, about) for key in filing_keys(statement)]
    )


async def withdraw(db: Connection, memory_id: int) -> list[Term]:
    """Unfile what a forgotten memory alone had said. Returns all the statements it spoke of."""
    rows = await db.rows(
        """SELECT DISTINCT statements.id, narsese, EXISTS (
            SELECT 1 FROM claims AS other JOIN memories ON memories.id = other.memory_id
            WHERE other.statement_id = statements.id AND forgotten_at IS NULL)
        FROM claims JOIN statements ON statements.id = statement_id WHERE memory_id = ?""",
        memory_id,
    )
    unsaid = [(about, parsed(narsese)) for about, narsese, is_still_said in rows if not is_still_said]
    await db.run_many(
        "DELETE FROM statement_keys WHERE key = ? AND statement_id = ?",
        [(key, about) for about, statement in unsaid for key in filing_keys(statement)],
    )
    return [parsed(narsese) for _, narsese, _ in rows]


async def provenance(db: Connection, claim_ids: Iterable[int]) -> dict[int, Provenance]:
    rows = await db.rows(
        "SELECT id, memory_id, wording FROM claims WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id",
        id_list(claim_ids),
    )
    return {claim: Provenance(memory_id, json.loads(wording)) for claim, memory_id, wording in rows}

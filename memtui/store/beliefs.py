"""The table of beliefs: what the claims add up to, kept for listing."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

from memtui.store import claims
from memtui.store.connection import Connection
from ona.beliefs import Belief
from ona.terms import Term

Basis = Literal["stated", "revised", "deduced", "guessed"]

_BELIEFS = """SELECT id, narsese, text, frequency, confidence, basis, change
    FROM beliefs JOIN statements USING (id)"""


@dataclass(frozen=True, slots=True)
class BeliefRow:
    id: int
    narsese: str
    text: str
    frequency: float
    confidence: float
    basis: Basis
    change: int

    @property
    def is_derived(self) -> bool:
        return self.basis in ("deduced", "guessed")


@dataclass(frozen=True, slots=True)
class Derivation:
    """How a belief was reached. Its leaves are claims, and name their memory."""

    narsese: str
    text: str
    frequency: float
    confidence: float
    rule: str
    memory: int | None
    premises: tuple["Derivation", ...]

    def steps(self) -> Iterator["Derivation"]:
        yield self
        for premise in self.premises:
            yield from premise.steps()

    def memory_ids(self) -> set[int]:
        return {step.memory for step in self.steps() if step.memory is not None}


async def put(db: Connection, belief: Belief, derivation: Derivation) -> bool:
    """Store a belief. Returns whether anything about it is new."""
    belief_id = await claims.statement_id(db, belief.statement)
    record = json.dumps(asdict(derivation), ensure_ascii=False)
    if await db.number("SELECT derivation = ? FROM beliefs WHERE id = ?", record, belief_id):
        return False
    change = await db.number("SELECT max(change) FROM beliefs") + 1
    await db.run("DELETE FROM beliefs WHERE id = ?", belief_id)
    await db.run(
        "INSERT INTO beliefs VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(belief_id, derivation.text, belief.truth.frequency, belief.truth.confidence),
        *(_basis_of(belief), record, change),
    )
    await db.run_many("INSERT INTO belief_evidence VALUES (?, ?)", [(c, belief_id) for c in belief.evidence])
    return True


async def remove(db: Connection, statement: Term) -> bool:
    sql = "DELETE FROM beliefs WHERE id = (SELECT id FROM statements WHERE narsese = ?) RETURNING id"
    return bool(await db.number(sql, statement.text))


async def find(db: Connection, statement: Term) -> BeliefRow | None:
    rows = await db.rows(f"{_BELIEFS} WHERE narsese = ?", statement.text)
    return BeliefRow(*rows[0]) if rows else None


async def resting_on(db: Connection, statements: Iterable[Term]) -> list[Term]:
    """The beliefs whose evidence includes a claim about one of these statements."""
    found = await db.column(
        """SELECT narsese FROM statements WHERE id IN (
            SELECT belief_id FROM json_each(?) AS wanted
            CROSS JOIN statements ON narsese = wanted.value
            CROSS JOIN claims ON statement_id = statements.id
            CROSS JOIN belief_evidence ON claim_id = claims.id)
        ORDER BY id""",
        json.dumps([statement.text for statement in statements]),
    )
    return [claims.parsed(narsese) for narsese in found]


async def guesses(db: Connection) -> list[Term]:
    sql = "SELECT narsese FROM beliefs JOIN statements USING (id) WHERE basis = 'guessed' ORDER BY id"
    return [claims.parsed(narsese) for narsese in await db.column(sql)]


async def latest(db: Connection, containing: str, limit: int) -> list[BeliefRow]:
    rows = await db.rows(
        f"""{_BELIEFS} WHERE instr(casefold(text), ?) OR instr(casefold(narsese), ?)
        ORDER BY change DESC LIMIT ?""",
        containing.casefold(),
        containing.casefold(),
        limit,
    )
    return [BeliefRow(*row) for row in rows]


async def count(db: Connection) -> int:
    return await db.number("SELECT count(*) FROM beliefs")


async def derivation_of(db: Connection, belief_id: int) -> Derivation | None:
    records = await db.column("SELECT derivation FROM beliefs WHERE id = ?", belief_id)
    return _derivation(json.loads(records[0])) if records else None


def _basis_of(belief: Belief) -> Basis:
    if belief.is_stated:
        return "revised" if belief.premises else "stated"
    return "guessed" if belief.is_guess else "deduced"


def _derivation(fields: dict[str, Any]) -> Derivation:
    premises = tuple(map(_derivation, fields.pop("premises")))
    return Derivation(**fields, premises=premises)

"""The reasoner's clock, and the events, goals and grounded statements that it acts on."""

from collections.abc import Sequence
from dataclasses import dataclass

from memtui.store.beliefs.claims import parsed
from memtui.store.connection import Connection, json_list
from ona.beliefs import INPUT, Belief
from ona.keys import lookup_keys
from ona.parameters import WINDOW
from ona.terms import PREDICTION, Term, atom, compound
from ona.truth import Truth

# Older events are learned from only if an operation was done near them.
RECENT_EVENTS = 2000
_MAX_CANDIDATES = 2000

_EVENTS = """FROM claims
    CROSS JOIN statements ON statements.id = statement_id
    CROSS JOIN memories ON memories.id = memory_id
    WHERE is_event AND forgotten_at IS NULL AND superseded_by IS NULL"""


@dataclass(frozen=True, slots=True)
class Clock:
    step: int
    last_input: int
    revision: int


async def clock(db: Connection) -> Clock:
    return Clock(*(await db.rows("SELECT step, last_input, revision FROM clock"))[0])


async def take_step(db: Connection) -> int:
    """The step at which an input comes. The clock moves on by one."""
    return await db.number("UPDATE clock SET last_input = step, step = step + 1 RETURNING last_input")


async def set_clock(db: Connection, step: int) -> None:
    await db.run("UPDATE clock SET step = ?", step)


async def note_revision(db: Connection) -> None:
    await db.run("UPDATE clock SET revision = revision + 1")


async def mature(db: Connection, distance: int) -> list[Term]:
    """Make general evidence of the events that `distance` steps have followed. Returns their statements."""
    found = await db.column(
        """UPDATE claims SET is_fresh = 0 WHERE is_fresh
        AND (SELECT step FROM memories WHERE id = memory_id) + ? < (SELECT step FROM clock)
        RETURNING (SELECT narsese FROM statements WHERE id = statement_id)""",
        distance,
    )
    return [parsed(narsese) for narsese in found]


async def after(db: Connection, claim_id: int) -> list[Belief]:
    """The events to learn from that were kept after this claim, in the order in which they happened."""
    rows = await db.rows(
        f"""SELECT claims.id, narsese, frequency, confidence, step {_EVENTS}
        AND step IS NOT NULL AND claims.id > ? ORDER BY step, claims.id""",
        claim_id,
    )
    near = {
        step + offset
        for _, narsese, *_, step in rows
        if "^" in narsese
        for offset in range(-WINDOW, WINDOW + 1)
    }
    kept = [row for row in rows[:-RECENT_EVENTS] if row[-1] in near] + rows[-RECENT_EVENTS:]
    return [
        Belief(parsed(text), Truth(f, c), frozenset({n}), INPUT, (), step) for n, text, f, c, step in kept
    ]


async def naming(db: Connection, name: str, limit: int) -> list[int]:
    """The claims of the newest events whose statement has `name` in it."""
    return await db.column(
        f"""SELECT claims.id {_EVENTS} AND archived_at IS NULL AND instr(narsese, ?)
        ORDER BY since DESC, claims.id DESC LIMIT ?""",
        *(name, limit),
    )


async def add_goal(db: Connection, statement: Term, truth: Truth, step: int) -> None:
    await db.run("DELETE FROM goals WHERE step < ?", step - WINDOW)
    await db.run(
        "INSERT INTO goals (narsese, frequency, confidence, step) VALUES (?, ?, ?, ?)",
        *(statement.text, truth.frequency, truth.confidence, step),
    )


async def goals(db: Connection) -> list[Belief]:
    """The last goal comes last, after those shortly before it."""
    rows = await db.rows("SELECT id, narsese, frequency, confidence, step FROM goals ORDER BY id")
    return [
        Belief(parsed(text), Truth(f, c), frozenset({-n}), INPUT, (), step) for n, text, f, c, step in rows
    ]


async def add_ground(db: Connection, statement: Term) -> None:
    await db.run("INSERT OR REPLACE INTO grounds VALUES (?)", statement.text)


async def grounds(db: Connection) -> list[Term]:
    return [parsed(text) for text in await db.column("SELECT narsese FROM grounds ORDER BY rowid DESC")]


async def procedures_and_events(db: Connection) -> list[tuple[Term, bool]]:
    """The newest of each that came as Narsese, and whether it is an event."""
    rows = await db.rows(
        f"""SELECT * FROM (SELECT narsese, 0 FROM statement_keys JOIN statements ON id = statement_id
            WHERE key = ?1 ORDER BY statement_id DESC LIMIT ?2)
        UNION ALL SELECT narsese, 1 FROM (SELECT narsese, wording {_EVENTS} ORDER BY claims.id DESC LIMIT ?2)
        WHERE wording = '{{}}'""",
        *(lookup_keys(compound(PREDICTION, atom("?1"), atom("?2")))[0], _MAX_CANDIDATES),
    )
    return [(parsed(narsese), bool(is_event)) for narsese, is_event in rows]


async def entered(db: Connection, words: Sequence[str], *, english_too: bool) -> list[tuple[Term, bool]]:
    """The newest statements that came as Narsese and have one of the words, and whether each is an event."""
    rows = await db.rows(
        """SELECT narsese, max(is_event) FROM statements
        CROSS JOIN claims ON statement_id = statements.id AND (? OR wording = '{}')
        CROSS JOIN memories ON memories.id = memory_id AND forgotten_at IS NULL
        WHERE EXISTS (SELECT 1 FROM json_each(?) WHERE instr(lower(narsese), value))
        GROUP BY statements.id ORDER BY statements.id DESC LIMIT ?""",
        *(english_too, json_list(words), _MAX_CANDIDATES),
    )
    return [(parsed(narsese), bool(is_event)) for narsese, is_event in rows]

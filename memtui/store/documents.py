"""The keyword and vector indexes over memories and messages.

A document's number is a memory's id, or a message's id negated.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from memtui.store.connection import Connection, json_list
from memtui.text import UNSPACED

_MAX_QUERY_WORDS = 64
_SHORTEST_PREFIX = 3
# A word that is in more documents than this tells little, and would cost the most.
_MAX_POSTINGS = 8000
_OPENING_LENGTH = 400
_WORD = re.compile(r"[^\W_]+")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")

# Each kind is embedded in the order of its ids, so the furthest vector tells where to carry on.
# A forgotten memory is embedded too, since it may be recovered.
_UNEMBEDDED_MEMORIES = (
    "FROM memories WHERE id > (SELECT max(0, coalesce(max(document), 0)) FROM vectors WHERE model = ?)"
)
_UNEMBEDDED_MESSAGES = (
    "FROM messages WHERE id > (SELECT -coalesce(min(document), 0) FROM vectors WHERE model = ?)"
)


class Glimpse(NamedTuple):
    """As much of a document as ranking needs. A memory is in no session."""

    document: int
    session: int | None
    time: float | None
    length: int
    opening: str


async def matching(db: Connection, query: str, limit: int, *, memories_only: bool = False) -> list[int]:
    """Documents that hold any of the query's words, best first. The last word may be unfinished."""
    words = _WORD.findall(query)[:_MAX_QUERY_WORDS]
    if not words:
        return []
    # Quoted, a word is never read as FTS syntax.
    expression = " OR ".join(f'"{word}"' for word in words)
    if len(words[-1]) >= _SHORTEST_PREFIX:
        expression += f' OR "{words[-1]}"*'
    scope = "AND rowid > 0" if memories_only else ""
    found = await db.column(
        f"SELECT rowid FROM keywords WHERE keywords MATCH ? {scope} ORDER BY rank, rowid DESC LIMIT ?",
        expression,
        limit,
    )
    for run in _UNSPACED_RUN.findall(query)[:4]:
        found += await _containing(db, run, limit, memories_only)
    return list(dict.fromkeys(found))[:limit]


async def memories_with(
    db: Connection, words: Sequence[str], phrases: Sequence[str], after: int, limit: int
) -> list[int]:
    """The newest after a memory that have one of the words and one of the phrases."""
    either = (" OR ".join(f'"{" ".join(_WORD.findall(one))}"' for one in group) for group in (words, phrases))
    return await db.column(
        "SELECT rowid FROM keywords WHERE keywords MATCH ? AND rowid > ? ORDER BY rowid DESC LIMIT ?",
        *("({}) AND ({})".format(*either), after, limit),
    )


async def _containing(db: Connection, run: str, limit: int, memories_only: bool) -> list[int]:
    """The index takes an unspaced sentence for one word, so parts of one need a scan."""
    return await db.column(
        """SELECT id FROM memories WHERE forgotten_at IS NULL AND instr(text, ?)
        UNION ALL SELECT -id FROM messages WHERE NOT ? AND instr(text, ?) LIMIT ?""",
        *(run, memories_only, run, limit),
    )


async def postings(
    db: Connection, terms: Mapping[str, Sequence[str]], *, memories_only: bool, is_unfinished: bool = False
) -> dict[str, str]:
    """For each term, the documents that hold one of its forms, with commas between. Very common terms are
    left out, unless no other is found. With `is_unfinished`, the last term may be the start of a word."""
    expressions = {term: " OR ".join(f'"{form}"' for form in forms) for term, forms in terms.items()}
    if is_unfinished and len(last := next(reversed(expressions), "")) >= _SHORTEST_PREFIX:
        expressions[last] += f' OR "{last}"*'
    rows = await db.rows(
        f"""SELECT key, (SELECT group_concat(rowid) FROM (SELECT rowid FROM keywords
            WHERE keywords MATCH value {"AND rowid > 0" * memories_only}
            ORDER BY rowid DESC LIMIT ?)) FROM json_each(?)""",
        *(_MAX_POSTINGS, json.dumps(expressions, ensure_ascii=False)),
    )
    found = {term: listed for term, listed in rows if listed}
    for run in _UNSPACED_RUN.findall(" ".join(terms))[:4]:
        found[run] = ",".join(map(str, await _containing(db, run, _MAX_POSTINGS, memories_only)))
    return {term: listed for term, listed in found.items() if listed.count(",") + 1 < _MAX_POSTINGS} or found


async def total(db: Connection) -> int:
    """About how many documents there are."""
    return await db.number("SELECT sum(seq) FROM sqlite_sequence WHERE name IN ('memories', 'messages')")


async def glimpses(db: Connection, documents: Sequence[int]) -> list[Glimpse]:
    """Forgotten memories are left out."""
    rows = await db.rows(
        """SELECT id, NULL, said_at, length(text), substr(text, 1, ?2) FROM memories
            WHERE id IN (SELECT value FROM json_each(?1) WHERE value > 0) AND forgotten_at IS NULL
        UNION ALL SELECT -messages.id, session_id, coalesce(messages.time, sessions.time), length(text),
            substr(text, 1, ?2) FROM messages JOIN sessions ON sessions.id = session_id
            WHERE messages.id IN (SELECT -value FROM json_each(?1) WHERE value < 0)""",
        *(json_list(documents), _OPENING_LENGTH),
    )
    return list(map(Glimpse._make, rows))


async def texts(db: Connection, documents: Sequence[int]) -> dict[int, str]:
    """Forgotten memories are left out."""
    rows = await db.rows(
        """SELECT id, text FROM memories WHERE forgotten_at IS NULL AND id IN (SELECT value FROM json_each(?))
        UNION ALL SELECT -id, text FROM messages WHERE id IN (SELECT -value FROM json_each(?))""",
        *[json_list(documents)] * 2,
    )
    return dict(rows)


async def unembedded(db: Connection, model: str, limit: int, *, memories_only: bool) -> list[tuple[int, str]]:
    """Memories come first, because they are what the user chose to keep."""
    memories = await db.rows(f"SELECT id, text {_UNEMBEDDED_MEMORIES} ORDER BY id LIMIT ?", model, limit)
    if memories or memories_only:
        return memories
    return await db.rows(f"SELECT -id, text {_UNEMBEDDED_MESSAGES} ORDER BY id LIMIT ?", model, limit)


async def count_unembedded(db: Connection, model: str) -> int:
    return await db.number(
        f"SELECT (SELECT count(*) {_UNEMBEDDED_MEMORIES}) + (SELECT count(*) {_UNEMBEDDED_MESSAGES})",
        model,
        model,
    )


async def add_vectors(db: Connection, model: str, vectors: Iterable[tuple[int, bytes]]) -> None:
    await db.run_many(
        # A memory may have been purged while it was being embedded.
        """INSERT OR IGNORE INTO vectors (model, document, vector)
        SELECT ?1, ?2, ?3 WHERE ?2 < 0 OR ?2 IN (SELECT id FROM memories)""",
        [(model, document, vector) for document, vector in vectors],
    )


async def vectors_after(db: Connection, model: str, row: int, limit: int) -> list[tuple[int, int, bytes]]:
    """(row, document, vector) for the vectors stored after `row`."""
    return await db.rows(
        "SELECT id, document, vector FROM vectors WHERE id > ? AND +model = ? ORDER BY id LIMIT ?",
        row,
        model,
        limit,
    )


async def message_ids(db: Connection) -> list[int]:
    """In the order of their import."""
    return await db.column("SELECT id FROM messages ORDER BY id")

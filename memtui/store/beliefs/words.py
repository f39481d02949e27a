"""The common words in claims, their vectors, and which of them are merged."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from memtui.datatypes.beliefs import Merge
from memtui.store.beliefs import claims
from memtui.store.connection import Connection, json_list
from ona.terms import Term

_NAMES = """SELECT substr(words.entry, instr(words.entry, ' ') + 1),
        substr(kept.entry, instr(kept.entry, ' ') + 1)
    FROM words LEFT JOIN words AS kept ON kept.id = words.merged_into AND NOT words.is_apart"""


@dataclass(frozen=True, slots=True)
class Word:
    id: int
    entry: str
    vector: bytes
    # Whether it may be merged into another.
    is_free: bool


async def note(db: Connection, entries: Iterable[str], claim_id: int | None = None) -> None:
    listed = json.dumps(sorted(entries))
    await db.run(
        """INSERT INTO words (entry) SELECT value FROM json_each(?)
        WHERE NOT EXISTS (SELECT 1 FROM words WHERE entry = value)""",
        listed,
    )
    if claim_id is not None:
        await db.run(
            "INSERT INTO claim_words SELECT ?, id FROM words WHERE entry IN (SELECT value FROM json_each(?))",
            *(claim_id, listed),
        )


async def names_for(db: Connection, entries: Iterable[str]) -> dict[str, str]:
    """The word to put for each merged one."""
    listed = json.dumps(sorted(entries))
    return _names(await db.rows(f"{_NAMES} WHERE words.entry IN (SELECT value FROM json_each(?))", listed))


async def names_in_claim(db: Connection, claim_id: int) -> dict[str, str]:
    sql = f"{_NAMES} WHERE words.id IN (SELECT word_id FROM claim_words WHERE claim_id = ?)"
    return _names(await db.rows(sql, claim_id))


def _names(rows: list[tuple[str, str | None]]) -> dict[str, str]:
    # A sentence that has both words tells them apart.
    return {word: kept for word, kept in rows if kept and kept not in dict(rows)}


async def any_besides(db: Connection, entries: Iterable[str]) -> bool:
    """Whether some claim has a word other than these."""
    sql = """SELECT EXISTS (SELECT 1 FROM claim_words JOIN words ON id = word_id
        WHERE entry NOT IN (SELECT value FROM json_each(?)))"""
    return bool(await db.number(sql, json_list(entries)))


async def unembedded(db: Connection, model: str, limit: int) -> list[Word]:
    rows = await db.rows(
        """SELECT id, entry, x'', merged_into IS NULL AND NOT is_apart
            AND NOT EXISTS (SELECT 1 FROM words AS other WHERE other.merged_into = words.id)
        FROM words WHERE model < ?1 OR model > ?1 ORDER BY id LIMIT ?2""",
        *(model, limit),
    )
    return [Word(*row) for row in rows]


async def unmerged(db: Connection, model: str) -> list[Word]:
    """The unmerged words, which another word may be merged into."""
    sql = "SELECT id, entry, vector, 1 FROM words WHERE model = ? AND merged_into IS NULL AND NOT is_apart"
    return [Word(*row) for row in await db.rows(sql, model)]


async def set_vectors(db: Connection, model: str, vectors: Iterable[tuple[int, bytes]]) -> None:
    await db.run_many(
        "UPDATE words SET model = ?, vector = ? WHERE id = ?", [(model, v, n) for n, v in vectors]
    )


async def share_a_claim(db: Connection, one: int, other: int) -> bool:
    return bool(
        await db.number(
            """SELECT EXISTS (SELECT 1 FROM claim_words AS a JOIN claim_words AS b USING (claim_id)
            WHERE a.word_id = ? AND b.word_id = ?)""",
            *(one, other),
        )
    )


async def merge(db: Connection, word_id: int, into: int, similarity: float) -> None:
    await db.run("UPDATE words SET merged_into = ?, similarity = ? WHERE id = ?", into, similarity, word_id)


async def release(db: Connection, word_id: int) -> None:
    """Undo its merge, and let it be compared afresh."""
    await db.run("UPDATE words SET merged_into = NULL, model = '' WHERE id = ?", word_id)


async def set_apart(db: Connection, word_id: int, is_apart: bool) -> None:
    await db.run("UPDATE words SET is_apart = ? WHERE id = ?", is_apart, word_id)


async def merges(db: Connection) -> list[Merge]:
    rows = await db.rows(
        """SELECT words.id, words.entry, kept.entry, words.similarity
        FROM words JOIN words AS kept ON kept.id = words.merged_into
        WHERE NOT words.is_apart ORDER BY words.id DESC"""
    )
    return [Merge(n, word.partition(" ")[2], into.partition(" ")[2], near) for n, word, into, near in rows]


async def claims_with(db: Connection, word_id: int) -> list[int]:
    return await db.column("SELECT claim_id FROM claim_words WHERE word_id = ?", word_id)


async def as_said(db: Connection, claim_id: int) -> tuple[Term, dict[str, list[str]]]:
    (record,) = await db.column(
        """SELECT coalesce(as_said, json_array(narsese, json(wording)))
        FROM claims JOIN statements ON statements.id = statement_id WHERE claims.id = ?""",
        claim_id,
    )
    narsese, wording = json.loads(record)
    return claims.parsed(narsese), wording


async def restate(
    db: Connection,
    claim_id: int,
    said: tuple[Term, dict[str, list[str]]],
    now: tuple[Term, dict[str, list[str]]],
) -> None:
    record = None if said[0] == now[0] else json.dumps([said[0].text, said[1]], ensure_ascii=False)
    await db.run(
        "UPDATE claims SET statement_id = ?, wording = ?, as_said = ? WHERE id = ?",
        *(await claims.statement_id(db, now[0]), json.dumps(now[1], ensure_ascii=False), record, claim_id),
    )

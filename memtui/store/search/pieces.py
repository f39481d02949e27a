"""The vectors of texts, piece by piece, and the queue of texts that have none yet."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memtui.store.connection import Connection, json_list
from memtui.store.search.documents import Voice

_EMBEDDER = "(SELECT id FROM embedders WHERE name = ?1)"


class QueuedDocument(NamedTuple):
    """A document in the queue. Its ticket is void once its text has changed or gone."""

    ticket: int
    document: int


class EmbeddedPiece(NamedTuple):
    ticket: int
    start: int
    stop: int
    # A unit vector of little-endian float32.
    vector: bytes


class PiecePage(NamedTuple):
    """Many pieces in a row."""

    last_row: int
    # The document, voice, time, start and stop of each, with commas between all.
    places: str
    vectors: bytes
    # At most so many come after it.
    to_come: int


def in_8_bits(vector: bytes) -> bytes:
    """A vector as it is stored: its direction alone, in a quarter of the room."""
    # Imported here, because numpy would slow every start.
    import numpy as np

    values = np.frombuffer(vector, "<f4")
    return bytes(np.rint(values * (127 / (np.abs(values).max() or 1))).astype(np.int8))


async def is_enrolled(db: Connection, embedder: str) -> bool:
    return bool(await db.number(f"SELECT {_EMBEDDER}", embedder))


async def enrol(db: Connection, embedder: str) -> None:
    """Queue every text for an embedder that is new to the store."""
    if new := await db.number("INSERT OR IGNORE INTO embedders (name) VALUES (?) RETURNING id", embedder):
        await db.run(
            """INSERT INTO unindexed (embedder_id, document, voice, time)
            SELECT ?, document, voice, time FROM documents""",
            new,
        )


async def count_waiting(db: Connection, embedder: str) -> int:
    if not await is_enrolled(db, embedder):
        return await db.number("SELECT (SELECT count(*) FROM memories) + (SELECT count(*) FROM messages)")
    return await db.number(f"SELECT count(*) FROM unindexed WHERE embedder_id = {_EMBEDDER}", embedder)


async def waiting(db: Connection, embedder: str, limit: int, last_voice: Voice) -> list[QueuedDocument]:
    """The next documents to embed.

    Memories first, then what the user said, then the replies, and the newest of each first.
    """
    rows = await db.rows(
        f"""SELECT id, document FROM unindexed WHERE embedder_id = {_EMBEDDER} AND voice <= ?2
        ORDER BY voice, time DESC LIMIT ?3""",
        *(embedder, last_voice, limit),
    )
    return list(map(QueuedDocument._make, rows))


async def replace(db: Connection, tickets: Iterable[int], pieces: Sequence[EmbeddedPiece]) -> None:
    """Give these documents their pieces in place of any they had, and take them off the queue."""
    listed = json_list(tickets)
    await db.run(
        """DELETE FROM pieces WHERE id IN (SELECT pieces.id FROM json_each(?)
        CROSS JOIN unindexed ON unindexed.id = value CROSS JOIN pieces USING (document, embedder_id))""",
        listed,
    )
    await db.run_many(
        """INSERT INTO pieces (embedder_id, document, voice, time, start, stop, vector)
        SELECT embedder_id, document, voice, time, ?2, ?3, ?4 FROM unindexed WHERE id = ?1""",
        [piece._replace(vector=in_8_bits(piece.vector)) for piece in pieces],
    )
    await db.run("DELETE FROM unindexed WHERE id IN (SELECT value FROM json_each(?))", listed)


async def after(db: Connection, embedder: str, row: int, limit: int) -> PiecePage | None:
    """About `limit` of the pieces that were stored after `row`. Those of one document are never parted."""
    later = f"FROM pieces WHERE embedder_id = {_EMBEDDER} AND id > ?2"
    ends = await db.rows(f"SELECT id, document {later} ORDER BY id LIMIT 1 OFFSET ?3", embedder, row, limit)
    last = (
        await db.number(f"SELECT max(id) {later} AND document = ?3", embedder, row, ends[0][1])
        if ends
        else 2**62
    )
    # One row for the page, because making a Python tuple for each piece takes most of a cold start.
    ((last_row, places, vectors),) = await db.rows(
        f"""SELECT max(id), group_concat(printf('%d,%d,%!.17g,%d,%d', document, voice, time, start, stop)),
        CAST(group_concat(vector, '') AS BLOB) {later} AND id <= ?3""",
        *(embedder, row, last),
    )
    to_come = await db.number("SELECT max(id) - ? FROM pieces", last_row) if ends else 0
    return PiecePage(last_row, places, vectors, to_come) if last_row else None


async def drop_all(db: Connection) -> None:
    for table in ("pieces", "unindexed", "embedders"):
        await db.run(f"DELETE FROM {table}")

"""Adding an export's records to a store. What the store has already stays as it is."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from memtui.errors import MemtuiError
from memtui.store import events, indexes, records
from memtui.store.connection import Connection, json_list
from memtui.store.details import Span
from memtui.store.records import Record, columns_of
from memtui.store.turns import Line

Row = dict[str, Any]

# SQLite takes 32,766 parameters.
_VALUES_PER_STATEMENT = 30_000


class Restoration:
    """Within one transaction. A record keeps its id unless the store has used that, or a later one."""

    def __init__(self, db: Connection, is_empty: bool, steps_before: int) -> None:
        self._db = db
        self.is_empty = is_empty
        self._steps_before = steps_before
        self.counts: Counter[str] = Counter()
        # For each table: the store's id for each of the export's, and the store's ids that are new.
        self._ids: dict[str, dict[int, int]] = defaultdict(dict)
        self.added: dict[str, set[int]] = defaultdict(set)
        self._known: dict[str, dict[int, int]] = {}
        self._last_ids: dict[str, int] = {}
        self._fingerprints: dict[str, int] = {}
        # Links within a table may point forward, so they are set last.
        self._later: list[tuple[str, str, int, int]] = []

    @classmethod
    async def begin(cls, db: Connection) -> "Restoration":
        used = (
            "SELECT count(*) FROM sqlite_sequence WHERE name IN ('memories', 'statements', 'words') AND seq"
        )
        is_empty = not await db.number(used)
        restoration = cls(db, is_empty, 0 if is_empty else (await events.clock(db)).step)
        captured = (
            "SELECT fingerprint, id FROM memories WHERE fingerprint IS NOT NULL AND forgotten_at IS NULL"
        )
        restoration._fingerprints = dict(await db.rows(captured))
        return restoration

    async def add(self, batch: Sequence[Record]) -> None:
        """They are all of one type."""
        kind = type(batch[0])
        if kind.is_for_empty_store and not self.is_empty:
            return
        if kind is records.Clock:
            await self._set_clock(batch[-1].model_dump())
            return
        await self._prepare(kind)
        rows = [row for record in batch if (row := self._admitted(kind, record.model_dump())) is not None]
        self.counts[kind.table] += len(rows)
        columns = columns_of(kind)
        size = _VALUES_PER_STATEMENT // len(columns)
        for start in range(0, len(rows), size):
            # The keyword index is fastest given rising rowids, which for messages are their ids negated.
            portion = rows[start : start + size][:: -1 if kind is records.Message else 1]
            places = ", ".join([f"({', '.join('?' * len(columns))})"] * len(portion))
            values = (_stored(kind, name, row[name]) for row in portion for name in columns)
            try:
                await self._db.run(
                    f"INSERT INTO {kind.table} ({', '.join(columns)}) VALUES {places}", *values
                )
            except sqlite3.IntegrityError as error:
                raise MemtuiError(f"its {kind.table} do not agree with each other ({error})") from None

    async def finish(self) -> None:
        db = self._db
        for table, column, own, target in self._later:
            await db.run(f"UPDATE {table} SET {column} = ? WHERE id = ?", self._ids[table].get(target), own)
        if self.counts["messages"]:
            await db.run(
                """UPDATE sessions SET message_count = counted,
                    reading_position = iif(
                        status = 'done' AND message_count, message_count, reading_position),
                    status = iif(status = 'done' AND message_count, 'pending', status)
                FROM (SELECT session_id, count(*) AS counted FROM messages GROUP BY session_id)
                WHERE id = session_id AND counted != message_count"""
            )
        if self.counts["memories"]:
            await indexes.drop_forgotten(db, json_list(self.added["memories"]))
            await indexes.refile_statements(db)
            await events.note_revision(db)

    async def _prepare(self, kind: type[Record]) -> None:
        if kind.table not in self._known:
            own_id = "id" if "id" in kind.model_fields else "1"
            known = self._known.setdefault(kind.table, {})
            if kind.known_by:
                async for rows in self._db.batches(
                    f"SELECT {own_id}, {', '.join(kind.known_by)} FROM {kind.table}"
                ):
                    known.update((hash(tuple(key)), row_id) for row_id, *key in rows)
            sequence = "SELECT seq FROM sqlite_sequence WHERE name = ?"
            self._last_ids[kind.table] = await self._db.number(sequence, kind.table)

    def _admitted(self, kind: type[Record], row: Row) -> Row | None:
        """The row as the store is to have it, or None if it is not to be added."""
        table, their_id = kind.table, row.get("id") if "id" not in kind.links else None
        owners = kind.links.get(kind.owner)
        if owners and self._linked(kind, owners, row[kind.owner]) not in self.added[owners]:
            return None
        own_links = {name: row[name] for name, target in kind.links.items() if target == table and row[name]}
        for name, target in kind.links.items():
            row[name] = None if name in own_links else self._linked(kind, target, row[name])
        if kind is records.TurnMemory and row["memory_id"] is None:
            return None
        if known := self._known_as(kind, row):
            self._ids[table].update({their_id: known} if their_id else {})
            return None
        if their_id:
            row["id"] = self._last_ids[table] = max(their_id, self._last_ids[table] + 1)
            self._ids[table][their_id] = row["id"]
            self.added[table].add(row["id"])
            self._later += [(table, name, row["id"], target) for name, target in own_links.items()]
        return self._with_inner_links(kind, row)

    def _linked(self, kind: type[Record], table: str, their_id: int | None) -> int | None:
        found = self._ids[table].get(their_id or 0)
        # A turn outlives the memories that a reset removes. The claims of a known memory are passed over.
        if their_id and found is None and kind not in (records.TurnMemory, records.ClaimWord):
            raise MemtuiError(
                f"one of its {kind.table} names number {their_id} of its {table}, which it lacks"
            )
        return found

    def _known_as(self, kind: type[Record], row: Row) -> int | None:
        found = self._known[kind.table].get(hash(tuple(row[name] for name in kind.known_by)))
        if kind is records.Memory and not found and row["forgotten_at"] is None:
            return self._fingerprints.get(row["fingerprint"])
        return found

    def _with_inner_links(self, kind: type[Record], row: Row) -> Row:
        memories, messages = self._ids["memories"], self._ids["messages"]
        if kind is records.Memory and row["step"] is not None:
            row["step"] += self._steps_before
        elif kind is records.Turn:
            row["reply"] = [self._with_own_ids(Line(*line)) for line in row["reply"]]
        elif kind is records.Run and (origin := row["plan"].get("branched_from")):
            row["plan"]["branched_from"] = [self._ids["runs"].get(origin[0], origin[0]), *origin[1:]]
        elif kind is records.Draft:
            fields, details = row["fields"], row["fields"]["details"]
            for name, ids in (
                ("message_id", messages),
                ("edit_of", memories),
                ("suggestion_id", self._ids["suggestions"]),
            ):
                fields[name] = ids.get(fields[name])
            details["spans"] = [(messages[at], *ends) for at, *ends in details["spans"] if at in messages]
        return row

    def _with_own_ids(self, line: Line) -> Line:
        message = self._ids["messages"].get(line.passage[0]) if line.passage else None
        passage = Span(message, *line.passage[1:]) if message and line.passage else None
        return line._replace(memory=self._ids["memories"].get(line.memory or 0), passage=passage)

    async def _set_clock(self, clock: Row) -> None:
        if self.is_empty or self.counts["memories"]:
            steps = (clock[name] + self._steps_before for name in ("step", "last_input"))
            await self._db.run("UPDATE clock SET step = ?, last_input = ?", *steps)


def _stored(kind: type[Record], name: str, value: object) -> object:
    if name not in kind.nested:
        return value
    if value is None:
        return "" if kind is records.Belief else None
    return json.dumps(value, ensure_ascii=False)

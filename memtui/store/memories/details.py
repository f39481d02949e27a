"""What the capture form says of a memory, beside its text."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from memtui.store.connection import Connection

# What is typed in the chat has no kind.
Kind = Literal["", "fact", "preference", "decision", "procedure", "event"]
Sureness = Literal["sure", "probably", "maybe"]
KINDS: tuple[Kind, ...] = ("fact", "preference", "decision", "procedure", "event")


class Span(NamedTuple):
    """Some characters of a message."""

    message_id: int
    start: int
    stop: int

    def overlaps(self, other: "Span") -> bool:
        return self.message_id == other.message_id and self.start < other.stop and other.start < self.stop


@dataclass(frozen=True, slots=True)
class Details:
    kind: Kind = ""
    tags: tuple[str, ...] = ()
    sureness: Sureness = "sure"
    # The source in the user's words, such as a link.
    source_note: str = ""
    # The claims as the user edited them, one to a line.
    own_claims: str | None = None
    spans: tuple[Span, ...] = ()
    is_private: bool = False


async def attach(db: Connection, memory_id: int, details: Details) -> None:
    await db.run(
        """UPDATE memories SET kind = ?, sureness = ?, source_note = ?, own_claims = ?, is_private = ?
        WHERE id = ?""",
        *(details.kind, details.sureness, details.source_note, details.own_claims),
        *(details.is_private, memory_id),
    )
    await db.run_many("INSERT OR IGNORE INTO tags VALUES (?, ?)", [(memory_id, tag) for tag in details.tags])
    await db.run_many(
        "INSERT INTO passages VALUES (?, ?, ?, ?)", [(memory_id, *span) for span in details.spans]
    )


async def tags_in_use(db: Connection) -> list[str]:
    """The commonest first."""
    return await db.column(
        """SELECT tag FROM tags JOIN memories ON memories.id = memory_id AND forgotten_at IS NULL
        GROUP BY tag ORDER BY count(*) DESC, tag"""
    )

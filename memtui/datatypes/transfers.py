"""What comes of merging another store's records into this one."""

from dataclasses import dataclass, field
from typing import NamedTuple

COUNTED = ("sessions", "messages", "memories", "claims", "turns", "runs")


@dataclass(slots=True)
class MergeOutcome:
    added: dict[str, int] = field(default_factory=lambda: dict.fromkeys(COUNTED, 0))
    # Of what the store had: the states that changed, the memories purged, and other texts cleared or deleted.
    changed: int = 0
    purged: int = 0
    cleared: int = 0
    # Whether the store's file may still hold purged text in its free space.
    needs_scrub: bool = False

    def include(self, other: "MergeOutcome") -> None:
        self.added = {table: count + other.added[table] for table, count in self.added.items()}
        self.changed += other.changed
        self.purged += other.purged
        self.cleared += other.cleared
        self.needs_scrub |= other.needs_scrub


class RivalEdit(NamedTuple):
    id: int
    text: str

"""What the readers of plain text share. Each gives turns, of which the first is what precedes any speaker."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from memtui.datatypes.sessions import Role

_FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)$")


@dataclass(slots=True)
class LabelledTurn:
    role: Role
    lines: list[str] = field(default_factory=list)
    time: float | None = None

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


def has_both_speakers(turns: Sequence[LabelledTurn]) -> bool:
    return {turn.role for turn in turns[1:]} == {"user", "assistant"}


def fenced_lines(lines: Sequence[str], unlabelled: Sequence[str]) -> list[bool]:
    """Whether each line is within a code block. One may open after a label, and it counts only if closed."""
    is_code = [False] * len(lines)
    fence, start = "", 0
    for number, (line, rest) in enumerate(zip(lines, unlabelled, strict=True)):
        if not (found := _FENCE.match(line if fence else rest)):
            continue
        if not fence:
            fence, start = found[1], number + 1
        elif found[1].startswith(fence) and not found[2].strip():
            is_code[start : number + 1] = [True] * (number + 1 - start)
            fence = ""
    return is_code

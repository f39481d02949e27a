"""What the readers of plain text share. Each gives turns, of which the first is what precedes any speaker."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from memtui.datatypes.sessions import Role

_FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)$")
_QUOTING = ("markdown", "md", "text")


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


def closing_open_fences(
    lines: Sequence[str], unlabelled: Sequence[str], labels: Collection[int]
) -> list[bool]:
    """Like `fenced_lines`, but a block that its turn left open is not closed by a fence of a later turn.

    `labels` are the numbers of the lines that look like the start of a turn.
    """
    fences = [(number, found) for number, line in enumerate(unlabelled) if (found := _FENCE.match(line))]
    is_code = [False] * len(lines)
    at = 0
    while at < len(fences):
        start, opening = fences[at]
        is_odd = (len(fences) - at) % 2 == 1
        at, previous, turns = at + 1, start, []
        for later in range(at, len(fences)):
            end, found = fences[later]
            turns += [number for number in range(previous + 1, end + 1) if number in labels]
            previous = end
            if not found[1].startswith(opening[1]):
                continue
            if found[2].strip() or end in labels:
                # A block of Markdown may quote other blocks. Any other ends before the next begins.
                if turns and opening[2].strip() not in _QUOTING:
                    at = later
                    break
                continue
            if not (is_odd and any(not lines[number - 1].strip() for number in turns)):
                is_code[start + 1 : end + 1] = [True] * (end - start)
                at = later + 1
            break
        else:
            break
    return is_code

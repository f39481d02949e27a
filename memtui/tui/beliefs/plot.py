"""A belief's truth over time, as two bar charts with a column for each change."""

from collections.abc import Sequence

from textual.content import Content

from memtui.text import counted, date
from memtui.tui.display import MUTED, lines, plain

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_LABEL_WIDTH = 7
_MAX_COLUMN_WIDTH = 6


def truth_colour(frequency: float) -> str:
    return "$success" if frequency > 0.6 else "$error" if frequency < 0.4 else "$warning"


def bar(share: float) -> str:
    return _EIGHTHS[max(1, round(share * 8))]


def plot(history: Sequence[tuple[float, float, float]], width: int, height: int) -> Content:
    """Draw a belief's truth over time.

    `history` has the time, frequency and confidence, oldest first. Confidence 0 leaves a gap.
    """
    room = max(width - _LABEL_WIDTH, 1)
    points = history[-room:]
    if not points:
        return plain(("Its truth has no history.", MUTED))
    column, rows = min(room // len(points), _MAX_COLUMN_WIDTH), max(1, min((height - 1) // 2, 5))
    colours = [truth_colour(frequency) for _, frequency, _ in points]
    frequencies = _chart("f", [f if c else None for _, f, c in points], colours, column, rows)
    confidences = _chart("c", [c or None for *_, c in points], ["$primary"] * len(points), column, rows)
    span = " to ".join(dict.fromkeys([date(points[0][0]), date(points[-1][0])]))
    return lines(*frequencies, *confidences, plain((f"{counted(len(points), 'change')}, {span}", MUTED)))


def _chart(
    name: str, values: Sequence[float | None], colours: Sequence[str], column: int, rows: int
) -> list[Content]:
    drawn = []
    for row in reversed(range(rows)):
        label = f"{name} {values[-1] or 0:.2f}" if row == 0 else ""
        heights = [0 if value is None else max(1, round(value * rows * 8)) - row * 8 for value in values]
        cells = [(_EIGHTHS[max(0, min(8, height))] * max(column - 1, 1)).ljust(column) for height in heights]
        drawn.append(plain(label.ljust(_LABEL_WIDTH), *zip(cells, colours, strict=True)))
    return drawn

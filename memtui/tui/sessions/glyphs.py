"""Characters on screen that know their place in a message, and wrapping them into rows."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

# The offset of a character that the source does not have, such as a bullet.
DRAWN = -1


class Glyph(NamedTuple):
    character: str
    offset: int
    # Names of the transcript's parts, with spaces between.
    style: str


class Row(NamedTuple):
    """A line on screen, and the part of the source that it stands for."""

    glyphs: list[Glyph]
    start: int
    stop: int

    def offset_at(self, column: int) -> int:
        """The place in the source of the character in this column, or of the nearest before it."""
        offset = self.start
        for glyph in self.glyphs:
            offset = max(offset, glyph.offset)
            if (column := column - cell_len(glyph.character)) < 0:
                break
        return offset


def sourced(text: str, start: int, stop: int, style: str = "") -> list[Glyph]:
    return [Glyph(character, offset, style) for offset, character in enumerate(text[start:stop], start)]


def drawn(text: str, style: str = "aside") -> list[Glyph]:
    return [Glyph(character, DRAWN, style) for character in text]


def width_of(glyphs: Sequence[Glyph]) -> int:
    return cell_len("".join(glyph.character for glyph in glyphs))


def wrapped(glyphs: list[Glyph], width: int) -> list[list[Glyph]]:
    """Break at spaces, and inside a word only if it is longer than a row."""
    if len(glyphs) <= 2 * width and width_of(glyphs) <= width:
        return [glyphs]
    rows, start, used, space = [], 0, 0, 0
    for place, glyph in enumerate(glyphs):
        size = 1 if glyph.character.isascii() else cell_len(glyph.character)
        if glyph.character == " ":
            space = place + 1
        elif used + size > width and place > start:
            end = space if space > start else place
            rows.append(glyphs[start:end])
            start, used = end, width_of(glyphs[end:place])
        used += size
    return [_without_trailing_space(row) for row in (*rows, glyphs[start:])]


def plain_rows(
    glyphs: list[Glyph],
    start: int,
    stop: int,
    width: int,
    lead: Sequence[Glyph] = (),
    hanging: Sequence[Glyph] = (),
) -> list[Row]:
    """One line of the source as rows. `lead` goes before the first, and `hanging` before the others."""
    parts = wrapped(glyphs, max(width - width_of(lead), 2))
    rows = []
    for number, part in enumerate(parts):
        end = stop if number == len(parts) - 1 else max([start - 1, *(glyph.offset for glyph in part)]) + 1
        first = next((glyph.offset for glyph in part if glyph.offset != DRAWN), start) if number else start
        rows.append(Row([*(hanging if number else lead), *part], first, end))
        start = end
    return rows


def _without_trailing_space(row: list[Glyph]) -> list[Glyph]:
    return row[: len("".join(glyph.character for glyph in row).rstrip(" "))]

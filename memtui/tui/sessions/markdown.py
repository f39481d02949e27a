"""Markdown as rows of characters that each know their place in the source.

Only marks that are plainly Markdown are hidden: `<robin>`, `(x*y) (p*q)` and `__init__` stay as they are,
and a link shows its address.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from rich.cells import cell_len

from memtui.tui.sessions.glyphs import Glyph, Row, drawn, plain_rows, sourced, width_of, wrapped

RULE = re.compile(r" {0,3}([-*_])(?: *\1){2,} *$")
TABLE_RULE = re.compile(r"(?=.*\|) *\|?(?: *:?-+:? *\|)*(?: *:?-+:? *\|?) *$")

_HEADING = re.compile(r" {0,3}#{1,6} +(?=\S)")
_QUOTE = re.compile(r" {0,3}(?:> ?)+")
_ITEM = re.compile(r"(?P<indent> *)(?:(?P<number>\d{1,9}[.)])|[-*+]) +(?:\[(?P<box>[ xX])\] +)?(?=\S)")
_INLINE = re.compile(
    r"""(?x)(?<!`)(?P<ticks>`{1,3})(?P<code>[^`]{1,500})(?P=ticks)(?!`)
    |(?<![\w*\\/])\*\*\*(?P<both>[^\s*][^*]{0,500}?)(?<!\s)\*\*\*(?![\w*])
    |(?<![a-zA-Z\d*\\/)])\*\*(?P<strong>[^\s*/,)].{0,500}?)(?<![\s*])\*\*(?![a-zA-Z\d*])
    |(?<![\w*\\/)])\*(?P<emphasis>\w[^*]{0,500}?)(?<![\s(/])\*(?![\w*])
    |(?<![\w\]])\[(?P<link>[^\[\]]{1,200})\]\((?P<address>(?:https?://|mailto:)[^\s()]{1,500})\)"""
)
_CELL_EDGE = re.compile(r"`[^`]*`|\\\||(\|)")
_NARROWEST_COLUMN = 6
_GAP = " │ "

Span = tuple[int, int]


def prose_rows(text: str, lines: Sequence[Span], width: int) -> Iterator[Row]:
    """Lay out lines that hold no block of code."""
    place = 0
    while place < len(lines):
        end = place + 1
        if end < len(lines) and "|" in text[slice(*lines[place])] and _is_table_rule(text, lines[end]):
            end += 1
            while end < len(lines) and "|" in text[slice(*lines[end])]:
                end += 1
            yield from _table(text, lines[place:end], width)
        else:
            yield from _line(text, *lines[place], width)
        place = end


def _is_table_rule(text: str, line: Span) -> bool:
    return line[1] - line[0] < 1000 and TABLE_RULE.match(text, *line) is not None


def _line(text: str, start: int, stop: int, width: int) -> list[Row]:
    if RULE.match(text, start, stop):
        return [Row(drawn("─" * width), start, stop)]
    lead, hanging, style, body = drawn(""), drawn(""), "", start
    if quote := _QUOTE.match(text, body, stop):
        lead = hanging = drawn("│ " * min(quote[0].count(">"), 3))
        body = quote.end()
    if heading := _HEADING.match(text, body, stop):
        style, body = "heading", heading.end()
    elif item := _ITEM.match(text, body, stop):
        box = item["box"] and ("☐" if item["box"] == " " else "☑")
        mark = f"{item['indent'][: width // 3]}{' '.join(filter(None, [item['number'], box])) or '•'} "
        lead, hanging, body = lead + drawn(mark, "mark"), hanging + drawn(" " * len(mark)), item.end()
    return plain_rows(_inline(text, body, stop, style), start, stop, width, lead, hanging)


def _inline(text: str, start: int, stop: int, style: str) -> list[Glyph]:
    glyphs: list[Glyph] = []
    for found in _INLINE.finditer(text, start, stop):
        glyphs += sourced(text, start, found.start(), style)
        if found["code"]:
            glyphs += sourced(text, *found.span("code"), "code")
        elif found["link"]:
            glyphs += _inline(text, *found.span("link"), f"{style} link") + drawn(" ")
            glyphs += sourced(text, found.start("address") - 1, found.end(), "aside")
        else:
            name = found.lastgroup or ""
            glyphs += _inline(text, *found.span(name), f"{style} {name.replace('both', 'strong emphasis')}")
        start = found.end()
    return glyphs + sourced(text, start, stop, style)


def _table(text: str, lines: Sequence[Span], width: int) -> Iterator[Row]:
    """Columns that wrap to fit. With too many for the width, each row is a list of headed cells."""
    head, rule, *body = lines
    cells = [_cells(text, head, "strong"), *(_cells(text, line, "") for line in body)]
    widths = [max(1, *map(width_of, column)) for column in zip_longest(*cells, fillvalue=[])]
    room = width - cell_len(_GAP) * (len(widths) - 1)
    if not widths or room < sum(min(one, _NARROWEST_COLUMN) for one in widths):
        yield from _stacked(cells, [head, *body], width)
        return
    limit = max(limit for limit in range(1, width + 1) if sum(min(one, limit) for one in widths) <= room)
    widths = [min(one, limit) for one in widths]
    for line, own in zip([head, *body], cells, strict=True):
        columns = [wrapped(cell, size) for cell, size in zip(own, widths, strict=False)]
        for parts in zip_longest(*columns, fillvalue=[]):
            glyphs: list[Glyph] = []
            for part, size in zip(parts, widths, strict=False):
                glyphs += part + drawn(" " * (size - width_of(part)) + _GAP)
            yield Row(glyphs[: -len(_GAP)], *line)
        if line == head:
            yield Row(drawn("─┼─".join("─" * size for size in widths)), *rule)


def _stacked(cells: Sequence[list[list[Glyph]]], lines: Sequence[Span], width: int) -> Iterator[Row]:
    names = ["".join(glyph.character for glyph in cell) for cell in cells[0]]
    for number, (line, own) in enumerate(zip(lines, cells, strict=True)):
        for place, cell in enumerate(own):
            name = drawn(f"{names[place]}: ") if number and place < len(names) else []
            yield from (Row(part, *line) for part in wrapped(name + cell, width))
        yield Row(drawn("─" * min(width, 12)), *line)


def _cells(text: str, line: Span, style: str) -> list[list[Glyph]]:
    edges = [line[0] - 1, *(one.start() for one in _CELL_EDGE.finditer(text, *line) if one[1]), line[1]]
    cells = []
    for before, after in pairwise(edges):
        own = text[before + 1 : after]
        # The bars at the two ends of a row are optional.
        if own.strip() or (before != edges[0] and after != edges[-1]):
            start = before + 1 + len(own) - len(own.lstrip())
            cells.append(_inline(text, start, start + len(own.strip()), style))
    return cells

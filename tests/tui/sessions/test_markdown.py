"""Markdown in transcripts: how it looks, and that its source is what is captured."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.datatypes.sessions import Message
from memtui.tui.sessions.glyphs import DRAWN, width_of
from memtui.tui.sessions.message_layout import MessageLayout
from tests.pilot import using
from tests.support import eventually, queue_up

TABLE = "| Herb | Needs |\n|---|:-:|\n| **Mint** | damp soil and shade |"


def laid_out(text, width=40, role="assistant"):
    return MessageLayout(Message(1, role, text, None, ()), width, set())


def shown(*arguments):
    rows = laid_out(*arguments).lines[1:-1]
    return ["".join(glyph.character for glyph in row.glyphs).rstrip() for row in rows]


@pytest.mark.parametrize(
    ("text", "width", "rows"),
    [
        ("## A **big** *day*", 40, ["A big day"]),
        ("- one two three\n  - `x`\n1. [x] done", 10, ["• one two", "  three", "  • x", "1. ☑ done"]),
        ("> See [it](https://a.org).", 40, ["│ See it (https://a.org)."]),
        (TABLE, 20, ["Herb │ Needs", "─────┼──────────────", "Mint │ damp soil and", "     │ shade"]),
        ("```py\n# **x**\n```", 40, ["╭─ py", "│ # **x**", "╰─"]),
    ],
)
def test_markdown_is_rendered(text, width, rows):
    assert shown(text, width) == rows


@pytest.mark.parametrize(
    "text",
    [
        "<robin> <(x*y) --> (p*q)>",
        "a**2 + b**2",
        "f(*args, **kw)",
        "__init__ a_b_c",
        "2 * 3 * 4",
        "[b]x[/b] a[1](2)",
    ],
)
def test_what_only_looks_like_markdown_stays(text):
    assert shown(text) == [text]


def test_what_the_user_typed_stays():
    assert shown("# a comment\n*sighs*", 40, "user") == ["# a comment", "*sighs*"]


PIECES = [
    "word",
    "猫猫",
    " ",
    "\n",
    "**",
    "*",
    "`",
    "```",
    "# ",
    "- ",
    "> ",
    "|",
    "|-|-|\n",
    "---",
    ". ",
    "\t",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.integers(10, 30))
def test_no_word_is_lost_and_each_character_is_the_sources(pieces, width):
    layout = laid_out("".join(pieces), width)
    glyphs = [glyph for row in layout.lines for glyph in row.glyphs if glyph.offset != DRAWN]
    assert all(layout.text[glyph.offset] == glyph.character for glyph in glyphs)
    letters = [place for place, character in enumerate(layout.text) if character.isalpha()]
    assert sorted(glyph.offset for glyph in glyphs if glyph.character.isalpha()) == letters
    assert all(width_of(row.glyphs) <= width for row in layout.lines)
    for number, (start, stop) in enumerate(layout.sentences):
        first, last = layout.lines_of(number)
        elsewhere = (*layout.lines[:first], *layout.lines[last + 1 :])
        assert not any(start <= glyph.offset < stop for row in elsewhere for glyph in row.glyphs)


async def test_a_long_block_is_folded_and_highlighted_and_captured_whole(workspace):
    code = "```python\nimport os\n" + "".join(f"line_{n} = {n}\n" for n in range(30)) + "```"
    await queue_up(workspace, ["Hi", f"Use **this** one.\n\n{TABLE}\n\n{code}"])
    async with using(workspace, (100, 60)) as user:
        await user.sees("Use this one.", "23 more lines")
        await eventually(lambda: user.colour_of("import") != user.colour_of("line_1"))
        await user.press("enter", "right", "Z")
        await user.sees("line_29")
        await user.press("Z")
        await user.no_longer_sees("line_29")
        await user.press("shift+down", "shift+down", "shift+down", "c", "ctrl+s")
        await user.sees("✓ captured")
    (memory,) = await workspace.service.listing.newest_memories(9)
    assert memory.text == f"Use **this** one.\n\n{TABLE}\n\n{code}"

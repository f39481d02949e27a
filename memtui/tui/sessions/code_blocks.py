"""A fenced block of code as highlighted rows, folded if it is long."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from memtui.key_priority import give_way
from memtui.language.sentences import is_fence
from memtui.tui.sessions.glyphs import Row, drawn, plain_rows, sourced

_LONG_LINES, _FOLDED_LINES = 20, 8
# Highlighting runs while the screen is drawn, so it stops here.
_MAX_HIGHLIGHTED = 6000
_PARTS = {
    "Token.Keyword": "keyword",
    "Token.Name.Tag": "keyword",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "number",
    "Token.Comment": "aside",
    "Token.Name.Function": "name",
    "Token.Name.Class": "name",
    "Token.Name.Builtin": "name",
}
_LANGUAGE = re.compile(r"(?:```|~~~) ?([\w+#.-]{1,30})")
# For each language that has been loaded, its lexer or None.
_lexers: dict[str, Any] = {}

Span = tuple[int, int]


def folded_from(lines: Sequence[Span]) -> int | None:
    """The offset from which a block is hidden while folded. None if it is too short to fold."""
    return lines[1 + _FOLDED_LINES][0] if len(lines) - 2 > _LONG_LINES else None


def code_rows(text: str, lines: Sequence[Span], width: int, *, is_unfolded: bool) -> Iterator[Row]:
    """`lines` begin with the opening fence, and end with the closing one if there is one."""
    opening, *body = lines
    closing = body.pop() if body and is_fence(text[slice(*body[-1])]) else None
    is_folded = folded_from(lines) is not None and not is_unfolded
    shown = body[:_FOLDED_LINES] if is_folded else body
    yield from _fence(text, opening, "╭─ ", width)
    if shown:
        first, last = shown[0][0], shown[-1][1]
        glyphs = sourced(text, first, last)
        language = "".join(_LANGUAGE.findall(text, *opening)[:1]).lower()
        for start, stop, part in _highlights(text[first:last][:_MAX_HIGHLIGHTED], language):
            glyphs[start:stop] = [glyph._replace(style=part) for glyph in glyphs[start:stop]]
        for start, stop in shown:
            own = glyphs[start - first : stop - first]
            yield from plain_rows(own, start, stop, width, drawn("│ "), drawn("┊ "))
    if is_folded:
        note = f"╰─ {len(body) - len(shown):,} more lines · Z unfolds"
        yield Row(drawn(note, "mark"), body[len(shown)][0], lines[-1][1])
    elif closing:
        yield from _fence(text, closing, "╰─ ", width)


def _fence(text: str, line: Span, corner: str, width: int) -> list[Row]:
    words = text[slice(*line)].lstrip().lstrip("`~")
    return plain_rows(sourced(text, line[1] - len(words), line[1], "aside"), *line, width, drawn(corner))


def _highlights(code: str, language: str) -> Iterator[tuple[int, int, str]]:
    if lexer := _lexers.get(language):
        for start, token, words in lexer.get_tokens_unprocessed(f"{code}\n"):
            if part := _part(str(token)):
                yield start, start + len(words), part


@lru_cache(maxsize=256)
def _part(token: str) -> str:
    return next((part for name, part in _PARTS.items() if token.startswith(name)), "")


def languages_to_load(text: str) -> set[str]:
    """The languages of the text's blocks that `load_highlighters` has not been given yet."""
    return {name.lower() for name in _LANGUAGE.findall(text)} - _lexers.keys()


def load_highlighters(languages: Iterable[str]) -> None:
    """Each takes a while, so call it from a thread. Until then, code in that language is shown plain."""
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asking for an unknown name would search every installed package for plug-ins.
    known = {name for _, names, *_ in get_all_lexers(plugins=False) for name in names}
    for language in languages:
        give_way()
        _lexers[language] = get_lexer_by_name(language) if language in known else None

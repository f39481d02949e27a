"""The cards of Takeout's HTML page, as the records of its JSON.

The page is one element that may be hundreds of megabytes, so it is cut into cards before any is parsed.
"""

import html
import re
from collections.abc import Iterable, Iterator

from memtui.errors import MemtuiError
from memtui.sessions.formats.local_dates import LocalDates, looks_like_date
from memtui.sessions.formats.reader import Record
from memtui.sessions.json_stream import MAX_RECORD_CHARACTERS, RECORD_TOO_LARGE, Damage

_DIV_OF_CLASS = r"""<div\s[^<>]*?class=["']?[^"'<>]*?\b{}\b[^<>]*>"""
CARD = re.compile(_DIV_OF_CLASS.format("outer-cell"))
_CELL = re.compile(_DIV_OF_CLASS.format("content-cell"))
_BREAK = re.compile(r"<br\s*/?>")
_BLOCK = re.compile(r"<(?:p|h[1-6]|ul|ol|pre|table|blockquote|hr|div)\b")
_TAG = re.compile(r"<!--.*?-->|<[^<>]*>", re.DOTALL)
# The line that counts the files, then a link to each.
_ATTACHED = re.compile(
    r"(?:<br\s*/?>[^<>]*\d[^<>]*)?(?:<br\s*/?>\s*-(?:\s|&nbsp;)*<a\s[^<>]*>[^<>]*</a>\s*){1,50}$"
)


def records(pieces: Iterable[str]) -> Iterator[Record | Damage]:
    dates = LocalDates()
    for number, card in enumerate(_cards(pieces), start=1):
        header, *cells = _CELL.split(card)
        yield _record(header, cells, dates) if cells else Damage(f"card {number} is empty or cut off")


def _cards(pieces: Iterable[str]) -> Iterator[str]:
    rest, has_begun = "", False
    for piece in pieces:
        *whole, rest = CARD.split(rest + piece)
        yield from whole if has_begun else whole[1:]
        has_begun = has_begun or bool(whole)
        if len(rest) > MAX_RECORD_CHARACTERS:
            raise MemtuiError(RECORD_TOO_LARGE)
    yield rest


def _record(header: str, cells: list[str], dates: LocalDates) -> Record:
    body, caption = cells[0].rstrip().removesuffix("</div>"), cells[1:][-1:]
    block = _BLOCK.search(body)
    start = block.start() if block else len(body)
    lines = _BREAK.split(body[:start])
    # A prompt may quote a date of its own, so the last counts. One of no known shape is told by its place.
    dated = [at for at, line in enumerate(lines) if at and looks_like_date(_plain(line))]
    at = dated[-1] if dated else max(1, len(lines) - 2)
    written = " ".join(_plain("".join(lines[at : at + 1])).split())
    time, doubt = dates.read(written)
    prompt = _ATTACHED.sub("", "<br>".join(lines[:at]))
    answer = "<br>".join(lines[at + 1 :]) + body[start:]
    return {
        "header": _plain(header),
        "products": [_plain(cell) for cell in caption],
        "details": caption,
        "title": _plain(_BREAK.sub("\n", prompt)),
        "time": time,
        "safeHtmlItem": [{"html": answer}],
        "written_time": written,
        "doubt": doubt,
    }


def _plain(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup)).strip()

"""The INT questions of NARS-GPT: a table whose second column is the input, and whose last is the answer."""

import csv
import io
import re
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.evals.cases import EvalQuestion, Exam, Expected, StoryLine, text_of
from memtui.language.vocabulary import words

_UNKNOWN = re.compile(r"i don.?t know")
_NOT_COUNTED = words("a an the to of in on at for with by from and because so that is are was were it")
_SHARE_NEEDED = 0.6
_FEWEST_COLUMNS = 3


def read(path: Path) -> Exam:
    """Read the table as one conversation. A row is a question when it has an answer."""
    lines: list[StoryLine | EvalQuestion] = []
    key: dict[str, Expected] = {}
    for place, row in _rows(path):
        text, expected = " ".join(row[1].split()), row[-1].strip()
        if text and expected:
            asked = EvalQuestion(str(len(key) + 1), text)
            key[asked.id] = Expected(expected, _group_of(expected))
            lines.append(asked)
        elif expected:
            raise MemtuiError(f"{path}, line {place}: there is an answer, and no question in column 2.")
        elif text:
            lines.append(StoryLine(text))
    return Exam([lines], key)


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    text = text_of(path)
    # The first column is a number, so what follows it is the separator.
    separator = re.search(r'(?m)^[" 0-9.]*([,;\t])', text)
    table = csv.reader(io.StringIO(text), delimiter=separator[1] if separator else ",", skipinitialspace=True)
    try:
        rows = [(table.line_num, row) for row in table if any(map(str.strip, row))]
    except csv.Error as error:
        raise MemtuiError(f"{path}, line {table.line_num}: {error}.") from error
    for place, row in rows:
        if len(row) < _FEWEST_COLUMNS or len(row) != len(rows[0][1]):
            raise MemtuiError(
                f"{path}, line {place}: the row has {len(row)} of {max(_FEWEST_COLUMNS, len(rows[0][1]))} "
                "columns. In the INT table, the second is the input and the last is the expected answer."
            )
    # A spreadsheet may add empty columns.
    width = max((place + 1 for _, row in rows for place, cell in enumerate(row) if cell.strip()), default=0)
    return [(place, row[: max(width, _FEWEST_COLUMNS)]) for place, row in rows]


def _group_of(expected: str) -> str:
    if _UNKNOWN.match(expected.lower()):
        return "I don't know"
    return "yes or no" if _verdict_in(expected) else "phrase"


def _verdict_in(expected: str) -> str:
    opening = re.split(r"\W", expected.strip().lower(), maxsplit=1)[0]
    return opening if opening in ("yes", "no") else ""


def is_right(expected: str, answer: str | None) -> bool:
    """Judge an answer. A phrase must have most of the expected words, and not be padded with many others."""
    wanted, given = expected.strip().lower(), (answer or "").strip().lower()
    if _UNKNOWN.match(wanted):
        return given == ""
    stems, offered = set(_stems(wanted)), _stems(given)
    if _verdict_in(wanted) or not stems:
        return given == (_verdict_in(wanted) or wanted)
    is_padded = len(offered) > 3 * len(stems) + 1
    return not is_padded and len(stems.intersection(offered)) >= _SHARE_NEEDED * len(stems)


def _stems(text: str) -> list[str]:
    found = re.split(r"[^a-z0-9]+", text.replace("'s", ""))
    return [word.rstrip("s") or word for word in found if word and word not in _NOT_COUNTED]

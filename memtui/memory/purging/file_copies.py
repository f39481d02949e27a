"""Finding and clearing a purged text in the files that were written from the store."""

import re
from collections.abc import Iterator
from pathlib import Path

from memtui.files import replacing
from memtui.memory.purging.copies import MARK
from memtui.memory.purging.traces import Traces
from memtui.spans import blanked

_JSON_BREAK = re.compile(r"\\[nrt]")


def holds(path: Path, traces: Traces, *, names_too: bool) -> bool:
    """Whether the file holds the purged text.

    `names_too` is for a text that a model wrote with the purged one in its prompt.
    """
    try:
        lines = (_JSON_BREAK.sub(" ", line) for line in _lines(path))
        suspects = filter(traces.may_be_in, lines)
        return any(traces.copies_in(line) or (names_too and traces.names_in(line)) for line in suspects)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return False
    except OSError:
        # One that cannot be read may hold anything.
        return True


def clear(path: Path, traces: Traces) -> None:
    """Blank its copies and names, and leave every other byte. A line of Narsese goes whole."""
    with replacing(path.resolve()) as file:
        for line in _lines(path):
            spans = [*traces.copies_in(line), *traces.names_in(line)]
            if not (spans and line.startswith(("<", "(", "//<", "//(")) and "-->" in line):
                file.write(blanked(line, spans, MARK))


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8", errors="surrogateescape", newline="") as file:
        yield from file

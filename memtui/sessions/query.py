"""A search of the queue as it is typed: words, "phrases", and filters such as status:done."""

import re

from memtui.datatypes.sessions import SessionOrder, SessionSelection, Status
from memtui.dates import period_of
from memtui.errors import MemtuiError
from memtui.text import clean, one_line

STATUSES: dict[str, tuple[Status, ...]] = {
    "open": ("pending", "in_progress"),
    "pending": ("pending",),
    "in_progress": ("in_progress",),
    "done": ("done",),
    "skipped": ("skipped",),
}

_PART = re.compile(r'(?i)(?:(status|source|after|before|on):)(\S*)|["“”]([^"“”]*)["“”]?|(\S+)')
_MAX_TERMS = 20


def selection_of(query: str, order: SessionOrder = "newest") -> SessionSelection:
    """Parse a search of the queue.

    A filter with no value yet is left out. after: takes in the day or month that it names.
    """
    parts = _PART.findall(clean(query))
    terms = tuple(dict.fromkeys(filter(None, ((phrase or word).strip() for *_, phrase, word in parts))))
    if len(terms) > _MAX_TERMS:
        raise MemtuiError(f"A search can have {_MAX_TERMS} words. Put a longer phrase in quotes.")

    def values(*names: str) -> list[str]:
        given = (value for name, value, *_ in parts if name.lower() in names)
        return [one for value in given for one in value.lower().split(",") if one]

    return SessionSelection(
        terms,
        tuple(dict.fromkeys(status for value in values("status") for status in _statuses(value))),
        tuple(dict.fromkeys(value.replace("-", "_").replace(".", "_") for value in values("source"))),
        max((period_of(value)[0] for value in values("after", "on")), default=None),
        min(
            [period_of(value)[0] for value in values("before")]
            + [period_of(value)[1] for value in values("on")],
            default=None,
        ),
        order,
    )


def with_filter(query: str, wanted: str) -> str:
    """The query with this filter in place of any other of its name."""
    name = wanted.partition(":")[0]
    kept = (part[0] for part in _PART.finditer(query) if (part[1] or "").lower() != name)
    return " ".join([*kept, wanted])


def _statuses(value: str) -> tuple[Status, ...]:
    """The statuses that a filter names. The start of a name is enough."""
    for name, statuses in STATUSES.items():
        if name.startswith(value.replace("-", "_")):
            return statuses
    raise MemtuiError(f"“{one_line(value, 30)}” is not a status. They are {', '.join(STATUSES)}.")

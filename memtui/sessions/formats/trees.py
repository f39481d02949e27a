"""Edits and regenerations leave dead branches in a tree of messages, so the path is climbed from its end."""

from collections.abc import Callable, Mapping


def active_branch(
    parents: Mapping[str, object], current: object, time_of: Callable[[str], float | None]
) -> list[str]:
    """The ids from the root to `current`, or to the newest leaf if there is no such node."""
    if not isinstance(current, str) or current not in parents:
        inner = set(parents.values())
        leaves = [node for node in reversed(list(parents)) if node not in inner]
        current = max(leaves or reversed(list(parents)), key=lambda leaf: time_of(leaf) or 0, default=None)
    path: dict[str, None] = {}
    while isinstance(current, str) and current in parents and current not in path:
        path[current] = None
        current = parents[current]
    return list(reversed(path))

"""The user's own keys, from the settings."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import Keys, format_key

from memtui.errors import MemtuiError
from memtui.settings import settings_file
from memtui.tui.catalogue import PANES, documented, pane_class

_MODIFIERS = re.compile(r"^(?:(?:ctrl|shift|alt|super|meta)\+)+")


def check_keymap(keymap: Mapping[str, str], *owners: type[DOMNode]) -> None:
    if not keymap:
        return
    everywhere = [binding for owner in owners for binding in documented(owner)]
    scopes = [documented(pane_class(name)) for name in PANES]
    bindings = [*everywhere, *(binding for scope in scopes for binding in scope)]
    actions = [binding.id or "" for binding in bindings]
    named = {key.value for key in Keys} | set(_keys_of(bindings))
    for action, keys in keymap.items():
        if action not in actions:
            near = "".join(f" Did you mean {one}?" for one in get_close_matches(action, actions, 1))
            raise MemtuiError(
                f"{settings_file()}: keys.{action} is no action.{near} The help screen names them."
            )
        for key in map(str.strip, keys.split(",")):
            if len(bare := _MODIFIERS.sub("", key)) != 1 and bare not in named:
                raise MemtuiError(
                    f"{settings_file()}: keys.{action} has {key!r}. Write keys as x, ctrl+k or f6."
                )
    for scope in (everywhere, *scopes):
        _check_clashes(keymap, scope)


def shown_key(keymap: Mapping[str, str], action: str, default: str) -> str:
    """The key that an action has now, as a hint on screen shows it."""
    key = keymap.get(action, default).split(",")[0]
    return key.upper() if re.fullmatch(r"f\d+", key) else format_key(key)


def _check_clashes(keymap: Mapping[str, str], bindings: Iterable[Binding]) -> None:
    owners: dict[str, str] = {}
    for binding in bindings:
        action = binding.id or ""
        for key in keymap.get(action, binding.key).split(","):
            if owners.setdefault(key, action) != action:
                raise MemtuiError(
                    f"{settings_file()}: keys.{owners[key]} and keys.{action} both have {key!r}. "
                    "Give one another key."
                )


def _keys_of(bindings: Iterable[Binding]) -> Iterable[str]:
    return (key for binding in bindings for key in binding.key.split(","))

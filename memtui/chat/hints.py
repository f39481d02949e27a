"""Lines that are meant as commands. They are neither kept nor obeyed: the reply says what to type."""

import re

from memtui.datatypes.replies import Remark, remark

_LEAVING = re.compile(r"(?i)[/:]?(?:quit|exit)\W?")
_UNSTARRED = re.compile(
    r"(?i)/?(?:(?P<bare>undo|reset|conflicts|memory|archive)"
    r"|(?P<name>forget|pin|unpin|purge|recover) \[?(?P<id>[0-9]{1,16})\]?)\.?"
)


def hint_for(line: str) -> Remark | None:
    if _LEAVING.fullmatch(line):
        return remark("ctrl+q leaves the app, and ctrl+d leaves `memtui chat`.")
    if meant := _UNSTARRED.fullmatch(line):
        command = meant["bare"] or f"{meant['name']}={meant['id']}"
        return remark(f"A command starts with a star: *{command.lower()}")
    return None

"""aider's .aider.chat.history.md, in which each start of the program begins a conversation."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from memtui.datatypes.sessions import Role
from memtui.sessions.formats.fields import MessageFields, known_by_opening
from memtui.store.sessions.importing import Conversation
from memtui.text import clean

SOURCE = "aider"

START = re.compile(r"\s*#\saider\schat\sstarted\sat\s")

_HEADER = re.compile(r"^#\saider\schat\sstarted\sat\s(.*)$", re.MULTILINE)
# aider ends each line of a prompt, and each of its own notices, with two spaces. A reply's are bare.
_LINE_END = "  "
_THINKING = re.compile(r"<(thinking-content-\w+)>.*?(?:</\1>|\Z)", re.DOTALL)
# Commands that carry a question. The others, such as /add and /run, are no speech.
_QUESTION = re.compile(r"/(?:ask|code|architect|context|help)\b\s*")
_COMMAND = re.compile(r"/[a-z-]+(?:\s|$)|!|<blank>$")


def convert(text: str) -> Iterator[Conversation]:
    _, *pieces = _HEADER.split(clean(text))
    for started, body in zip(pieces[::2], pieces[1::2], strict=True):
        time = None
        with suppress(ValueError, OverflowError):
            time = datetime.fromisoformat(started.strip()).timestamp()
        turns: list[MessageFields] = []
        for role, block in _blocks(body.split("\n")):
            said = _as_said(role, "\n".join(block).strip())
            # A question that follows a command is written again without it.
            if said and (role, said, time) not in turns[-1:]:
                turns.append((role, said, time))
        if turns:
            yield replace(known_by_opening(SOURCE, {"id": started.strip()}, turns), time=time)


def _blocks(lines: list[str]) -> list[tuple[Role, list[str]]]:
    """The prompts and the replies, without aider's own notices."""
    # An editor may have trimmed the lines.
    end = (
        _LINE_END
        if any(line.startswith(("> ", "#### ")) and line.endswith(_LINE_END) for line in lines)
        else ""
    )
    blocks: list[tuple[Role, list[str]]] = []
    current: Role | None = None
    # Whether a notice is open, and whether the line before was aider's or the user's.
    is_in_notice = follows_own = False
    for line in lines:
        mark = line.partition(" ")[0]
        role: Role | None = None
        if mark == "####" and line.endswith(end):
            role, line, is_in_notice = "user", line[5:].removesuffix(end), False
        elif is_in_notice or (mark == ">" and (line.endswith(end) or follows_own or not blocks)):
            # A notice of several lines has the mark on its first, and the spaces on its last.
            is_in_notice = not line.endswith(end)
        elif blocks and (line.strip() or current == "assistant"):
            role = "assistant"
        if role and role != current:
            blocks.append((role, []))
        if role:
            blocks[-1][1].append(line)
        current, follows_own = role, bool(line.strip()) and role != "assistant"
    return blocks


def _as_said(role: Role, text: str) -> str:
    if role == "assistant":
        return _THINKING.sub("", text).strip()
    if question := _QUESTION.match(text):
        return text[question.end() :]
    return "" if _COMMAND.match(text) else text

"""Claude Code as it is copied from a terminal."""

import re

from memtui.sessions.formats.turns import LabelledTurn

_PROMPT = re.compile(r"[>❯](?:\s|$)")
_REPLY = re.compile(r"[●⏺]\ufe0f?\s")
_OUTPUT = "⎿"
# Frames, rules and the spinner's lines.
_CHROME = re.compile(r"[╭╰│─━═▐▝✻✽✶✳✢∴※]")
_TOOL_CALL = re.compile(
    r"(?:(?:Web )?[A-Z][A-Za-z]+|[\w:.-]+ - [\w.-]+ \(MCP\))\((?!s\))|.*\(ctrl\+[or] to expand\)$"
)
_OWN_LINE = re.compile(r"[-*•|│┌├└#]|\d+[.)] |```")
_CODE_SIGN = re.compile(r"[={};]|\w\(")
_NARROWEST_SCREEN = 60


def screen_turns(text: str) -> list[LabelledTurn]:
    turns = [LabelledTurn("unknown")]
    block: LabelledTurn | None = None
    lines = [line.rstrip() for line in text.split("\n")]
    for line in lines:
        if marker := _PROMPT.match(line) or _REPLY.match(line):
            block = LabelledTurn("user" if marker.re is _PROMPT else "assistant", [line[marker.end() :]])
            turns.append(block)
        elif line.lstrip().startswith(_OUTPUT):
            if block and block.role == "assistant" and _is_tool_title(block, line):
                turns.pop()
            block = None
        elif _CHROME.match(line):
            block = None
        elif block and line[:1].strip() and not block.lines[-1]:
            # A paragraph at the margin: the screen indents all that belongs to a turn.
            return []
        elif block:
            block.lines.append(line.removeprefix("  "))
    if len(turns) < 2 or turns[1].role != "user":
        return []
    spoken = [turn for turn in turns if turn.role != "assistant" or not _TOOL_CALL.match(turn.lines[0])]
    width = max(_NARROWEST_SCREEN, *(len(line) for turn in spoken for line in turn.lines))
    return [LabelledTurn(turn.role, _unwrapped(turn.lines, width)) for turn in spoken]


def _is_tool_title(block: LabelledTurn, output: str) -> bool:
    """Whether a line is the title of a tool's output.

    Such as "Update Todos". A reply has output below it only when it was interrupted.
    """
    is_phrase = len(block.lines) == 1 and not block.lines[0].endswith((".", "!", "?", ":"))
    return is_phrase and "Interrupted" not in output


def _unwrapped(lines: list[str], width: int) -> list[str]:
    joined: list[list[str]] = []
    for previous, line in zip(["", *lines], lines, strict=False):
        if _continues(previous, line, width):
            joined[-1].append(line.strip())
        else:
            joined.append([line])
    return [" ".join(pieces) for pieces in joined]


def _continues(previous: str, line: str, width: int) -> bool:
    words = line.split()
    if not previous or not words or _CODE_SIGN.search(previous[-1]) or _OWN_LINE.match(line.lstrip()):
        return False
    is_full = len(previous) + 1 + len(words[0]) > width
    is_prose = len(previous.split()) > 3 and not _CODE_SIGN.search(previous + line)
    return is_full or (is_prose and words[0][0].islower() and not previous.endswith((".", ":", "!", "?")))

"""The Markdown of browser exporters: a list of contents, then each prompt quoted under a heading."""

import re
from itertools import takewhile

from memtui.sessions.formats.turns import LabelledTurn, fenced_lines

_CONTENTS_LINK = re.compile(r"^[ \t]*(?:[-*]|\d+\.) +\[.*\]\(#([^()\s]+)\)[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} +(.+)")
_NUMBERED_ANCHOR = re.compile(r"chat-\d+")
_BACK_TO_TOP = re.compile(r"(?i)#* *\[(?:back to )?top\]\(#[^()]*\)\s*")
_QUOTE = re.compile(r"> ?")


def quoted_turns(text: str) -> list[LabelledTurn]:
    """Split an exporter's Markdown into turns.

    Replies have headings and quotations too, so only the headings that the contents list count.
    """
    if "\n>" not in text:
        return []
    anchors = set(_CONTENTS_LINK.findall(text))
    front: list[str] = []
    sections: list[list[str]] = []
    lines = text.split("\n")
    for line, is_code in zip(lines, fenced_lines(lines, lines), strict=True):
        heading = None if is_code else _HEADING.match(line)
        anchor = re.sub(r"[^\w-]", "", heading[1].strip().lower().replace(" ", "-")) if heading else ""
        if anchor in anchors or _NUMBERED_ANCHOR.fullmatch(anchor):
            sections.append([])
        elif is_code or not _BACK_TO_TOP.fullmatch(line):
            (sections[-1] if sections else front).append(line)
    turns = [LabelledTurn("unknown", [line for line in front if line.startswith("# ")])]
    for section in sections:
        body = "\n".join(section).strip().split("\n")
        if not (quoted := list(takewhile(_QUOTE.match, body))):
            return []
        turns.append(LabelledTurn("user", [_QUOTE.sub("", line, count=1) for line in quoted]))
        turns.append(LabelledTurn("assistant", body[len(quoted) :]))
    return turns

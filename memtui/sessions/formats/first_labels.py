"""Labelled turns as the first release found them. Stores hold ids made of these, so they must not change."""

import re

from memtui.language.sentences import CODE_FENCE
from memtui.sessions.formats.turns import LabelledTurn

# A number or a time may follow the name, and a time or an emoji may come before it.
AFTER = r"(?: ?#?\d+| ?\([^()\n]{1,30}\)| ?\[[^\[\]\n]{1,30}\])?"
BEFORE = r"(?:\[[\d:/ .,APMapm-]{4,25}\] ?|[^\w\s\x00-\x7f]{1,6} ?)?"

_SPEAKER = (
    r"(?:(?P<user>you|user|human|me|prompt)"
    r"|assistant|ai|bot|model|response|chatgpt|gpt|claude|gemini|bard|copilot)(?:\ssaid)?"
)
_LABELS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"#{{1,6}}\s+{BEFORE}\**{_SPEAKER}{AFTER}:?\**:?\s*$",
        rf"{BEFORE}\*\*{_SPEAKER}{AFTER}(?::\*\*|\*\*:|\*\*\s*$) ?",
        rf"{BEFORE}{_SPEAKER}{AFTER}(?::(?:\s|$)|：)",
    )
]
_PAGE_COPY = re.compile(r"^(?:#+ )?You\ssaid:", re.MULTILINE)
FURNITURE = re.compile(
    r"Copy|Copy code|Edit|CopyEdit|ChatGPT|Skip to content"
    r"|ChatGPT can make mistakes\. Check important info\..*"
)


def first_turns(text: str) -> list[LabelledTurn]:
    turns = [LabelledTurn("unknown")]
    is_page_copy = _PAGE_COPY.search(text) is not None
    is_in_code = False
    for line in text.split("\n"):
        if label := None if is_in_code else next(filter(None, (form.match(line) for form in _LABELS)), None):
            line = line[label.end() :]
            turns.append(LabelledTurn("user" if label["user"] else "assistant"))
        if CODE_FENCE.match(line) and line.count("```") < 2:
            is_in_code = not is_in_code
        if not (is_page_copy and FURNITURE.fullmatch(line.strip())):
            turns[-1].lines.append(line)
    return turns

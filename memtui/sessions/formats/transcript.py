"""A transcript with speaker labels. Text without them is one message of an unknown speaker."""

import hashlib
import re

from memtui.language.sentences import CODE_FENCE
from memtui.sessions.formats.fields import title_or_opening
from memtui.store.sessions import Conversation, NewMessage, Role
from memtui.text import clean

SOURCE = "text"

_SPEAKER = (
    r"(?:(?P<user>you|user|human|me|prompt)"
    r"|assistant|ai|bot|model|response|chatgpt|gpt|claude|gemini|bard|copilot)(?:\ssaid)?"
)
# A number or a time may follow the name, and a time or an emoji may come before it.
_AFTER = r"(?: ?#?\d+| ?\([^()\n]{1,30}\)| ?\[[^\[\]\n]{1,30}\])?"
_BEFORE = r"(?:\[[\d:/ .,APMapm-]{4,25}\] ?|[^\w\s\x00-\x7f]{1,6} ?)?"
_LABELS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"#{{1,6}}\s+{_BEFORE}\**{_SPEAKER}{_AFTER}:?\**:?\s*$",
        rf"{_BEFORE}\*\*{_SPEAKER}{_AFTER}(?::\*\*|\*\*:|\*\*\s*$) ?",
        rf"{_BEFORE}{_SPEAKER}{_AFTER}(?::(?:\s|$)|：)",
    )
]
_PAGE_FURNITURE = re.compile(
    r"Copy|Copy code|Edit|CopyEdit|ChatGPT|Skip to content"
    r"|ChatGPT can make mistakes\. Check important info\..*"
)


def convert(text: str) -> Conversation:
    text = clean(text).strip()
    preamble, turns = _split(text)
    if {role for role, _ in turns} != {"user", "assistant"}:
        preamble, turns = "", [("unknown", text)]
    heading = re.search(r"^#[^\S\n]+(.+)\n*", preamble, re.MULTILINE)
    if notes := preamble.replace(heading[0] if heading else "", "", 1).strip():
        turns.insert(0, ("unknown", notes))
    messages = [
        NewMessage(_digest(f"{position} {role} {body}"), role, body)
        for position, (role, body) in enumerate(turns)
        if body
    ]
    # The first exchange names the conversation, so a longer copy of it adds only its new messages.
    identity = _digest(" ".join(message.external_id for message in messages[: 3 if notes else 2]))
    return Conversation(
        SOURCE,
        identity,
        title_or_opening(heading and heading[1], messages),
        None,
        messages,
        has_guessed_id=True,
    )


def _split(text: str) -> tuple[str, list[tuple[Role, str]]]:
    """What comes before the first label, and each labelled turn."""
    preamble: list[str] = []
    turns: list[tuple[Role, list[str]]] = []
    is_page_copy = re.search(r"^(?:#+ )?You\ssaid:", text, re.MULTILINE) is not None
    is_in_code = False
    for line in text.split("\n"):
        label = None if is_in_code else next(filter(None, (form.match(line) for form in _LABELS)), None)
        if label:
            line = line[label.end() :]
            turns.append(("user" if label["user"] else "assistant", []))
        if CODE_FENCE.match(line) and line.count("```") < 2:
            is_in_code = not is_in_code
        if not (is_page_copy and _PAGE_FURNITURE.fullmatch(line.strip())):
            (turns[-1][1] if turns else preamble).append(line)
    return "\n".join(preamble), [(role, "\n".join(lines).strip()) for role, lines in turns]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]

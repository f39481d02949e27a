"""Text in which each turn begins with a speaker's label."""

import re
from collections import Counter
from dataclasses import dataclass

from memtui.datatypes.sessions import Role
from memtui.sessions.formats.fields import moment
from memtui.sessions.formats.first_labels import AFTER, BEFORE, FURNITURE
from memtui.sessions.formats.turns import LabelledTurn, closing_open_fences, fenced_lines

_NAME = (
    r"(?P<name>(?P<user>you|user|human|me|prompt)|(?:ai )?assistant|ai|bot|model|response|agent|chatgpt"
    r"|gpt(?:-\d[\w.]*)?|claude(?: code)?|gemini|bard|(?:github )?copilot"
    r"|grok|deepseek|perplexity|codex|cursor)"
)
# These also head the parts of a reply, so they give way where that speaker is as often named otherwise.
_COMMON_WORDS = ("prompt", "response", "model", "agent", "cursor")
_VERB = r"(?:\s(?:said|asked|responded|response))"
# Numbers, times, emoji and punctuation.
_TRIMMING = r"(?:[\W\d_]|[ap]m\b|(?<=\d)[tz]|utc|(?<=\()[^()]{1,30}(?=\))){0,48}"
_STYLES = [
    re.compile(style, re.IGNORECASE)
    for style in (
        rf"#{{1,6}}\s{_TRIMMING}(?:(?:turn|message)\s\d{_TRIMMING})?{_NAME}{_VERB}?(?![^\W\d]){_TRIMMING}$",
        rf"{BEFORE}\*\*{BEFORE}{_NAME}{_VERB}?{AFTER}(?::\*\*|\*\*{AFTER}(?::|\s*$)) ?",
        rf"{BEFORE}{_NAME}{_VERB}{AFTER}(?::(?:\s|$)|：|(?<=said)\s*$)",
        rf"{BEFORE}{_NAME}{AFTER}(?::(?:\s|$)|：)",
        rf"(?:_\*\*|\[|[=-]{{2,}} ?){_NAME}{AFTER}:?(?:\*\*_|\]:?| ?[=-]{{2,}})\s*$",
        # A list's items, or French spacing.
        rf"(?:[-*] )?{_NAME}\s?:(?:\s|$)",
    )
]
_PAGE_COPY = re.compile(r"^(?:#+ )?You\ssaid(?::|$)", re.MULTILINE)
_FURNITURE = re.compile(
    rf"{FURNITURE.pattern}|Chat history|New chat|Search chats|Open sidebar|Ask anything|(?:No file chosen)+"
    r"|Thought for (?:\d[\dms ]*(?:seconds?)?|a (?:few|couple of) seconds)|Show thinking"
    r"|(?:ChatGPT|Gemini|Claude)(?: is AI and)? can make mistakes[.,].*"
)
_DATE = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)(?:(?:T|,? )(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?)"
    r"\s?(?P<half>[APap][Mm])?(?P<zone>Z|[+-]\d\d:?\d\d)?)?"
)


@dataclass(frozen=True, slots=True)
class _Label:
    line: int
    text: str
    name: str
    role: Role
    style: re.Pattern[str]


def labelled_turns(text: str, *, minds_open_fences: bool = True) -> list[LabelledTurn]:
    """Split the text at its labels. Stores hold readings that were made without `minds_open_fences`."""
    lines = text.split("\n")
    found = [_label_of(number, line) for number, line in enumerate(lines)]
    unlabelled = [
        line[len(label.text) :] if label else line for line, label in zip(lines, found, strict=True)
    ]
    if minds_open_fences:
        is_code = closing_open_fences(lines, unlabelled, {one.line for one in found if one})
    else:
        is_code = fenced_lines(lines, unlabelled)
    labels = {one.line: one for one in _in_earnest([one for one in found if one and not is_code[one.line]])}
    is_page_copy = _PAGE_COPY.search(text) is not None
    turns = [LabelledTurn("unknown")]
    for number, line in enumerate(lines):
        if label := labels.get(number):
            line = unlabelled[number]
            turns.append(LabelledTurn(label.role, time=_time_in(label.text)))
        if is_code[number] or not (is_page_copy and _FURNITURE.fullmatch(line.strip())):
            turns[-1].lines.append(line)
    return turns


def _label_of(number: int, line: str) -> _Label | None:
    for style in _STYLES:
        if found := style.match(line):
            return _Label(
                number, found[0], found["name"].lower(), "user" if found["user"] else "assistant", style
            )
    return None


def _time_in(label: str) -> float | None:
    if not (date := _DATE.search(label)):
        return None
    hour = int(date["hour"] or 0)
    if half := date["half"]:
        hour = hour % 12 + (12 if half.lower() == "pm" else 0)
    return moment(f"{date['day']}T{hour:02}{date['rest'] or ''}{date['zone'] or ''}")


def _in_earnest(labels: list[_Label]) -> list[_Label]:
    """Keep the labels that really begin a turn.

    A transcript keeps to one style: the first to name both speakers. Other labels are quoted in it.
    """
    for style in dict.fromkeys(label.style for label in labels):
        alike = [label for label in labels if label.style is style]
        if len({label.role for label in alike}) == 2:
            labels = alike
            break
    named = Counter(label.role for label in labels if label.name not in _COMMON_WORDS)
    uses = Counter(label.name for label in labels)
    return [one for one in labels if one.name not in _COMMON_WORDS or uses[one.name] > named[one.role]]

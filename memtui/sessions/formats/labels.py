"""Text in which each turn begins with a speaker's label."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from memtui.language.sentences import CODE_FENCE
from memtui.sessions.formats.fields import moment
from memtui.store.sessions import Role

_SPEAKER = (
    r"(?:(?P<user>you|user|human|me|prompt)"
    r"|assistant|ai|bot|model|response|chatgpt|gpt|claude|gemini|bard|copilot)(?:\ssaid)?"
)
# A number or a time may follow the name, and a time or an emoji may come before it.
_AFTER = r"(?: ?#?\d+| ?\([^()\n]{1,30}\)| ?\[[^\[\]\n]{1,30}\])?"
_BEFORE = r"(?:\[[\d:/ .,APMapm-]{4,25}\] ?|[^\w\s\x00-\x7f]{1,6} ?)?"
_FIRST_FORMS = (
    rf"#{{1,6}}\s+{_BEFORE}\**{_SPEAKER}{_AFTER}:?\**:?\s*$",
    rf"{_BEFORE}\*\*{_SPEAKER}{_AFTER}(?::\*\*|\*\*:|\*\*\s*$) ?",
    rf"{_BEFORE}{_SPEAKER}{_AFTER}(?::(?:\s|$)|：)",
)
_ANY_SPEAKER = _SPEAKER.replace("|copilot", "|copilot|grok|deepseek|perplexity|codex|cursor")
# Numbers, times, emoji and punctuation.
_TRIMMING = r"(?:[\W\d_]|[ap]m\b|(?<=\d)[tz]|utc|(?<=\()[^()]{1,30}(?=\))){0,48}"
_LATER_FORMS = (
    rf"#{{1,6}}\s{_TRIMMING}(?:(?:turn|message)\s\d{_TRIMMING})?{_ANY_SPEAKER}(?![^\W\d]){_TRIMMING}$",
    rf"\*\*{_BEFORE}{_ANY_SPEAKER}{_AFTER}(?::\*\*|\*\*{_AFTER}(?::|\s*$)) ?",
    rf"{_BEFORE}{_ANY_SPEAKER}(?:(?<=said)\s*$|{_AFTER}:(?:\s|$))",
)
_FIRST_FURNITURE = (
    r"Copy|Copy code|Edit|CopyEdit|ChatGPT|Skip to content"
    r"|ChatGPT can make mistakes\. Check important info\..*"
)
_LATER_FURNITURE = (
    r"Chat history|New chat|Search chats|Open sidebar|Ask anything|No file chosen(?:No file chosen)?"
    r"|Thought for (?:\d[\dms ]*(?:seconds?)?|a (?:few|couple of) seconds)|Show thinking"
    r"|(?:ChatGPT|Gemini|Claude) can make mistakes[.,].*"
)
_FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)$")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)?(?! ?[APap][Mm]))?")


@dataclass(slots=True)
class Turn:
    role: Role
    lines: list[str] = field(default_factory=list)
    time: float | None = None

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


@dataclass(frozen=True, slots=True)
class Rules:
    forms: Sequence[re.Pattern[str]]
    page_copy: re.Pattern[str]
    furniture: re.Pattern[str]
    code_lines: Callable[[Sequence[str], "Rules"], Iterator[bool]]

    def label_of(self, line: str) -> re.Match[str] | None:
        return next(filter(None, (form.match(line) for form in self.forms)), None)

    def after_label(self, line: str) -> str:
        label = self.label_of(line)
        return line[label.end() :] if label else line


def labelled_turns(text: str, rules: Rules) -> list[Turn]:
    """The first is what comes before any label, and may be empty."""
    turns = [Turn("unknown")]
    is_page_copy = rules.page_copy.search(text) is not None
    lines = text.split("\n")
    for line, is_code in zip(lines, rules.code_lines(lines, rules), strict=True):
        if label := None if is_code else rules.label_of(line):
            line = line[label.end() :]
            written = _DATE.search(label[0])
            turns.append(Turn("user" if label["user"] else "assistant", time=written and moment(written[0])))
        if not (is_page_copy and rules.furniture.fullmatch(line.strip())):
            turns[-1].lines.append(line)
    return turns


def fenced_lines(lines: Sequence[str], rules: Rules) -> Iterator[bool]:
    """Whether each line is within a code block. A fence that is never closed begins none."""
    is_code = [False] * len(lines)
    fence, start = "", 0
    for number, line in enumerate(lines):
        if ("```" in line or "~~~" in line) and (
            found := _FENCE.match(line if fence else rules.after_label(line))
        ):
            if not fence:
                fence, start = found[1], number + 1
            elif found[1].startswith(fence) and not found[2].strip():
                is_code[start : number + 1] = [True] * (number + 1 - start)
                fence = ""
    return iter(is_code)


def _toggled_lines(lines: Sequence[str], rules: Rules) -> Iterator[bool]:
    is_code = False
    for line in lines:
        yield is_code
        if "```" in line or "~~~" in line:
            line = line if is_code else rules.after_label(line)
            is_code ^= bool(CODE_FENCE.match(line)) and line.count("```") < 2


# Stores hold ids that were made of the turns found by these, so they must never change.
FIRST_RULES = Rules(
    [re.compile(form, re.IGNORECASE) for form in _FIRST_FORMS],
    re.compile(r"^(?:#+ )?You\ssaid:", re.MULTILINE),
    re.compile(_FIRST_FURNITURE),
    _toggled_lines,
)
RULES = Rules(
    [re.compile(form, re.IGNORECASE) for form in (*_FIRST_FORMS, *_LATER_FORMS)],
    re.compile(r"^(?:#+ )?You\ssaid(?::|$)", re.MULTILINE),
    re.compile(f"{_FIRST_FURNITURE}|{_LATER_FURNITURE}"),
    fenced_lines,
)

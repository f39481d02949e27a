"""What ChatGPT had saved: writes to its memory, snapshots of that memory, and custom instructions."""

import json
import re
from functools import lru_cache

from memtui.sessions.formats.facts import facts_in
from memtui.sessions.formats.fields import moment, text_blocks, text_in
from memtui.sessions.formats.reader import Record
from memtui.text import clean

_Dated = tuple[str, float | None]

_FORGETTING = re.compile(r"(?i)forget\b")
_SNAPSHOT_ENTRY = re.compile(r"^\d+\.\s+(?:\[(\d{4}-\d\d-\d\d)\]\.?\s*)?", re.MULTILINE)
_EXPLAINED = re.compile(r"The user provided .*?```(.*)```", re.DOTALL)


def written(message: Record) -> list[str]:
    """The facts in a call of the memory tool."""
    content = message.get("content")
    if str(message.get("recipient")).partition(".")[0] != "bio" or not isinstance(content, dict):
        return []
    text = text_in(content.get("parts") or content.get("text"))
    if text.startswith("{"):
        text = _added_by(text)
    return [fact for fact in facts_in(text, by_sentence=False) if not _FORGETTING.match(fact)]


def standing(message: Record) -> list[_Dated]:
    """The facts that ChatGPT was given at the start of a conversation."""
    match message:
        case {"content": {"model_set_context": str(snapshot)}}:
            return _in_snapshot(snapshot)
        case {"metadata": {"user_context_message_data": dict(typed)}} if any(typed.values()):
            texts = [typed.get("about_user_message"), typed.get("about_model_message")]
        case {"content": {"content_type": "user_editable_context"} as content}:
            texts = [content.get("user_profile"), content.get("user_instructions")]
        case _:
            return []
    return [fact for text in texts if isinstance(text, str) for fact in _in_instructions(text)]


def _added_by(command: str) -> str:
    try:
        fields = json.loads(command)
    except ValueError:
        return ""
    is_adding = not re.search("delete|remove|forget", str(fields.get("cmd")))
    return "\n\n".join(text_blocks(fields.get("contents"))) if is_adding else ""


# These two meet the same text in every conversation.
@lru_cache(maxsize=8)
def _in_instructions(text: str) -> list[_Dated]:
    explained = _EXPLAINED.match(text)
    return [(fact, None) for fact in facts_in(explained[1] if explained else text)]


@lru_cache(maxsize=8)
def _in_snapshot(text: str) -> list[_Dated]:
    before, *entries = _SNAPSHOT_ENTRY.split(clean(text))
    dated = zip(entries[::2], entries[1::2], strict=True) if entries else [(None, before)]
    return [(fact, moment(day)) for day, entry in dated for fact in facts_in(entry, by_sentence=False)]

"""Pasted text and Markdown. Text in which both speakers cannot be told is one message of an unknown one."""

import re
import textwrap
from dataclasses import replace
from functools import partial

from memtui.sessions.formats.exporter_markdown import quoted_turns
from memtui.sessions.formats.facts import FRONT_MATTER
from memtui.sessions.formats.fields import digest, latest_time, moment, numbered, title_or_opening
from memtui.sessions.formats.first_labels import first_turns
from memtui.sessions.formats.labels import labelled_turns
from memtui.sessions.formats.screen_text import screen_turns
from memtui.sessions.formats.turns import LabelledTurn, has_both_speakers
from memtui.store.sessions.importing import Conversation, Identity
from memtui.text import clean

SOURCE = "text"

_TITLE = re.compile(r"^#[^\S\n]+(.+)\n*", re.MULTILINE)
FRONT_TITLE = re.compile(r"""^title: *(["']?)(.+)\1 *$""", re.MULTILINE)
FRONT_DATE = re.compile(r"""^(?:date|created): *["']?(\d{4}-\d\d-\d\d)""", re.MULTILINE)
_RULE = re.compile(r"\s*(?:[-_*] ?){3,}\s*|\s*")


def convert(text: str) -> Conversation:
    text = clean(text)
    former = _conversation(text.strip(), first_turns(text.strip()))
    found = _read(text, former, minds_open_fences=True)
    has_fences = "```" in text or "~~~" in text
    misread = _read(text, former, minds_open_fences=False) if has_fences else found
    return replace(found, misread=misread) if _ids_of(misread) != _ids_of(found) else found


def _read(text: str, former: Conversation, *, minds_open_fences: bool) -> Conversation:
    text = (textwrap.dedent(text) if text[:1].isspace() else text).strip()
    front = FRONT_MATTER.match(text)
    body, fields = (text[front.end() :], front[1]) if front else (text, "")
    by_label = partial(labelled_turns, minds_open_fences=minds_open_fences)
    readings = (read(body) for read in (quoted_turns, by_label, screen_turns))
    if not (turns := next(filter(has_both_speakers, readings), None)):
        return former
    for turn in turns:
        # Exporters draw a rule between turns.
        while turn.lines and _RULE.fullmatch(turn.lines[-1]):
            turn.lines.pop()
    found = _conversation(text, [turns[0], *(turn for turn in turns[1:] if turn.text)])
    title, date = FRONT_TITLE.search(fields), FRONT_DATE.search(fields)
    return replace(
        found,
        title=title_or_opening(title[2], found.messages) if title else found.title,
        time=found.time or moment(date and date[1]),
        formerly=former if _ids_of(former) != _ids_of(found) else None,
    )


def _ids_of(conversation: Conversation) -> list[str]:
    return [conversation.external_id, *(message.external_id for message in conversation.messages)]


def _conversation(text: str, turns: list[LabelledTurn]) -> Conversation:
    front, *turns = (
        turns if has_both_speakers(turns) else [LabelledTurn("unknown"), LabelledTurn("unknown", [text])]
    )
    preamble = "\n".join(front.lines)
    heading = _TITLE.search(preamble)
    if notes := preamble.replace(heading[0] if heading else "", "", 1).strip():
        turns.insert(0, LabelledTurn("unknown", [notes]))
    messages = numbered((turn.role, turn.text, turn.time) for turn in turns)
    # The first exchange names the conversation, so a longer copy of it adds only its new messages.
    identity = digest(" ".join(message.external_id for message in messages[: 3 if notes else 2]))
    title = title_or_opening(heading and heading[1], messages)
    return Conversation(SOURCE, identity, title, latest_time(messages), messages, Identity.OPENING)

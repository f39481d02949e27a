"""Finding and clearing what one store still holds of a purged text."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from memtui.memory.purging.traces import Traces, folded
from memtui.spans import Span, blanked
from memtui.store.connection import Connection
from memtui.store.memories import erasing, withdrawn
from memtui.store.memories.erasing import HeldText, HolderKind
from memtui.store.sessions import sessions
from memtui.text import one_line

MARK = "[purged]"

# A name that is in more messages than this is a topic, and clearing it would ruin them.
_MOST_ECHOES = 30


@dataclass(frozen=True, slots=True)
class Copy:
    kind: str
    id: int | None
    # A transcript's title, a memory's first words, or a file's path.
    name: str

    @property
    def is_clearable(self) -> bool:
        """Whether clearing a purge's copies removes this one.

        Another memory says more than the purged one did, and a mention says something else.
        """
        return self.kind not in ("memory", "mention")


@dataclass(slots=True)
class FoundCopies:
    copies: list[Copy] = field(default_factory=list)
    # What is to be blanked in each message, and each session's cleared title.
    passages: dict[int, list[Span]] = field(default_factory=dict)
    titles: dict[int, str] = field(default_factory=dict)


async def suspects(db: Connection, holder: HolderKind, traces: Traces) -> list[HeldText]:
    """The holder's texts that may contain a copy or a name."""

    def sifted(batch: list[HeldText]) -> list[HeldText]:
        return [one for one in batch if traces.may_be_in(one.text)]

    return [
        one async for batch in erasing.texts(db, holder) for one in await asyncio.to_thread(sifted, batch)
    ]


async def holding(db: Connection, holder: HolderKind, traces: Traces) -> list[HeldText]:
    return [one for one in await suspects(db, holder, traces) if traces.copies_in(one.text)]


async def find(db: Connection, traces: Traces, source: int | None) -> FoundCopies:
    """Find the copies of a purged text in a store.

    `source` is the message that the purged memory was kept from.
    """
    findings = await in_transcripts(db, traces, source)
    kept = [one for one in await suspects(db, "memory", traces) if traces.verbatim_in(one.text)]
    findings.copies += [Copy("memory", one.id, one_line(one.title, 40)) for one in kept]
    holders: tuple[HolderKind, ...] = ("run", "turn", "draft", "suggestion")
    for holder in holders:
        found = await holding(db, holder, traces)
        findings.copies += dict.fromkeys(Copy(holder, one.id, one_line(one.title, 40)) for one in found)
    return findings


async def in_transcripts(db: Connection, traces: Traces, source: int | None) -> FoundCopies:
    """The copies, the replies that restate them, and the text's names in the same sessions."""
    suspected = await sessions.posts(db, [one.id for one in await suspects(db, "message", traces)])
    passages = {post.id: spans for post in suspected if (spans := traces.copies_in(post.text))}
    if source and source not in passages:
        # The text was reworded when it was kept.
        passages[source] = await withdrawn.purged_in(db, source)
    holders = await sessions.posts(db, passages)
    for reply in await sessions.posts(db, [post.next for post in holders if post.next]):
        if reply.role == "assistant":
            passages[reply.id] = [*passages.get(reply.id, ()), *traces.copies_in(reply.text, is_reply=True)]
    tainted = {post.session_id for post in holders}
    counts = Counter(name for post in suspected for name in traces.names if name in folded(post.text))
    rare = [name for name in traces.names if counts[name] <= _MOST_ECHOES]
    mentions = []
    for post in suspected:
        echoes = traces.names_in(post.text, rare) if post.session_id in tainted else []
        passages[post.id] = [*passages.get(post.id, ()), *echoes]
        if traces.names_in(blanked(post.text, passages[post.id], " ")):
            mentions.append(Copy("mention", post.session_id, one_line(post.title, 40)))
    findings = FoundCopies(passages={number: spans for number, spans in sorted(passages.items()) if spans})
    for post in await sessions.posts(db, findings.passages):
        findings.copies.append(Copy("message", post.id, one_line(post.title, 40)))
    for session_id, title in await erasing.session_titles(db):
        if (cleared := _cleared_title(title, traces, rare if session_id in tainted else ())) != title:
            findings.titles[session_id] = cleared
    findings.copies += [Copy("title", number, title) for number, title in findings.titles.items()]
    findings.copies += dict.fromkeys(mentions)
    return findings


async def clear(db: Connection, findings: FoundCopies) -> None:
    """Clear the copies that were found.

    All but the memories, the chat's turns and the suggestions, which go when a memory is erased.
    """
    for post in await sessions.posts(db, findings.passages):
        await erasing.rewrite_message(db, post.id, blanked(post.text, findings.passages[post.id], MARK))
    for session_id, title in findings.titles.items():
        await erasing.retitle(db, session_id, title)
    for copy in findings.copies:
        if copy.kind == "run" and copy.id:
            await erasing.delete_run(db, copy.id)
        elif copy.kind == "draft" and copy.id:
            await erasing.delete_rows(db, "draft", [copy.id])


def _cleared_title(title: str, traces: Traces, names: Sequence[str]) -> str:
    # A transcript without a title is named after its first words.
    opening = folded(title) if title.endswith("…") else ""
    if opening and any(folded(text).startswith(opening) for text in traces.texts):
        return MARK
    return blanked(title, [*traces.copies_in(title), *traces.names_in(title, names)], MARK)

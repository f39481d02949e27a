"""What the model is told for one call, cut to fit the context budget."""

import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from memtui.errors import MemtuiError
from memtui.models.chat import estimate_tokens
from memtui.store.runs import Task
from memtui.text import count_words, one_line
from memtui.writer import outline
from memtui.writer.draft import Draft, longest_segment
from memtui.writer.ledger import Sentence
from memtui.writer.plan import Plan
from memtui.writer.prompts import MAX_ATTEMPTS, Briefing, prompt_of
from memtui.writer.seams import tail_of

CountTokens = Callable[[str], Awaitable[int]]

_TOKENS_PER_WORD = 1.6
# More than this dilutes a prompt, however large the context.
_MAX_NOTE_TOKENS = 700
_BYTES_PER_TOKEN = 3.8
_FOCUS_SHARE, _PASSAGE_SHARE = 0.7, 0.18
_LOOSE_ENDS, _MAX_PASSAGES, _CANDIDATES = 3, 8, 80


@dataclass(frozen=True, slots=True)
class Call:
    task: Task
    briefing: Briefing
    prompt: str
    prompt_tokens: int
    reply_tokens: int


def reply_tokens(words: int) -> int:
    return int(words * _TOKENS_PER_WORD) + 16


def check_fit(plan: Plan, pins: Sequence[str], direction: str = "", summary_words: int = 0) -> None:
    """The ledger and the recalled passages take only what room is left, so they need none here."""
    longest, parts = longest_segment(plan), outline.budgeted(plan, plan.parts) if plan.parts else []
    part = max((one.text for one in parts), key=len, default="")
    frame = Briefing(longest, summary="…", tail="…", part=part, direction=direction, pins=list(pins))
    writing = max(estimate_tokens(prompt_of(plan, task, frame)) for task in ("segment", "ending"))
    summarizing = estimate_tokens(prompt_of(plan, "summary", frame))
    summary_words = max(summary_words, plan.summary_words)
    needed = max(
        writing + reply_tokens(summary_words + longest + plan.tail_words),
        summarizing + reply_tokens(summary_words + longest + 2 * plan.summary_words),
    )
    if needed > plan.context_tokens:
        raise _too_large(plan, needed)


async def next_call(draft: Draft, attempt: int, memories: Sequence[str], count_tokens: CountTokens) -> Call:
    plan, task = draft.plan, draft.next_task
    wanted, most = draft.lengths()
    if task == "outline":
        briefing = Briefing(wanted, pins=list(draft.pins), parts=outline.part_count(plan), attempt=attempt)
    elif task == "summary":
        briefing = Briefing(wanted, summary=draft.summary, tail=draft.segments[-1], attempt=attempt)
    else:
        # A model that has nothing new to say echoes the tail.
        tail = "" if draft.summary and attempt == MAX_ATTEMPTS - 1 else draft.tail
        briefing = Briefing(wanted, draft.summary, tail, draft.part_text, draft.direction, list(draft.pins))
        briefing = replace(briefing, attempt=attempt, is_first=not draft.segments)
    reply = reply_tokens(most)
    briefing, tokens = await _shortened(plan, task, briefing, reply, count_tokens)
    if task in ("segment", "ending"):
        briefing, tokens = await _with_notes(draft, briefing, memories, (tokens, reply), count_tokens)
    return Call(task, briefing, prompt_of(plan, task, briefing), tokens, reply)


async def _shortened(
    plan: Plan, task: Task, briefing: Briefing, reply: int, count_tokens: CountTokens
) -> tuple[Briefing, int]:
    """Where words take more tokens than was planned for, what is handed over is shortened."""
    while (tokens := await count_tokens(prompt_of(plan, task, briefing))) + reply > plan.context_tokens:
        if briefing.summary or briefing.tail:
            briefing = replace(briefing, summary=_shorter(briefing.summary), tail=_shorter(briefing.tail))
        elif briefing.part and not plan.parts:
            briefing = replace(briefing, part="")
        else:
            raise _too_large(plan, tokens + reply)
    return briefing, tokens


def _shorter(text: str) -> str:
    return tail_of(text, count_words(text) * 3 // 4) if count_words(text) > 1 else ""


async def _with_notes(
    draft: Draft, bare: Briefing, memories: Sequence[str], sizes: tuple[int, int], count_tokens: CountTokens
) -> tuple[Briefing, int]:
    plan, (bare_tokens, reply) = draft.plan, sizes
    limit = min(plan.context_tokens - reply, bare_tokens + _MAX_NOTE_TOKENS)
    room = (limit - bare_tokens) * _BYTES_PER_TOKEN
    while room > 0:
        briefing = _noted(draft, bare, memories, room)
        if briefing == bare:
            break
        tokens = await count_tokens(prompt_of(plan, draft.next_task, briefing))
        if tokens <= limit:
            return briefing, tokens
        room *= min((limit - bare_tokens) / (tokens - bare_tokens), 0.95)
    return bare, bare_tokens


@dataclass
class _Room:
    size: float
    taken: set[int] = field(default_factory=set)

    def take(self, sentences: Iterable[Sentence], share: float) -> list[Sentence]:
        """As many as fit in this share of what is left."""
        allowed, found = self.size * share, []
        for sentence in sentences:
            cost = len(str(sentence).encode()) + 3
            if sentence.id not in self.taken and cost <= allowed:
                found.append(sentence)
                self.taken.add(sentence.id)
                allowed, self.size = allowed - cost, self.size - cost
        return found


def _noted(draft: Draft, bare: Briefing, memories: Sequence[str], size: float) -> Briefing:
    """First what the coming part is about, then loose ends and what the tail is about, then the latest."""
    own: list[str] = []
    for memory in map(one_line, memories):
        own += [memory] * (len("".join([*own, memory]).encode()) <= size / 3)
    room = _Room(size - len("".join(own).encode()))
    if not draft.is_full:
        return replace(bare, memories=own)
    ledger, in_view = draft.ledger, re.sub(r"\s+", " ", f"{bare.summary} {bare.tail}")
    focus, near = (
        [one for one in ledger.bearing_on(text)[:_CANDIDATES] if one.text not in in_view]
        for text in (f"{bare.direction} {draft.part.text if draft.part else ''}", bare.tail)
    )
    facts = room.take((one for one in focus if one.kind), _FOCUS_SHARE)
    plain = [one for one in (*focus, *near) if not one.kind and one.segment < len(draft.segments)]
    recalled = room.take(plain[:_MAX_PASSAGES], _PASSAGE_SHARE / (1 - _FOCUS_SHARE))
    loose = [*ledger.loose_ends[:_LOOSE_ENDS], *ledger.loose_ends[-_LOOSE_ENDS:]]
    latest = ledger.sentences[: -_CANDIDATES - 1 : -1]
    for sentences, share in (
        (loose, 0.4 if draft.next_task == "segment" else 1),
        ([*near, *focus, *latest], 1),
    ):
        facts += room.take((one for one in sentences if one.kind and one.text not in in_view), share)
    facts.sort(key=lambda one: one.id)
    return replace(bare, facts=list(map(str, facts)), passages=_passages(recalled), memories=own)


def _passages(sentences: list[Sentence]) -> list[str]:
    """Sentences that stood together are joined again."""
    passages: list[str] = []
    last_id = -2
    for sentence in sorted(sentences, key=lambda one: one.id):
        if sentence.id == last_id + 1:
            passages[-1] += f" {sentence.text}"
        else:
            passages.append(str(sentence))
        last_id = sentence.id
    return passages


def _too_large(plan: Plan, needed: int) -> MemtuiError:
    return MemtuiError(
        f"A step needs about {needed:,} tokens and the context budget is {plan.context_tokens:,}. "
        "Shorten the prompt, the pins, the segments, the summary or the tail, or raise the budget."
    )

"""The method: write a segment, summarize all so far, and go on from the prompt, the summary and the tail."""

import time
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import asdict, dataclass, replace

from memtui.errors import MemtuiError
from memtui.models.chat import ChatModel, ModelError, Request, estimate_tokens
from memtui.store import runs
from memtui.store.database import Store
from memtui.store.runs import RunRow, Step
from memtui.text import clean, count_words
from memtui.writer.draft import Draft, longest_segment
from memtui.writer.plan import Plan
from memtui.writer.prompts import MAX_ATTEMPTS, scaffolding, segment_prompt, summary_prompt
from memtui.writer.seams import condensed, prose_of, sentence_keys, tail_of, whole_sentences

_TOKENS_PER_WORD = 1.6


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    plan: Plan
    drafts: list[Draft]

    @property
    def is_finished(self) -> bool:
        return all(draft.is_finished for draft in self.drafts)


@dataclass(frozen=True, slots=True)
class Streaming:
    """The draft's next step, as far as it has come."""

    draft: Draft
    text: str

    @property
    def is_summary(self) -> bool:
        return self.draft.next_kind == "summary"

    @property
    def words(self) -> int:
        """The length of the whole text so far."""
        return self.draft.words + (0 if self.is_summary else count_words(self.text))


@dataclass(frozen=True, slots=True)
class Stored:
    """A step is finished, on disk, and part of the draft."""

    draft: Draft
    step: Step


Listener = Callable[[Streaming | Stored], None]


class Writer:
    def __init__(self, store: Store, model: ChatModel) -> None:
        self._store = store
        self._model = model

    async def start(self, plan: Plan, folder: str | None = None) -> Run:
        plan = replace(plan, prompt=clean(plan.prompt).strip(), pins=[clean(fact) for fact in plan.pins])
        _check_fit(plan)
        async with self._store.write() as db:
            run_id = await runs.add(db, asdict(plan), self._model.label, folder, time.time())
        return Run(run_id, plan, [Draft(plan, method) for method in plan.methods])

    async def past_runs(self, limit: int, folder: str | None = None) -> list[RunRow]:
        async with self._store.read() as db:
            return await runs.newest(db, limit, folder)

    async def reopen(self, row: RunRow) -> Run:
        async with self._store.read() as db:
            steps = await runs.steps(db, row.id)
        plan = Plan(**row.plan)
        return Run(row.id, plan, [Draft(plan, method, steps) for method in plan.methods])

    async def write(self, run: Run, listener: Listener) -> None:
        """Carry the run on from its last finished step to its end."""
        for draft in run.drafts:
            failures = 0
            while not draft.is_finished:
                step = await self._next_step(draft, failures, listener)
                async with self._store.write() as db:
                    await runs.add_step(db, run.id, step)
                draft.add(step)
                listener(Stored(draft, step))
                failures = failures + 1 if step.kind == "rejected" else 0
                if failures == MAX_ATTEMPTS:
                    raise ModelError(
                        f"{self._model.label} gave no new text in {MAX_ATTEMPTS} tries in a row."
                    )

    async def _next_step(self, draft: Draft, attempt: int, listener: Listener) -> Step:
        plan, kind = draft.plan, draft.next_kind
        wanted, most = draft.lengths()
        listener(Streaming(draft, ""))
        prompt, prompt_tokens = await self._fitted_prompt(draft, attempt, wanted, _reply_tokens(most))
        # A retry with the same seed would give the same reply.
        seed = None if plan.seed is None else plan.seed + len(draft.steps)
        request = Request(prompt, _reply_tokens(most), plan.temperature, seed)
        said_before = () if kind == "summary" else draft.sentences
        echoes = set(sentence_keys(scaffolding(prompt)))
        reply = text = ""
        async with aclosing(self._model.stream(request)) as pieces:
            async for piece in pieces:
                reply += piece
                text = prose_of(reply, said_before, echoes)
                listener(Streaming(draft, text))
                if count_words(text) > most:
                    break
        text = whole_sentences(text, most)
        if kind == "summary":
            text = condensed(text, wanted)
        return Step(
            draft.method, kind if count_words(text) else "rejected", prompt, clean(reply), text, prompt_tokens
        )

    async def _fitted_prompt(
        self, draft: Draft, attempt: int, words: int, reply_tokens: int
    ) -> tuple[str, int]:
        """Where words take more tokens than was planned for, what is handed over is shortened."""
        plan, kind = draft.plan, draft.next_kind
        summary, latest = draft.summary, draft.segments[-1] if kind == "summary" else draft.tail
        while True:
            if kind == "summary":
                prompt = summary_prompt(plan, summary, latest)
            else:
                prompt = segment_prompt(
                    plan,
                    summary,
                    latest,
                    words,
                    is_first=not draft.segments,
                    is_last=kind == "ending",
                    attempt=attempt,
                )
            tokens = await self._model.count_tokens(prompt)
            if tokens + reply_tokens <= plan.context_tokens:
                return prompt, tokens
            if not summary and not latest:
                raise _too_large(plan, tokens + reply_tokens)
            summary, latest = (
                tail_of(text, count_words(text) * 3 // 4) if count_words(text) > 1 else ""
                for text in (summary, latest)
            )


def _reply_tokens(words: int) -> int:
    return int(words * _TOKENS_PER_WORD) + 16


def _check_fit(plan: Plan) -> None:
    longest = longest_segment(plan)
    frame = estimate_tokens(segment_prompt(plan, "…", "…", longest, is_first=False, is_last=True))
    needed = frame + _reply_tokens(
        plan.summary_words + longest + max(plan.tail_words, 2 * plan.summary_words)
    )
    if needed > plan.context_tokens:
        raise _too_large(plan, needed)


def _too_large(plan: Plan, needed: int) -> MemtuiError:
    return MemtuiError(
        f"A step needs about {needed:,} tokens and the context budget is {plan.context_tokens:,}. "
        "Shorten the prompt, the segments, the summary or the tail, or raise the budget."
    )

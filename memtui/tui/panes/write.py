"""Write: the growing text beside its handoffs."""

from itertools import accumulate

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static
from textual.worker import Worker

from memtui.errors import MemtuiError
from memtui.text import count_words, counted, date, one_line
from memtui.tui.dialogs import Choose
from memtui.tui.display import MUTED, copy_out, explain, lines, plain, toast
from memtui.tui.panes.pane import Pane
from memtui.tui.widgets.feed import Feed
from memtui.tui.widgets.fields import Line
from memtui.writer.plan import DEFAULTS, Plan
from memtui.writer.writer import Run, Stored, Streaming

_REDRAW_SECONDS = 0.05
_PAST_RUNS = 100
_TEXT_HINT = (
    "Type what to write and press enter. "
    "The text is written in segments, so it can be longer than the model's context."
)
_HANDOFF_HINT = (
    "After each segment the model summarizes all so far. "
    "The next segment sees only the prompt, that summary and the last lines."
)


class WritePane(Pane):
    BINDINGS = [
        Binding(
            "ctrl+r",
            "pause_or_resume",
            "Pause/resume",
            id="write.pause",
            tooltip="Pause the run, or resume it",
        ),
        Binding("ctrl+y", "copy", "Copy", id="write.copy", tooltip="Copy the text"),
        Binding("ctrl+o", "open", "Open", id="write.open", tooltip="Open an earlier run"),
        Binding(
            "escape",
            "switch",
            "Prompt/text",
            show=False,
            id="write.switch",
            tooltip="Move between the prompt and the text",
        ),
    ]

    _run: Run | None = None
    _writing: Worker[None] | None = None
    _undrawn: Streaming | None = None

    def compose(self) -> ComposeResult:
        self._prompt = Line("A story about a lighthouse keeper who finds a map", id="prompt")
        self._words = Line("", id="words", value=str(DEFAULTS.words))
        self._text, self._handoffs = Feed("prose"), Feed("handoffs")
        self._problem = Static(id="problem")
        titles = {
            self._prompt: "Prompt",
            self._words: "Words",
            self._text: "Text",
            self._handoffs: "Handoffs",
        }
        for widget, title in titles.items():
            widget.border_title = title
        yield Horizontal(self._prompt, self._words, id="order")
        yield self._problem
        yield Horizontal(self._text, self._handoffs)

    def on_mount(self) -> None:
        self._text.reset([plain((_TEXT_HINT, MUTED))])
        self._handoffs.reset([plain((_HANDOFF_HINT, MUTED))])

    def enter(self) -> None:
        self.screen.set_focus(self._prompt)

    def reload(self) -> None:
        """A run changes only through this pane."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "pause_or_resume":
            return self._run is not None and not self._run.is_finished
        return action != "copy" or self._run is not None

    def on_input_submitted(self) -> None:
        try:
            self._require_idle()
            words = self._words.value.strip().replace(",", "")
            if not words.isdecimal() or len(words) > 9:
                raise MemtuiError("Words must be a whole number, such as 600.")
            self._writing = self._write(Plan(self._prompt.text, int(words)))
        except MemtuiError as error:
            toast(self, str(error), "warning")

    def action_pause_or_resume(self) -> None:
        if self._writing and not self._writing.is_finished:
            self._writing.cancel()
        elif self._run:
            self._writing = self._write(self._run)

    def action_switch(self) -> None:
        self.screen.set_focus(self._text if self._prompt.has_focus else self._prompt)

    @work(group="copy", exit_on_error=False)
    async def action_copy(self) -> None:
        if self._run:
            draft = self._run.drafts[0]
            outcome = await copy_out(self, draft.text)
            toast(self, f"{outcome} {counted(draft.words, 'word')}.")

    @work(group="open", exclusive=True, exit_on_error=False)
    async def action_open(self) -> None:
        self._require_idle()
        rows = await self.workspace.writer.past_runs(_PAST_RUNS)
        if not rows:
            raise MemtuiError("Nothing has been written yet.")
        choices = [
            plain((f"{date(row.started_at):>11}  ", MUTED), one_line(row.plan["prompt"])) for row in rows
        ]
        chosen = await self.app.push_screen_wait(Choose("Earlier runs", choices))
        if chosen is not None:
            self._show(await self.workspace.writer.reopen(rows[chosen]))

    def _require_idle(self) -> None:
        if self._writing and not self._writing.is_finished:
            raise MemtuiError("A text is being written. Pause it first with ctrl+r.")

    @work(group="write", exit_on_error=False)
    async def _write(self, work_order: Plan | Run) -> None:
        writer = self.workspace.writer
        run = await writer.start(work_order) if isinstance(work_order, Plan) else work_order
        if run is not self._run:
            self._show(run)
        self._problem.display = False
        redrawing = self.set_interval(_REDRAW_SECONDS, self._draw_stream)
        try:
            with self.activity.job("Writing"):
                await writer.write(run, self._follow)
        except MemtuiError as error:
            self._problem.update(plain(f"{explain(error)} Press ctrl+r to try again."))
            self._problem.display = True
        else:
            toast(self, f"The text is finished: {counted(run.drafts[0].words, 'word')}.")
        finally:
            redrawing.stop()
            self._undrawn = None
            if self.is_attached:
                self._text.drop_unfinished()
                self._handoffs.drop_unfinished()
                self._show_state(run)

    def _follow(self, event: Streaming | Stored) -> None:
        draft = event.draft
        if draft.method != "with-summary":
            return
        self._undrawn = event if isinstance(event, Streaming) else None
        if isinstance(event, Stored) and event.step.kind == "summary":
            self._handoffs.finish(_handoff(len(draft.summaries), draft.words, draft.summary))
        elif isinstance(event, Stored) and event.step.kind != "rejected":
            self._text.finish(_segment(len(draft.segments), event.step.text))

    def _draw_stream(self) -> None:
        """A fast server sends more pieces than are worth drawing, so only the latest is."""
        event, self._undrawn = self._undrawn, None
        if event is None:
            return
        draft, words = event.draft, event.words
        self._handoffs.border_subtitle = f"{len(draft.summaries)} made"
        if event.is_summary:
            self._handoffs.grow(_handoff(len(draft.segments), words, f"{event.text} ▌"))
        else:
            self._text.grow(_segment(len(draft.segments) + 1, f"{event.text} ▌"))
        self._text.border_subtitle = f"{words:,} of {draft.plan.words:,} words"

    def _show(self, run: Run) -> None:
        self._run, draft = run, run.drafts[0]
        self._problem.display = False
        self._text.border_title = plain(one_line(run.plan.prompt))
        self._text.reset([_segment(number, text) for number, text in enumerate(draft.segments, start=1)])
        totals = accumulate(map(count_words, draft.segments))
        self._handoffs.reset(
            [_handoff(n, *pair) for n, pair in enumerate(zip(totals, draft.summaries, strict=False), start=1)]
        )
        self._show_state(run)

    def _show_state(self, run: Run) -> None:
        words = run.drafts[0].words
        state = (
            f"Finished, {counted(words, 'word')}"
            if run.is_finished
            else f"Paused at {words:,} of {run.plan.words:,} words"
        )
        self._text.border_subtitle = state
        self._handoffs.border_subtitle = f"{len(run.drafts[0].summaries)} made"
        self.refresh_bindings()


def _segment(number: int, text: str) -> Content:
    return lines(plain((f"Segment {number}", MUTED)), plain(text.lstrip()))


def _handoff(number: int, words: int, summary: str) -> Content:
    return lines(
        plain((f"Handoff {number}", "bold $text-accent"), (f" after {words:,} words", MUTED)),
        plain(summary.lstrip()),
    )

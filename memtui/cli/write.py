"""The command that writes a long text."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from memtui.cli.common import json_option, show, show_progress, warn, with_workspace
from memtui.errors import MemtuiError
from memtui.text import counted
from memtui.workspace import Workspace
from memtui.writer import output
from memtui.writer.plan import DEFAULTS, Plan
from memtui.writer.writer import Run, Stored, Streaming


def _number(name: str, meaning: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    default = getattr(DEFAULTS, name.removeprefix("--").replace("-", "_"))
    return click.option(name, default=default, show_default=True, metavar="N", help=meaning)


@click.command(short_help="Write a text longer than the model's context.")
@click.argument("prompt", required=False)
@click.option(
    "--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="Where the files go."
)
@_number("--words", "Length of the whole text.")
@_number("--segment-words", "Length of each segment.")
@_number("--summary-words", "Most words in a summary.")
@_number("--tail-words", "Most words of the text's end to hand over.")
@_number("--context-tokens", "Most tokens in a prompt and its reply.")
@_number("--temperature", "How freely the model chooses words, from 0 to 2.")
@click.option(
    "--seed", type=click.IntRange(0, 2**31), metavar="N", help="Makes a run repeatable, if the model can."
)
@click.option(
    "--pin", "pins", multiple=True, metavar="FACT", help="A fact for every segment's prompt. Repeatable."
)
@click.option("--no-baseline", is_flag=True, help="Leave out the second text, written without summaries.")
@click.option("--resume", is_flag=True, help="Go on with the run in DIR, under its own settings.")
@json_option
@with_workspace
async def write(workspace: Workspace, out: Path, resume: bool, as_json: bool, **wishes: Any) -> None:
    """Write a text about PROMPT in segments, handing a summary from each to the next.

    DIR gets with-summary.txt, without-summary.txt for comparison, and a .log of each one's prompts.
    """
    run = await (_reopen if resume else _start)(workspace, out, wishes)

    def follow(event: Streaming | Stored) -> None:
        draft = event.draft
        if isinstance(event, Streaming):
            doing = ", summarizing" if event.is_summary else ""
            show_progress(f"{draft.method}: {event.words:,}/{run.plan.words:,} words{doing}", fleeting=True)
            return
        output.append_step(out, event.step)
        if event.step.kind == "summary":
            warn(f"Handoff {len(draft.summaries)}, after {draft.words:,} words: {draft.summary}")

    try:
        await workspace.writer.write(run, follow)
    except MemtuiError as error:
        if any(draft.steps for draft in run.drafts):
            raise MemtuiError(f"{error} What was finished is kept; go on with --resume.") from error
        raise
    _report(run, workspace.chat_model.label, out, as_json)


async def _start(workspace: Workspace, out: Path, wishes: dict[str, Any]) -> Run:
    if wishes["prompt"] is None:
        raise click.UsageError("Give a PROMPT, or --resume.")
    has_baseline = not wishes.pop("no_baseline")
    plan = Plan(**wishes, has_baseline=has_baseline)
    output.prepare_folder(out, plan)
    return await workspace.writer.start(plan, output.folder_name(out))


async def _reopen(workspace: Workspace, out: Path, wishes: dict[str, Any]) -> Run:
    rows = await workspace.writer.past_runs(1, output.folder_name(out))
    if not rows:
        raise MemtuiError(f"The store {workspace.store.name} has no run that was written to {out}.")
    context = click.get_current_context()
    if any(context.get_parameter_source(name) is ParameterSource.COMMANDLINE for name in wishes):
        warn("A resumed run keeps the prompt and settings that it was started with.")
    run = await workspace.writer.reopen(rows[0])
    output.catch_up(out, run)
    return run


def _report(run: Run, model: str, out: Path, as_json: bool) -> None:
    figures = {
        draft.method.replace("-", "_"): {
            "file": str(out / f"{draft.method}.txt"),
            "words": draft.words,
            "segments": len(draft.segments),
            "handoffs": len(draft.summaries),
            "max_prompt_tokens": max(step.prompt_tokens for step in draft.steps),
        }
        for draft in run.drafts
    }
    lines = [
        f"{out / draft.method}.txt: {counted(draft.words, 'word')}, "
        f"{counted(len(draft.segments), 'segment')}, {counted(len(draft.summaries), 'handoff')}"
        for draft in run.drafts
    ]
    show(as_json, {"id": run.id, "model": model, **figures}, lines)

"""The evaluations of answers and of recall, and the commands that judge and compare their runs."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from memtui import __version__
from memtui.cli.common import (
    INTERRUPTED,
    current_settings,
    json_option,
    settings_options,
    show,
    show_progress,
    warn,
)
from memtui.settings import THROWAWAY_STORE
from memtui.stopping import stoppable
from memtui.text import counted
from memtui.workspace import Workspace, open_workspace

# The harness is imported within each command, because it would slow the start of every other.
if TYPE_CHECKING:
    from memtui.evals.results import EvalName, RunFolder

_FOLDER = click.Path(file_okay=False, path_type=Path)
_CHANGES_SHOWN = 20
_PROGRESS_LINES_IN_A_LOG = 20

_judge_option = click.option(
    "--judge",
    type=click.Choice(["string", "model"]),
    default="string",
    help="Judge by string (the default), or by the chat model.",
)


def _run_options(command: Callable[..., None]) -> Callable[..., None]:
    for decorate in (
        settings_options,
        json_option,
        click.option("--restart", is_flag=True, help="Replace the run that is in the folder."),
        click.option("--baseline", is_flag=True, help="Give the text and questions to the chat model alone."),
        click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the first N questions."),
        click.option(
            "--out", type=_FOLDER, metavar="DIR", help="For the results [eval-results/FILE's name]."
        ),
        click.argument("file", type=click.Path(dir_okay=False, path_type=Path)),
    ):
        command = decorate(command)
    return command


@click.command(short_help="Answer the stories of a bAbI task.")
@_run_options
@_judge_option
@click.option("--rename", type=int, metavar="SEED", help="Replace every name, kind, colour and place.")
def babi(**options: Any) -> None:
    """Tell each story in FILE to an empty store, and ask its questions. Running it again resumes."""
    _with_models(lambda models: _evaluate(models, "babi", **options))


@click.command("int", short_help="Answer NARS-GPT's INT questions.")
@_run_options
@_judge_option
def int_(**options: Any) -> None:
    """Go through the table in FILE as one chat. Running it again resumes."""
    _with_models(lambda models: _evaluate(models, "int", **options))


@click.command(short_help="Search LoCoMo's conversations.")
@_run_options
def locomo(**options: Any) -> None:
    """Import each conversation in FILE, and search it for its questions. Running it again resumes.

    A question scores the share of its evidence turns that are among the first ten results.
    """
    _with_models(lambda models: _evaluate(models, "locomo", **options))


@click.command(short_help="Answer LongMemEval's questions about past chats.")
@_run_options
@_judge_option
@click.option("--kept", is_flag=True, help="Keep the user's turns as memories, and import nothing.")
def longmemeval(**options: Any) -> None:
    """Import each history in FILE into an empty store, and ask its question. Running it again resumes.

    A question is asked as on its own date. Where the history does not tell, no answer is the right one.
    """
    if options["kept"] and options["baseline"]:
        raise click.UsageError("The baseline has no memories. Give --kept or --baseline, not both.")
    _with_models(lambda models: _evaluate(models, "longmemeval", **options))


@click.command("judge", short_help="Judge the answers of a run again.")
@click.argument("folder", metavar="DIR", type=_FOLDER)
@_judge_option
@json_option
@settings_options
def judge_(folder: Path, judge: str, as_json: bool) -> None:
    """Judge the answers in DIR, and write its scores again. Nothing is generated."""
    from memtui.evals.results import RunFolder

    _with_models(lambda models: _judge(models, RunFolder(folder), judge, as_json))


@click.command(short_help="Compare two runs.")
@click.argument("first", type=_FOLDER)
@click.argument("second", type=_FOLDER)
@json_option
def compare(first: Path, second: Path, as_json: bool) -> None:
    """Score the runs in two folders on the questions they share, and list what SECOND does otherwise."""
    from memtui.evals import comparing
    from memtui.evals.results import RunFolder

    found = comparing.compare(RunFolder(first), RunFolder(second))
    lines = [*_score_lines(first, found["First"]), *_score_lines(second, found["Second"])]
    for side in ("Better", "Worse"):
        lines.append(f"{side} in {second}: {counted(len(found[side]), 'question')}")
        lines += [
            f"  {one['id']} {one['input']} {one['first'] or 'unknown'} → {one['second'] or 'unknown'}"
            for one in found[side][:_CHANGES_SHOWN]
        ]
    show(as_json, found, lines)


def _with_models(work: Callable[[Workspace], Awaitable[None]]) -> None:
    async def run() -> None:
        settings = replace(current_settings(), db=THROWAWAY_STORE)
        opening = open_workspace(settings, lambda role, status: show_progress(status) if status else None)
        async with stoppable(opening) as models:
            await work(models)

    try:
        asyncio.run(run())
    except KeyboardInterrupt:
        warn("Stopped. The results so far are written, and the same command resumes.")
        raise click.exceptions.Exit(INTERRUPTED) from None


async def _evaluate(
    models: Workspace,
    name: "EvalName",
    *,
    file: Path,
    out: Path | None,
    limit: int | None,
    baseline: bool,
    restart: bool,
    as_json: bool,
    judge: str = "string",
    rename: int | None = None,
    kept: bool = False,
) -> None:
    from memtui.evals import renaming, running
    from memtui.evals.results import RunFolder

    exam = running.read_exam(name, file)
    label = file.stem
    if baseline:
        label += "-baseline"
    if kept:
        label += "-kept"
    if rename is not None:
        exam, label = renaming.renamed(exam, rename), f"{label}-renamed-{rename}"
    folder = RunFolder(out or Path("eval-results", label))
    generation = running.Generation(models, name, exam, folder, baseline, __version__, is_kept=kept)
    if answered := generation.open(restart=restart):
        warn(f"Resuming {folder.path}, which has {counted(answered, 'answer')}.")
    await generation.generate(limit, _meter("Answered"))
    await _judge(models, folder, judge, as_json)


async def _judge(models: Workspace, folder: "RunFolder", judge: str, as_json: bool) -> None:
    from memtui.evals import judging
    from memtui.evals.results import scores

    name = await judging.judge(folder, models.chat_model if judge == "model" else None, _meter("Judged"))
    verdicts = folder.verdicts()
    for warning in list(dict.fromkeys(text for one in verdicts for text in one.warnings))[:_CHANGES_SHOWN]:
        warn(f"Warning: {warning}")
    found = scores(folder.run(), name, verdicts)
    show(as_json, found | {"Folder": str(folder.path)}, _score_lines(folder.path, found))


def _meter(verb: str) -> Callable[[int, int], None]:
    def report(done: int, total: int) -> None:
        step = max(1, total // _PROGRESS_LINES_IN_A_LOG)
        show_progress(f"{verb} {done:,}/{total:,}", fleeting=done % step != 0)

    return report


def _score_lines(folder: Path, scores: dict[str, Any]) -> list[str]:
    def figures(tally: dict[str, Any]) -> str:
        counts = f"{tally['Correct']:,} correct, {tally['Incorrect']:,} incorrect"
        if "Wrong" in tally:
            counts += f", of which {tally['Wrong']:,} answered wrongly"
        return f"{tally['Ratio']:.1%} ({counts})"

    return [
        f"{folder}: {figures(scores)}",
        *(f"  {name}: {figures(tally)}" for name, tally in scores["Groups"].items()),
        f"  Reader: {scores['Reader']}. Model: {scores['Model']}. Judge: {scores['Judge']}.",
    ]


COMMANDS = (babi, int_, locomo, longmemeval, judge_, compare)

"""The import command."""

import asyncio
import shutil
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

import click

from memtui.cli.common import (
    INTERRUPTED,
    PATH,
    json_option,
    piped_bytes,
    show,
    show_progress,
    warn,
    with_workspace,
)
from memtui.clipboard import read_clipboard
from memtui.errors import MemtuiError
from memtui.text import clean, counted
from memtui.workspace import Workspace

if TYPE_CHECKING:
    from memtui.sessions.exports import InputFile
    from memtui.sessions.importer import ImportReport


@click.command("import", short_help="Queue conversations from chat exports or transcripts.")
@click.argument("paths", metavar="[PATH]...", type=PATH, nargs=-1)
@click.option("--clipboard", is_flag=True, help="Import the text on the clipboard.")
@json_option
@with_workspace
async def import_(workspace: Workspace, paths: tuple[str, ...], clipboard: bool, as_json: bool) -> None:
    """Queue the conversations in each PATH: a file, a folder or a zip. A PATH of - reads standard input.

    Reads ChatGPT, Claude.ai, Claude Code, Codex, Gemini Takeout, Gemini CLI, Google AI Studio, Cursor,
    Copilot Chat, aider, Grok, DeepSeek, LibreChat, Open WebUI, OpenAI-style messages, ShareGPT, transcripts
    in text or Markdown, and folders of Markdown notes. Importing again adds only what is new.
    """
    # Imported here, because the other commands need none of the readers and would start later.
    from memtui.sessions.files import in_all, pasted_file

    if not paths and not clipboard:
        raise click.UsageError("Give a PATH, - for standard input, or --clipboard.")
    with ExitStack() as stack:
        inputs = [_piped_file(stack) if path == "-" else Path(path) for path in dict.fromkeys(paths)]
        if clipboard:
            inputs.append(pasted_file(await read_clipboard(), "The clipboard"))
        try:
            report = await workspace.import_all(in_all(inputs), _show_progress)
        except asyncio.CancelledError:
            warn("Stopped. What was stored stays, and importing again adds the rest.")
            raise click.exceptions.Exit(INTERRUPTED) from None
    _warn_of(report)
    show(as_json, _counts(report), [str(report)])


@click.command(short_help="Follow folders, so that their new messages reach the queue.")
@click.argument("folders", metavar="[FOLDER]...", type=PATH, nargs=-1)
@click.option("--stop", is_flag=True, help="Stop following each FOLDER. What came from it stays.")
@click.option("--now", is_flag=True, help="Import what is new in all the followed folders.")
@json_option
@with_workspace
async def follow(
    workspace: Workspace, folders: tuple[str, ...], stop: bool, now: bool, as_json: bool
) -> None:
    """Import each FOLDER and follow it, or list the folders that are followed.

    While the app is open, what is new in a followed folder reaches the queue by itself.
    """
    if stop and not folders:
        raise click.UsageError("Give the FOLDER to stop following.")
    following, chosen = workspace.following, []
    for folder in map(Path, folders):
        if stop:
            await following.stop(folder)
        else:
            chosen.append(await following.follow(folder))
    listed, lines, has_failed = [], [], False
    for folder in await following.folders():
        fields: dict[str, object] = {"folder": clean(str(folder))}
        line = str(fields["folder"])
        if now or folder in chosen:
            try:
                report = await following.catch_up(folder, _show_progress)
            except MemtuiError as error:
                warn(clean(str(error)))
                has_failed = True
            else:
                _warn_of(report)
                fields, line = fields | _counts(report), f"{line}: {report}"
        listed.append(fields)
        lines.append(line)
    show(as_json, listed, lines or ["No folder is followed."])
    if has_failed:
        raise click.exceptions.Exit(1)


def _warn_of(report: "ImportReport") -> None:
    for reason in report.reasons:
        warn(f"Skipped {reason}")
    if unexplained := report.skipped - len(report.reasons):
        warn(f"Skipped {unexplained:,} more.")
    for note in report.notes:
        warn(note)


def _counts(report: "ImportReport") -> dict[str, int]:
    return {name: getattr(report, name) for name in ("conversations", "messages", "skipped", "suggestions")}


def _piped_file(stack: ExitStack) -> "InputFile":
    """Copy standard input to a file, because a zip cannot be read from a pipe."""
    from memtui.sessions.exports import InputFile

    # Waiting for the pipe changes what Ctrl+C does.
    handler = signal.getsignal(signal.SIGINT)
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(piped_bytes(), copy)
    signal.signal(signal.SIGINT, handler)
    size = copy.tell()
    copy.seek(0)
    return InputFile("standard input", PurePath("standard input"), size, lambda: copy)


def _show_progress(report: "ImportReport") -> None:
    show_progress(f"Importing: {report.share or 0:.0%}, {counted(report.messages, 'message')}", fleeting=True)

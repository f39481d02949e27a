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
from memtui.text import counted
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

    Reads ChatGPT, Claude.ai, Claude Code, Codex, Gemini Takeout, Open WebUI, OpenAI-style messages,
    ShareGPT, and transcripts in text or Markdown. Importing again adds only what is new.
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
    for reason in report.reasons:
        warn(f"Skipped {reason}")
    if unexplained := report.skipped - len(report.reasons):
        warn(f"Skipped {unexplained:,} more.")
    for note in report.notes:
        warn(note)
    counted_fields = ("conversations", "messages", "skipped", "suggestions")
    show(as_json, {name: getattr(report, name) for name in counted_fields}, [str(report)])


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

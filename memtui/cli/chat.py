"""The chat, line by line."""

import signal
import sys
from collections.abc import Iterator
from contextlib import suppress

import click

from memtui.cli import replies
from memtui.cli.common import json_option, piped_text, show, with_workspace
from memtui.errors import MemtuiError, StoreError
from memtui.memory.chat import Chat
from memtui.memory.replies import Piece, Remark, Reply
from memtui.workspace import Workspace


@click.command(short_help="Chat with memory, line by line.")
@json_option
@with_workspace
async def chat(workspace: Workspace, as_json: bool) -> None:
    """Read lines from standard input: statements, questions, goals (!), Narsese and commands.

    The line *help lists the commands.
    """
    conversation = Chat(workspace.mind)
    for line in _typed_lines() if sys.stdin.isatty() and sys.stdout.isatty() else piped_text():
        parts: list[Reply] = []
        try:
            if line.strip():
                async for reply in conversation.respond(line):
                    parts += [] if isinstance(reply, Piece) else [reply]
                    if not as_json:
                        _print(reply, conversation.shows_narsese)
        except MemtuiError as error:
            # What the line did before it failed stays done, so it is reported too.
            done = {"parts": [replies.line_json([part]) for part in parts]} if parts else {}
            told = f"{error} Not saved: {line.strip()}" if isinstance(error, StoreError) else str(error)
            show(as_json, {"error": told} | done, [f"Error: {told}"])
        else:
            show(as_json, replies.line_json(parts) if parts else {"output": ""}, [])


def _typed_lines() -> Iterator[str]:
    # Importing it gives `input` line editing, and earlier lines on the up arrow.
    import readline  # noqa: F401

    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(EOFError):
        while True:
            yield input("› ")


def _print(reply: Reply | Piece, with_narsese: bool) -> None:
    if isinstance(reply, Piece):
        click.echo(reply.text, nl=False)
    elif isinstance(reply, Remark) and reply.was_streamed:
        show(False, None, ["", *replies.texts(reply.lines[1:])])
    else:
        show(False, None, replies.as_lines(reply, with_narsese=with_narsese))

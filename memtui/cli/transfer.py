"""Commands that take memory elsewhere, and bring it back."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

import click

from memtui.cli.common import PATH, json_option, piped_text, show, show_progress, warn, with_workspace
from memtui.clipboard import write_clipboard
from memtui.errors import MemtuiError, StoreError
from memtui.text import decoded
from memtui.workspace import Workspace

_FORMS = {".md": "markdown", ".markdown": "markdown", ".nal": "narsese"}
_progress = partial(show_progress, fleeting=True)


@click.command(short_help="Write the whole store, or notes from it, to a file.")
@click.argument("file", type=PATH)
@click.option(
    "--as",
    "form",
    type=click.Choice(["store", "markdown", "narsese"]),
    help="Everything, for restore; the memories that hold (FILE.md); or the beliefs (FILE.nal).",
)
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="As markdown, only memories with this tag.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@json_option
@with_workspace
async def export(
    workspace: Workspace, file: str, form: str | None, tags: tuple[str, ...], force: bool, as_json: bool
) -> None:
    """Write to FILE, which only you can read. A FILE of - is standard output."""
    from memtui.memory import drafting, notes, transfer

    form = form or _FORMS.get(Path(file).suffix.lower(), "store")
    if tags and form != "markdown":
        raise click.UsageError("--tag goes with --as markdown.")
    parts = workspace.mind.parts
    with _standard_output() if file == "-" else _replacing(Path(file), force, workspace) as stream:
        if form == "store":
            counts = await transfer.export(workspace.store, stream, _progress)
        else:
            is_markdown, count = form == "markdown", 0
            lines = (
                notes.as_markdown(parts, drafting.tags_in(" ".join(tags)))
                if is_markdown
                else notes.as_narsese(parts)
            )
            async for line in lines:
                stream.write(line)
                count += not is_markdown or line.startswith("-")
            counts = {"memories" if is_markdown else "beliefs": count}
    if file != "-":
        show(as_json, counts, [f"Exported {_listed(counts)}."])


@click.command(short_help="Add what an export holds to the store.")
@click.argument("file", type=PATH)
@json_option
@with_workspace
async def restore(workspace: Workspace, file: str, as_json: bool) -> None:
    """Add what FILE holds and the store lacks. A FILE of - is standard input."""
    from memtui.memory import transfer

    try:
        with piped_text() if file == "-" else decoded(Path(file).open("rb")) as stream:  # noqa: ASYNC230
            counts = await transfer.restore(workspace.store, stream, _progress)
    except StoreError:
        raise
    except (OSError, MemtuiError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise MemtuiError(f"Nothing was restored from {file}: {cause}.") from error
    show(
        as_json,
        counts,
        [f"Restored {_listed(counts)}." if any(counts.values()) else "The store has all of it."],
    )


@click.command(short_help="Give a block of memories to paste into a chat.")
@click.argument("topic")
@click.option("--tokens", type=click.IntRange(1, 100_000), default=500, metavar="N", help="The budget (500).")
@click.option("--copy", is_flag=True, help="Also put it on the clipboard.")
@json_option
@with_workspace
async def context(workspace: Workspace, topic: str, tokens: int, copy: bool, as_json: bool) -> None:
    """Print the memories that bear on TOPIC and still hold, best first, within a token budget."""
    from memtui.memory.notes import context_block

    block = await context_block(workspace.mind.parts, topic, tokens)
    show(as_json, {"text": block.text, "memories": block.memory_ids, "tokens": block.tokens}, [block.text])
    if copy:
        await write_clipboard(block.text)
        warn("Copied.")


def _standard_output() -> AbstractContextManager[TextIO]:
    """An export is UTF-8, whatever the locale."""
    return open(sys.stdout.fileno(), "w", encoding="utf-8", newline="\n", closefd=False)


@contextmanager
def _replacing(path: Path, force: bool, workspace: Workspace) -> Iterator[TextIO]:
    """The file appears only when it is whole."""
    target = Path(os.path.realpath(path))
    if str(target).removesuffix("-wal").removesuffix("-shm") == os.path.realpath(workspace.store.name):
        raise MemtuiError(f"{path} is the store itself.")
    if target.exists() and not (force and target.is_file()):
        raise MemtuiError(f"{path} exists. Choose another name{', or give --force' * target.is_file()}.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".memtui-") as folder:
            draft = Path(folder, "export")
            draft.touch(0o600)
            with draft.open("w", encoding="utf-8", newline="\n") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
    except OSError as error:
        raise MemtuiError(f"Cannot write {path}: {error.strerror}.") from error


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items())


COMMANDS = [export, restore, context]

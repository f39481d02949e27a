"""Commands for memories and beliefs."""

import click

from memtui.cli import replies
from memtui.cli.common import ID, json_option, piped_text, show, show_progress, warn, with_workspace
from memtui.clipboard import read_clipboard
from memtui.errors import MemtuiError
from memtui.memory import describe
from memtui.memory.chat import Kept, Remark, respond
from memtui.memory.mind import MAX_CHARACTERS
from memtui.models.chat import ModelError
from memtui.store.memories import Origin
from memtui.text import counted, one_line
from memtui.workspace import Workspace

# About a minute's work. A search must not wait for a whole year of history to be embedded.
_EMBEDDED_PER_SEARCH = 2000


@click.command(short_help="Keep a memory.")
@click.argument("text", required=False)
@click.option("--clipboard", is_flag=True, help="Take the text from the system clipboard.")
@click.option(
    "--message", "message_id", type=ID, metavar="ID", help="The imported message that TEXT comes from."
)
@json_option
@with_workspace
async def remember(
    workspace: Workspace, text: str | None, clipboard: bool, message_id: int | None, as_json: bool
) -> None:
    """Keep TEXT, in English or Narsese, as a memory. A TEXT of - reads standard input."""
    if clipboard == (text is not None):
        raise click.UsageError("Give either TEXT or --clipboard.")
    if text is None:
        text = await read_clipboard()
    elif text == "-":
        text = piped_text().read(MAX_CHARACTERS + 1)
    origin: Origin = "message" if message_id else "clipboard" if clipboard else "typed"
    kept = Kept([await workspace.mind.remember(text, origin, message_id)])
    for problem in kept.memories[0].reading.problems if as_json else ():
        warn(problem)
    show(as_json, replies.as_json(kept), replies.as_lines(kept))


@click.command(short_help="Answer a question from memory.")
@click.argument("question")
@json_option
@with_workspace
async def ask(workspace: Workspace, question: str, as_json: bool) -> None:
    """Answer QUESTION, in English or Narsese, with its confidence and the memories it rests on."""
    answer = await workspace.mind.ask(question)
    show(as_json, replies.as_json(answer), replies.as_lines(answer))


@click.command(short_help="Chat with memory, line by line.")
@json_option
@with_workspace
async def chat(workspace: Workspace, as_json: bool) -> None:
    """Read lines from standard input, keeping their statements and answering their questions."""
    for line in piped_text():
        try:
            parts = [reply async for reply in respond(workspace.mind, line)] if line.strip() else [Remark("")]
        except MemtuiError as error:
            show(as_json, {"error": str(error)}, [f"Error: {error}"])
            continue
        objects = [replies.as_json(part) for part in parts]
        whole = objects[-1] | ({"parts": objects} if len(objects) > 1 else {})
        show(as_json, whole, (text for part in parts for text in replies.as_lines(part)))


@click.command(short_help="Find memories and messages.")
@click.argument("query")
@click.option("-k", "limit", type=click.IntRange(1, 10_000), default=10, metavar="N", help="How many (10).")
@click.option("--keywords", "keywords_only", is_flag=True, help="Match words only, which needs no model.")
@json_option
@with_workspace
async def search(workspace: Workspace, query: str, limit: int, keywords_only: bool, as_json: bool) -> None:
    """Find memories and imported messages by keyword and by meaning.

    A QUERY of - reads one query per line of standard input.
    """
    by_meaning = not keywords_only
    for line in piped_text() if query == "-" else [query]:
        try:
            if by_meaning:
                await _embed_backlog(workspace)
            hits = await workspace.search.find(line, limit, by_meaning=by_meaning)
        except ModelError as error:
            warn(f"Searching by keyword only. {error}")
            by_meaning = False
            hits = await workspace.search.find(line, limit, by_meaning=False)
        data = [
            {"kind": hit.kind, "id": hit.id, "text": hit.text, "score": round(hit.score, 6)} for hit in hits
        ]
        lines = [f"{hit.kind} {hit.id}: {one_line(hit.text)}" for hit in hits] or ["Nothing found."]
        show(as_json, data, [" | ".join(lines)] if query == "-" else lines)


async def _embed_backlog(workspace: Workspace) -> None:
    backlog = await workspace.search.backlog()
    await workspace.search.catch_up(
        lambda done: show_progress(f"Indexing {done:,}/{backlog:,}", fleeting=True), _EMBEDDED_PER_SEARCH
    )
    if left := await workspace.search.backlog():
        warn(f"{counted(left, 'text')} can be found by keyword only. Each search indexes more.")


@click.command(short_help="List beliefs.")
@click.argument("containing", metavar="[FILTER]", default="")
@json_option
@with_workspace
async def beliefs(workspace: Workspace, containing: str, as_json: bool) -> None:
    """List the beliefs whose English or Narsese contains FILTER, most recently changed first."""
    rows = await workspace.mind.beliefs(containing)
    data = [
        {"id": row.id, "narsese": row.narsese, "text": row.text}
        | replies.truth_json(row.frequency, row.confidence)
        | {"derived": row.is_derived}
        for row in rows
    ]
    lines = [
        f"{row.id:>4}  {row.frequency:.2f}  {row.confidence:.2f}  {row.basis:<7}  {row.text}" for row in rows
    ]
    show(as_json, data, ["  id  f     c     basis    belief", *lines] if rows else ["No beliefs found."])


@click.command(short_help="Show how a belief was reached.")
@click.argument("belief_id", type=ID)
@json_option
@with_workspace
async def why(workspace: Workspace, belief_id: int, as_json: bool) -> None:
    """Show the derivation of a belief, down to the memories it rests on."""
    explanation = await workspace.mind.why(belief_id)
    lines = map("".join, describe.why_tree(explanation))
    show(as_json, replies.tree_json(explanation.derivation, explanation.memories), lines)


@click.command(short_help="Retract a memory.")
@click.argument("memory_id", type=ID)
@json_option
@with_workspace
async def forget(workspace: Workspace, memory_id: int, as_json: bool) -> None:
    """Retract a memory, and recompute every belief that rested on it."""
    changed = await workspace.mind.forget(memory_id)
    show(as_json, {"id": memory_id, "changed": changed}, [describe.forgetting(memory_id, changed)])


COMMANDS = [remember, ask, chat, search, beliefs, why, forget]

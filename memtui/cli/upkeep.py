"""Commands that check and mend."""

import asyncio
from dataclasses import asdict

import click

from memtui.cli.common import (
    current_settings,
    json_option,
    settings_options,
    show,
    show_progress,
    with_workspace,
)
from memtui.errors import MemtuiError
from memtui.settings import settings_file
from memtui.text import counted
from memtui.workspace import Workspace


@click.command(short_help="Check the store, models, server, clipboard and reasoner.")
@json_option
@settings_options
def doctor(as_json: bool) -> None:
    """Check the set-up, and say how to mend each fault. The status is 1 if a check failed."""
    from memtui.checkup import Finding, findings
    from memtui.tui.app import check_settings

    found: list[Finding] = []

    def tell(finding: Finding) -> None:
        found.append(finding)
        if not as_json:
            lines = [f"{finding.status:<8} {finding.name:<13} {finding.detail}", " " * 23 + finding.advice]
            show(False, None, filter(str.strip, lines))

    async def check() -> None:
        try:
            check_settings(settings := current_settings())
        except MemtuiError as error:
            tell(Finding("settings", "failed", str(error)))
            return
        tell(
            Finding("settings", "ok", f"{settings_file()}{'' if settings_file().exists() else ' (none yet)'}")
        )
        async for finding in findings(settings):
            tell(finding)

    asyncio.run(check())
    show(as_json, [asdict(finding) for finding in found], [])
    if any(finding.status == "failed" for finding in found):
        raise click.exceptions.Exit(1)


@click.command(short_help="Make the store's indexes again.")
@json_option
@with_workspace
async def reindex(workspace: Workspace, as_json: bool) -> None:
    """Rebuild the indexes from the memories and sessions, and mend beliefs that lack their evidence."""
    from memtui.memory import transfer

    changed = await transfer.reindex(workspace.store)
    told = f"The indexes are rebuilt, and {counted(changed, 'belief')} changed. Texts will be embedded again."
    show(as_json, {"changed": changed}, [told])


@click.command(short_help="Index what waits to be found by meaning.")
@json_option
@with_workspace
async def index(workspace: Workspace, as_json: bool) -> None:
    """Embed every text that is not indexed yet, as the open app does. It can be stopped at any point."""
    backlog = await workspace.search.index.backlog()
    await workspace.index_in_background(
        lambda done: show_progress(f"Indexing {done:,}/{backlog:,}", fleeting=True)
    )
    show(as_json, {"indexed": backlog}, [f"Indexed {counted(backlog, 'text')}."])


COMMANDS = [doctor, index, reindex]

"""The command that serves other assistants."""

import click

from memtui.cli.common import with_workspace
from memtui.workspace import Workspace


@click.command(short_help="Serve the store to other assistants, by MCP over stdio.")
@with_workspace
async def mcp(workspace: Workspace) -> None:
    """Serve the tools search, ask, why and propose on standard input and output.

    A proposal waits among the drafts in Capture, unless the setting allow_direct_writes is true.
    """
    # Imported here, because the SDK takes most of a second.
    from memtui.mcp.stdio import serve
    from memtui.mcp.tools import server_for

    await serve(server_for(workspace))

"""MCP over stdio. The SDK's own reader has no limit on a line, and cannot be cancelled."""

import asyncio
import io
import re
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, cast

from mcp.server.mcpserver import MCPServer
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp.types import INVALID_REQUEST, ErrorData, JSONRPCError

from memtui.text import MAX_CHARACTERS, LongLine, bounded_lines

# Room for the longest text, even if JSON spells each character as a pair of escapes.
MAX_LINE_CHARACTERS = 20 * MAX_CHARACTERS
# The id of a message, if only plain fields come before it.
_ID = re.compile(
    r'\s*\{(?:\s*"\w+"\s*:\s*"[^"\\]*"\s*,)*\s*"id"\s*:\s*(?:(-?\d{1,18})|"([^"\\]{1,200})")\s*,'
)


async def serve(server: MCPServer) -> None:
    """Serve until standard input ends."""

    async def refuse(line: LongLine) -> None:
        error = ErrorData(code=INVALID_REQUEST, message=str(line))
        await replies.send(SessionMessage(JSONRPCError(jsonrpc="2.0", id=_id_in(line.start), error=error)))

    # The SDK only iterates over its input, and offers no public way to serve on streams of our own.
    async with stdio_server(stdin=cast(Any, _lines(refuse))) as (requests, replies):
        protocol = server._lowlevel_server
        await protocol.run(requests, replies, protocol.create_initialization_options())


async def _lines(refuse: Callable[[LongLine], Awaitable[None]]) -> AsyncIterator[str]:
    stream = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
    lines = bounded_lines(io.TextIOWrapper(stream, "utf-8", "replace"), MAX_LINE_CHARACTERS)
    while (line := await asyncio.to_thread(next, lines, None)) is not None:
        if isinstance(line, LongLine):
            await refuse(line)
        else:
            yield line


def _id_in(start: str) -> int | str | None:
    found = _ID.match(start[:1000])
    if not found:
        return None
    return int(found[1]) if found[1] else found[2]

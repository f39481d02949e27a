"""The system clipboard, through each platform's own program.

Clipboard libraries block without a timeout, and a clipboard's owner can hang, so the programs are run here.
"""

import asyncio
import base64
import os
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE

from memtui.errors import MemtuiError
from memtui.text import clean, decode

TIMEOUT_SECONDS = 3.0
_PASTE_INSTEAD = "Paste with your terminal's own key instead."


@dataclass(frozen=True)
class _Tool:
    read: tuple[str, ...]
    write: tuple[str, ...]
    # Windows programs pass text in a legacy code page, which base64 survives.
    speaks_base64: bool = False


_MACOS = _Tool(("pbpaste",), ("pbcopy",))
_WAYLAND = _Tool(("wl-paste", "--no-newline", "--type", "text"), ("wl-copy",))
_XCLIP = _Tool(("xclip", "-selection", "clipboard", "-out"), ("xclip", "-selection", "clipboard", "-in"))
_XSEL = _Tool(("xsel", "--clipboard", "--output"), ("xsel", "--clipboard", "--input"))
_POWERSHELL = ("powershell.exe", "-NoProfile", "-NonInteractive", "-Command")
_WINDOWS = _Tool(
    (*_POWERSHELL, "[Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes([string](Get-Clipboard -Raw)))"),
    (
        *_POWERSHELL,
        "$bytes = [Convert]::FromBase64String([Console]::In.ReadToEnd());"
        "Set-Clipboard ([Text.Encoding]::UTF8.GetString($bytes))",
    ),
    speaks_base64=True,
)


async def read_clipboard() -> str:
    tool = _find_tool()
    data = await _run(tool.read)
    try:
        text = clean(decode(base64.b64decode(data) if tool.speaks_base64 else data))
    except (MemtuiError, ValueError):
        text = ""
    if not text.strip():
        raise MemtuiError("The clipboard holds no text. Copy something first.")
    return text


async def write_clipboard(text: str) -> None:
    tool = _find_tool()
    await _run(tool.write, base64.b64encode(text.encode()) if tool.speaks_base64 else text.encode())


def _find_tool() -> _Tool:
    candidates = [_MACOS] if sys.platform == "darwin" else [_WINDOWS]
    if os.environ.get("WAYLAND_DISPLAY"):
        candidates.append(_WAYLAND)
    if os.environ.get("DISPLAY"):
        candidates += [_XCLIP, _XSEL]
    for tool in candidates:
        if shutil.which(tool.read[0]):
            return tool
    if len(candidates) == 1:
        raise MemtuiError(f"No system clipboard is within reach here. {_PASTE_INSTEAD}")
    raise MemtuiError(f"Reading the clipboard needs wl-clipboard, xclip or xsel. {_PASTE_INSTEAD}")


async def _run(command: tuple[str, ...], data: bytes | None = None) -> bytes:
    # A copying program leaves a child behind that holds its pipes, so its output must not be captured.
    stdin, stdout = (DEVNULL, PIPE) if data is None else (PIPE, DEVNULL)
    environment = os.environ | {"LC_CTYPE": "UTF-8"} if sys.platform == "darwin" else None
    process = await asyncio.create_subprocess_exec(
        *command, stdin=stdin, stdout=stdout, stderr=DEVNULL, env=environment
    )
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            output, _ = await process.communicate(data)
    except TimeoutError:
        raise MemtuiError(
            f"The clipboard did not answer in {TIMEOUT_SECONDS:g} s. {_PASTE_INSTEAD}"
        ) from None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode:
        raise MemtuiError(f"The clipboard holds no text, or {command[0]} cannot reach it. {_PASTE_INSTEAD}")
    return output or b""

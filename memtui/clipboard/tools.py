"""The system clipboard, through each platform's own program.

Clipboard libraries block without a timeout, and a clipboard's owner can hang, so the programs are run here.
"""

import asyncio
import base64
import os
import shutil
import sys
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE

from memtui.decoding import decode
from memtui.errors import MemtuiError
from memtui.text import clean

TIMEOUT_SECONDS = 3.0
_PASTE_INSTEAD = "Paste with your terminal's own key instead."


@dataclass(frozen=True)
class Tool:
    read: tuple[str, ...]
    write: tuple[str, ...]
    # Lists the types on offer, without reading any.
    types: tuple[str, ...] = ()
    # Keeps running, and prints a line at each copy. Without it, the clipboard is polled.
    changes: tuple[str, ...] = ()
    poll_seconds: float = 0.4
    # Windows programs pass text in a legacy code page, which base64 survives.
    speaks_base64: bool = False


_MACOS = Tool(
    ("pbpaste",),
    ("pbcopy",),
    (
        *("osascript", "-l", "JavaScript", "-e"),
        "ObjC.import('AppKit'); (ObjC.deepUnwrap($.NSPasteboard.generalPasteboard.types) || []).join(' ')",
    ),
    poll_seconds=0.7,
)
_WAYLAND = Tool(
    ("wl-paste", "--no-newline", "--type", "text"),
    ("wl-copy",),
    ("wl-paste", "--list-types"),
    ("wl-paste", "--watch", "echo"),
)
_X_CLIPBOARD = ("xclip", "-selection", "clipboard")
_XCLIP = Tool((*_X_CLIPBOARD, "-out"), (*_X_CLIPBOARD, "-in"), (*_X_CLIPBOARD, "-out", "-target", "TARGETS"))
_XSEL = Tool(("xsel", "--clipboard", "--output"), ("xsel", "--clipboard", "--input"))
_POWERSHELL = ("powershell.exe", "-NoProfile", "-NonInteractive", "-Command")
_WINDOWS = Tool(
    (*_POWERSHELL, "[Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes([string](Get-Clipboard -Raw)))"),
    (
        *_POWERSHELL,
        "$bytes = [Convert]::FromBase64String([Console]::In.ReadToEnd());"
        "Set-Clipboard ([Text.Encoding]::UTF8.GetString($bytes))",
    ),
    (
        *_POWERSHELL,
        "Add-Type -AssemblyName System.Windows.Forms;[Windows.Forms.Clipboard]::GetDataObject().GetFormats()",
    ),
    poll_seconds=1,
    speaks_base64=True,
)
_own_copies: deque[int] = deque(maxlen=8)


async def read_clipboard() -> str:
    return await read_with(available()[0])


async def write_clipboard(text: str) -> None:
    _own_copies.append(hash(clean(text).strip()))
    tool = available()[0]
    await run(tool.write, base64.b64encode(text.encode()) if tool.speaks_base64 else text.encode())


def is_ours(text: str) -> bool:
    return hash(text.strip()) in _own_copies


async def read_with(tool: Tool) -> str:
    data = await run(tool.read)
    try:
        text = clean(decode(base64.b64decode(data) if tool.speaks_base64 else data))
    except (MemtuiError, ValueError):
        text = ""
    if not text.strip():
        raise MemtuiError("The clipboard holds no text. Copy something first.")
    return text


def available() -> list[Tool]:
    """The clipboard programs that can be used here, best first. There is at least one."""
    candidates = [_MACOS] if sys.platform == "darwin" else [_WINDOWS]
    if os.environ.get("WAYLAND_DISPLAY"):
        candidates.append(_WAYLAND)
    if os.environ.get("DISPLAY"):
        candidates += [_XCLIP, _XSEL]
    # Over SSH, macOS and Windows have the far machine's clipboard. A forwarded display is the user's own.
    if os.environ.get("SSH_CONNECTION"):
        candidates = candidates[1:]
    if found := [tool for tool in candidates if shutil.which(tool.read[0])]:
        return found
    if _XCLIP in candidates or _WAYLAND in candidates:
        raise MemtuiError(f"Reading the clipboard needs wl-clipboard, xclip or xsel. {_PASTE_INSTEAD}")
    raise MemtuiError(f"No system clipboard is within reach here. {_PASTE_INSTEAD}")


async def run(command: tuple[str, ...], data: bytes | None = None) -> bytes:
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
        await end(process)
    if process.returncode:
        raise MemtuiError(f"The clipboard holds no text, or {command[0]} cannot reach it. {_PASTE_INSTEAD}")
    return output or b""


async def end(process: asyncio.subprocess.Process) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()

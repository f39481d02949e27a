"""A child process that holds one model, spoken to in lines of JSON.

Loading and running a model would starve the interface, and a thread cannot be stopped. A child can be killed.
"""

import asyncio
import json
import os
import sys
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import Any

from memtui.models.chat import ModelError

# Called with a model's role and what it is busy with, which is empty once it is ready.
Progress = Callable[[str, str], None]

_MAX_LINE_BYTES = 2**26
_RUNTIME_SETTINGS = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # On Intel processors, packed weights would take three times the memory.
    "CT2_PACKED_GEMM": "0",
}


def unreported(role: str, status: str) -> None:
    """Ignore progress."""


class ModelProcess:
    """A child process that holds one model.

    Starts on first use, and again after it has died. It serves one request at a time.

    Only the role "indexer" runs at low priority, because nobody waits for it.
    """

    def __init__(self, role: str, model: str, progress: Progress) -> None:
        self._role = role
        self._model = model
        self._progress = progress
        self._child: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._request_count = 0

    async def ask(self, method: str, **arguments: object) -> AsyncGenerator[Any, None]:
        """Yield each value that the child's method yields."""
        async with self._turn:
            child = await self._started()
            self._request_count += 1
            _send(child, {"id": self._request_count, "method": method, "arguments": arguments})
            try:
                while not (reply := await self._receive(child)).get("done"):
                    if "error" in reply:
                        raise ModelError(reply["error"])
                    if "status" in reply:
                        self._progress(self._role, reply["status"])
                    else:
                        yield reply["value"]
            finally:
                # Any new line ends the request in hand, which matters when the caller has gone away.
                _send(child, {})
                self._progress(self._role, "")

    async def close(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            with suppress(ProcessLookupError):
                child.kill()
            await child.communicate()

    async def _started(self) -> asyncio.subprocess.Process:
        if self._child is None or self._child.returncode is not None:
            environment = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
            self._child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "memtui.models.child", self._role, self._model),
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,
                env=environment | _RUNTIME_SETTINGS,
                limit=_MAX_LINE_BYTES,
            )
        return self._child

    async def _receive(self, child: asyncio.subprocess.Process) -> dict[str, Any]:
        """The next reply to the request in hand. Late replies to abandoned ones are passed over."""
        assert child.stdout is not None
        while (line := await child.stdout.readline()).endswith(b"\n"):
            reply: dict[str, Any] = json.loads(line)
            if reply["id"] == self._request_count or "status" in reply:
                return reply
        raise ModelError(
            f"The process running {self._model} ended with status {await child.wait()}, "
            "perhaps for lack of memory. Trying again starts a new one."
        )


def _send(child: asyncio.subprocess.Process, message: dict[str, object]) -> None:
    if child.stdin is not None and not child.stdin.is_closing():
        child.stdin.write(json.dumps(message).encode() + b"\n")

"""The models that need no server, each in a process of its own."""

import base64
import time
from collections.abc import AsyncGenerator, Sequence
from dataclasses import asdict
from pathlib import PurePath

from memtui.models.chat import ModelError, Request
from memtui.models.process import ModelProcess, Progress

# An embedder reads a few hundred tokens at most, so there is no use in sending more.
_MAX_EMBEDDED_CHARACTERS = 4000
# Many things try the embedder and can do without, so a missing one must not cost each of them a start.
_RETRY_SECONDS = 60


class EmbeddedChat:
    is_server = False

    def __init__(self, model: str, progress: Progress) -> None:
        self.label = f"{PurePath(model).name} (embedded)"
        self._process = ModelProcess("chat", model, progress)

    def stream(self, request: Request) -> AsyncGenerator[str, None]:
        options = {name: value for name, value in asdict(request).items() if name != "schema"}
        return self._process.ask("generate", **options)

    async def count_tokens(self, prompt: str) -> int:
        (count,) = [count async for count in self._process.ask("count_tokens", prompt=prompt)]
        return int(count)

    async def close(self) -> None:
        await self._process.close()


class Embedder:
    def __init__(self, model: str, progress: Progress) -> None:
        self.name = model
        self._process = ModelProcess("embedder", model, progress)
        self._failure = ""
        self._retry_at = 0.0

    async def embed(self, texts: Sequence[str], *, as_query: bool = False) -> list[bytes]:
        """A unit vector of little-endian float32 for each text."""
        if time.monotonic() < self._retry_at:
            raise ModelError(self._failure)
        heads = [text[:_MAX_EMBEDDED_CHARACTERS] for text in texts]
        try:
            return [
                base64.b64decode(v) async for v in self._process.ask("embed", texts=heads, as_query=as_query)
            ]
        except ModelError as error:
            self._failure, self._retry_at = str(error), time.monotonic() + _RETRY_SECONDS
            raise

    async def close(self) -> None:
        await self._process.close()

"""The models that need no server, each in a process of its own."""

import base64
from collections.abc import AsyncGenerator, Sequence
from dataclasses import asdict
from pathlib import PurePath

from memtui.models.chat import Request
from memtui.models.process import ModelProcess, Progress

# An embedder reads a few hundred tokens at most, so there is no use in sending more.
_MAX_EMBEDDED_CHARACTERS = 4000


class EmbeddedChat:
    def __init__(self, model: str, progress: Progress) -> None:
        self.label = f"{PurePath(model).name} (embedded)"
        self._process = ModelProcess("chat", model, progress)

    def stream(self, request: Request) -> AsyncGenerator[str, None]:
        return self._process.ask("generate", **asdict(request))

    async def count_tokens(self, prompt: str) -> int:
        (count,) = [count async for count in self._process.ask("count_tokens", prompt=prompt)]
        return int(count)

    async def close(self) -> None:
        await self._process.close()


class Embedder:
    def __init__(self, model: str, progress: Progress) -> None:
        self.name = model
        self._process = ModelProcess("embedder", model, progress)

    async def embed(self, texts: Sequence[str], *, as_query: bool = False) -> list[bytes]:
        """A unit vector of little-endian float32 for each text."""
        heads = [text[:_MAX_EMBEDDED_CHARACTERS] for text in texts]
        return [base64.b64decode(v) async for v in self._process.ask("embed", texts=heads, as_query=as_query)]

    async def close(self) -> None:
        await self._process.close()

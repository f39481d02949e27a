"""A chat model whose prompts pass a guard before they go to a server."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import replace

from memtui.models.chat import ChatModel, Request


class GuardedModel:
    def __init__(self, model: ChatModel, guard: Callable[[str], Awaitable[str]]) -> None:
        self.unguarded = model
        self._guard = guard

    @property
    def is_server(self) -> bool:
        return self.unguarded.is_server

    @property
    def label(self) -> str:
        return self.unguarded.label

    async def stream(self, request: Request) -> AsyncGenerator[str, None]:
        if self.is_server:
            request = replace(request, prompt=await self._guard(request.prompt))
        async with aclosing(self.unguarded.stream(request)) as pieces:
            async for piece in pieces:
                yield piece

    async def count_tokens(self, prompt: str) -> int:
        return await self.unguarded.count_tokens(prompt)

    async def close(self) -> None:
        await self.unguarded.close()

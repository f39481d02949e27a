"""The chat model in use, which can be changed while everything holds on to it."""

from collections.abc import AsyncGenerator

from memtui.models.chat import ChatModel, Request


class CurrentModel:
    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self.is_server = model.is_server

    @property
    def label(self) -> str:
        return self._model.label

    async def change_to(self, model: ChatModel) -> None:
        earlier, self._model, self.is_server = self._model, model, model.is_server
        await earlier.close()

    def stream(self, request: Request) -> AsyncGenerator[str, None]:
        return self._model.stream(request)

    async def count_tokens(self, prompt: str) -> int:
        return await self._model.count_tokens(prompt)

    async def close(self) -> None:
        await self._model.close()

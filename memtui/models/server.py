"""A chat model behind OpenAI's API or a compatible one."""

import asyncio
import importlib
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from memtui.addresses import host_of
from memtui.models.chat import HOW_TO_NAME_A_MODEL, ModelError, Request, estimate_tokens
from memtui.models.request_options import RequestOptions
from memtui.text import one_line

if TYPE_CHECKING:
    from openai import AsyncOpenAI, AsyncStream
    from openai.types.chat import ChatCompletionChunk

_REPLY_SECONDS = 300.0
# Added to the deadline as a reply comes, so that a slow model can finish a long one.
_SECONDS_PER_TOKEN = 1.0
_LISTING_SECONDS = 60.0
_SLOW_IMPORTS = ("openai.resources.chat", "memtui.models.connection", "memtui.models.streamed_reply")


class ServerChat:
    is_server = True

    def __init__(self, base_url: str, api_key: str, model: str) -> None:
        self._base_url = base_url
        self._api_key = api_key
        self._model = model
        self._host = host_of(base_url)
        if not self._host:
            raise ModelError("The server's URL must look like http://localhost:11434/v1. Check base_url.")
        if not (api_key.isascii() and api_key.isprintable()):
            raise ModelError(
                "The key has a character that no key can have. Check OPENAI_API_KEY, or api_key."
            )
        self._client: AsyncOpenAI | None = None
        self._options = RequestOptions()

    @property
    def label(self) -> str:
        # Without its publisher, so that the host still fits in the status bar.
        return f"{self._model.rpartition('/')[2] or 'the model'} at {self._host}"

    async def count_tokens(self, prompt: str) -> int:
        return estimate_tokens(prompt)

    async def stream(self, request: Request) -> AsyncGenerator[str, None]:
        client = await self._connect()
        from memtui.models.streamed_reply import StreamedReply

        self._model = self._model or await self._only_model()
        reply = StreamedReply(request, self._host)
        deadline = asyncio.get_running_loop().time() + _REPLY_SECONDS
        with self._explaining_failures():
            async with asyncio.timeout_at(deadline):
                chunks = await self._start(client, request)
            async with chunks:
                # The usage comes after the last choice, so the stream is read to its end.
                while True:
                    earned = _SECONDS_PER_TOKEN * min(reply.pieces, request.max_tokens)
                    # A timeout that spanned the yield would cancel the caller's own work.
                    try:
                        async with asyncio.timeout_at(deadline + earned):
                            chunk = await anext(chunks)
                    except StopAsyncIteration:
                        break
                    if text := reply.take(chunk):
                        yield text
        if rest := reply.conclude():
            yield rest

    async def offered(self) -> list[str]:
        client = await self._connect()
        with self._explaining_failures():
            async with asyncio.timeout(_LISTING_SECONDS):
                names = [model.id for model in (await client.models.list()).data or ()]
            if not all(isinstance(name, str) for name in names):
                raise TypeError("A model's name is not text.")
            return names

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()

    async def _connect(self) -> "AsyncOpenAI":
        if self._client is None:
            # These take most of a second, which the event loop cannot spare.
            for module in _SLOW_IMPORTS:
                await asyncio.to_thread(importlib.import_module, module)
            from memtui.models.connection import connect

            with self._explaining_failures():
                self._client = self._client or connect(self._base_url, self._api_key)
        return self._client

    async def _only_model(self) -> str:
        names = await self.offered()
        if len(names) != 1:
            offer = one_line(", ".join(names)) or "none"
            raise ModelError(f"{HOW_TO_NAME_A_MODEL} {self._host} offers: {offer}.")
        return names[0]

    async def _start(self, client: "AsyncOpenAI", request: Request) -> "AsyncStream[ChatCompletionChunk]":
        import openai

        while True:
            options = self._options.for_request(request)
            try:
                chunks: AsyncStream[ChatCompletionChunk] = await client.chat.completions.create(
                    model=self._model,
                    messages=[{"role": "user", "content": request.prompt}],
                    stream=True,
                    **options,
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if not self._options.give_way(options, f"{error.message} {error.body}"):
                    raise
            else:
                return chunks

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        from memtui.models.server_errors import FAILURES, as_model_error

        try:
            yield
        except FAILURES as error:
            raise as_model_error(error, self._base_url, self._api_key, self._model) from None

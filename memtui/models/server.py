"""A chat model behind OpenAI's API or a compatible one."""

import asyncio
import importlib
import re
from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from memtui.models.chat import ModelError, PassingError, Request, estimate_tokens
from memtui.models.streamed_reply import StreamedReply
from memtui.presets import PRESETS
from memtui.text import one_line

if TYPE_CHECKING:
    from openai import AsyncOpenAI, AsyncStream
    from openai.types.chat import ChatCompletionChunk

_CONNECT_SECONDS = 10.0
_REPLY_SECONDS = 300.0
# Small models fall into loops without it.
_FREQUENCY_PENALTY = 0.15
_NO_SUCH_MODEL = re.compile(r"(?i)(?:invalid|unknown|valid|no such) model|model.{0,80}not (?:found|exist)")


class ServerChat:
    is_server = True

    def __init__(self, base_url: str, api_key: str, model: str) -> None:
        self._base_url = base_url
        self._api_key = api_key
        self._model = model
        self._host = _host_of(base_url)
        if not (api_key.isascii() and api_key.isprintable()):
            raise ModelError(
                "The key has a character that no key can have. Check OPENAI_API_KEY, or api_key."
            )
        self._client: AsyncOpenAI | None = None
        self._refused_options: set[str] = set()

    @property
    def label(self) -> str:
        # Without its publisher, so that the host still fits in the status bar.
        return f"{self._model.rpartition('/')[2] or 'the model'} at {self._host}"

    async def count_tokens(self, prompt: str) -> int:
        return estimate_tokens(prompt)

    async def stream(self, request: Request) -> AsyncGenerator[str, None]:
        client = await self._connect()
        import httpx2
        import openai

        self._model = self._model or await self._only_model()
        reply = StreamedReply(request)
        try:
            async with await self._start(client, request) as chunks:
                # The usage comes after the last choice, so the stream is read to its end.
                async for chunk in chunks:
                    if text := reply.take(chunk):
                        yield text
        except (openai.OpenAIError, httpx2.HTTPError, ValueError) as error:
            raise self._as_our_error(error) from None
        if rest := reply.conclude(self._host):
            yield rest

    async def offered(self) -> list[str]:
        client = await self._connect()
        import httpx2
        import openai

        try:
            return [model.id for model in (await client.models.list()).data or ()]
        except (openai.OpenAIError, httpx2.HTTPError, ValueError, AttributeError) as error:
            raise self._as_our_error(error) from None

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()

    async def _connect(self) -> "AsyncOpenAI":
        if self._client is None:
            # The import takes most of a second, which the event loop cannot spare.
            await asyncio.to_thread(importlib.import_module, "openai.resources.chat")
            import openai

            self._client = openai.AsyncOpenAI(
                base_url=self._base_url,
                # The SDK insists on a key, though local servers need none.
                api_key=self._api_key or "none",
                timeout=openai.Timeout(_REPLY_SECONDS, connect=_CONNECT_SECONDS),
            )
        return self._client

    async def _only_model(self) -> str:
        names = await self.offered()
        if len(names) != 1:
            offer = one_line(", ".join(names)) or "none"
            raise ModelError(
                f"Name a model with MEMTUI_MODEL or --model, or F9 in the app. {self._host} offers: {offer}."
            )
        return names[0]

    async def _start(self, client: "AsyncOpenAI", request: Request) -> "AsyncStream[ChatCompletionChunk]":
        import openai

        while True:
            # Some local servers silently ignore the newer name, so the older one is tried first.
            limit = "max_completion_tokens" if "max_tokens" in self._refused_options else "max_tokens"
            wanted: dict[str, object] = {limit: request.max_tokens, "temperature": request.temperature}
            wanted |= {"seed": request.seed, "stream_options": {"include_usage": True}}
            if request.schema:
                described = {"name": "reply", "strict": True, "schema": request.schema}
                wanted["response_format"] = {"type": "json_schema", "json_schema": described}
            else:
                # JSON repeats its keys, so it must not be penalised for repeating.
                wanted["frequency_penalty"] = _FREQUENCY_PENALTY
            options: dict[str, Any] = {
                name: value
                for name, value in wanted.items()
                if value is not None and name not in self._refused_options
            }
            try:
                chunks: AsyncStream[ChatCompletionChunk] = await client.chat.completions.create(
                    model=self._model,
                    messages=[{"role": "user", "content": request.prompt}],
                    stream=True,
                    **options,
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                complaint = f"{error.message} {error.body}".lower().replace("schema", "response_format")
                complaint = complaint.replace("include_usage", "stream_options")
                refused = {name for name in options if name in complaint}
                # A complaint that the limit is too high is no reason to go without one.
                if not refused or (limit in refused and "support" not in complaint):
                    raise
                self._refused_options |= refused
            else:
                return chunks

    def _as_our_error(self, error: Exception) -> ModelError:
        """The SDK has retried a refusal twice by now, but never a stream that broke off."""
        import openai

        if isinstance(error, openai.RateLimitError) and error.code != "insufficient_quota":
            wait = error.response.headers.get("retry-after", "")
            seconds = int(wait) if wait.isdecimal() else 0
            return PassingError(
                self._explain(error) + f" It asks for a wait of {seconds:,} s." * bool(seconds), seconds
            )
        is_lasting = isinstance(error, openai.APIStatusError | openai.APIConnectionError | ValueError)
        return (ModelError if is_lasting else PassingError)(self._explain(error))

    def _explain(self, error: Exception) -> str:
        import openai

        body = getattr(error, "body", None)
        detail = (
            str(body.get("message") or body.get("detail") or body)
            if isinstance(body, dict)
            else str(body or error)
        )
        detail = one_line(detail.replace(self._api_key, "[key]") if len(self._api_key) > 3 else detail, 300)
        detail += "." * detail[-1:].isalnum()
        named = f"the model's name ({self._model})" if self._model else "the model's name"
        match error:
            case openai.AuthenticationError():
                own = (one.key_variable for one in PRESETS.values() if one.url == self._base_url)
                return f"{self._host} refused the key. Check {next(own, '') or 'OPENAI_API_KEY'}, or api_key."
            case openai.NotFoundError():
                return f"{self._host} answered 404: {detail} Check {named} and the URL's /v1."
            case openai.APIStatusError() if _NO_SUCH_MODEL.search(detail):
                return f"{self._host} answered {error.status_code}: {detail} Check {named}."
            case openai.APIStatusError():
                return f"{self._host} answered {error.status_code}: {detail}"
            case openai.APITimeoutError():
                return f"{self._host} did not answer in time."
            case openai.APIConnectionError():
                return (
                    f"No connection to {self._host}. Check that the server is running and the URL is right."
                )
        return f"The reply from {self._host} broke off: {detail}"


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise ModelError("The server's URL must look like http://localhost:11434/v1. Check OPENAI_BASE_URL.")
    return parts.netloc.rpartition("@")[2]

"""The SDK's client for one server: what may go to it, and how much may come back. It is slow to import."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

import httpx2
import openai

from memtui import ambient
from memtui.addresses import host_of, is_loopback, is_same_server
from memtui.models.chat import ModelError
from memtui.models.server_errors import is_out_of_credit

_CONNECT_SECONDS = 10.0
_MAX_LINE_BYTES = 1_000_000
# Each token of a stream comes in a few hundred bytes of JSON.
_MAX_BODY_BYTES = 32_000_000


def connect(base_url: str, api_key: str) -> openai.AsyncOpenAI:
    # The SDK insists on a key, though local servers need none.
    api_key = api_key or "none"
    return openai.AsyncOpenAI(
        base_url=base_url,
        api_key=api_key,
        # The caller has a deadline for the whole reply.
        timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
        http_client=_GuardedClient(base_url, api_key),
    )


class _GuardedClient(httpx2.AsyncClient):
    def __init__(self, base_url: str, api_key: str) -> None:
        # Naming a transport turns off HTTP_PROXY, which would take local text off the machine.
        super().__init__(transport=httpx2.AsyncHTTPTransport() if is_loopback(base_url) else None)
        self._host = host_of(base_url)
        self._api_key = api_key
        self._takes_ambient_headers = is_same_server(base_url, ambient.ambient_url())

    async def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        if not self._takes_ambient_headers:
            request = self._with_own_headers(request)
        # A redirect would take the text and the headers to a server that nobody chose.
        options["follow_redirects"] = False
        whole = await super().send(request, stream=True, **options)
        headers = whole.headers.copy()
        # The limits are on the decoded body.
        headers.pop("content-encoding", None)
        is_stream = stream and whole.is_success
        body = _LimitedBody(whole, self._host, _MAX_LINE_BYTES if is_stream else _MAX_BODY_BYTES)
        response = httpx2.Response(whole.status_code, headers=headers, stream=body, request=request)
        if not is_stream:
            await response.aread()
        if is_out_of_credit(response):
            # The SDK retries every 429 that lacks this.
            response.headers["x-should-retry"] = "false"
        return response

    def _with_own_headers(self, request: httpx2.Request) -> httpx2.Request:
        """Drops all the SDK's headers, since OPENAI_CUSTOM_HEADERS can set one of any name."""
        headers = {
            "Accept": "application/json",
            "Authorization": f"Bearer {self._api_key}",
            "Content-Type": "application/json",
            "User-Agent": "memtui",
        }
        return httpx2.Request(
            request.method,
            request.url,
            headers=headers,
            content=request.content,
            extensions=request.extensions,
        )


class _LimitedBody(httpx2.AsyncByteStream):
    """A response's body, which fails as soon as it or one of its lines is too long."""

    def __init__(self, response: httpx2.Response, host: str, max_line_bytes: int) -> None:
        self._response = response
        self._host = host
        self._max_line_bytes = max_line_bytes

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = line_size = 0
        async with aclosing(self._response.aiter_bytes()) as blocks:
            async for block in blocks:
                if (size := size + len(block)) > _MAX_BODY_BYTES:
                    raise ModelError(f"{self._host} sent a reply of more than {_MAX_BODY_BYTES:,} bytes.")
                lengths = [len(line) for line in block.replace(b"\r", b"\n").split(b"\n")]
                lengths[0] += line_size
                if max(lengths) > self._max_line_bytes:
                    raise ModelError(f"{self._host} sent a line of more than {self._max_line_bytes:,} bytes.")
                line_size = lengths[-1]
                yield block

    async def aclose(self) -> None:
        await self._response.aclose()

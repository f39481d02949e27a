"""What every chat model offers."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Protocol

from memtui.errors import MemtuiError


class ModelError(MemtuiError):
    """A model could not be had, or failed while answering."""


@dataclass(frozen=True, slots=True)
class Request:
    prompt: str
    max_tokens: int
    temperature: float
    seed: int | None = None
    # A JSON schema for the reply. A model may ignore it.
    schema: dict[str, object] | None = None


class ChatModel(Protocol):
    # A server's model is trusted to translate. The embedded ones write poor claims.
    is_server: bool

    @property
    def label(self) -> str:
        """The model's name and where it runs."""
        ...

    def stream(self, request: Request) -> AsyncGenerator[str, None]:
        """The reply, a piece at a time. Closing the generator stops the model."""
        ...

    async def count_tokens(self, prompt: str) -> int:
        """The size of a request with this prompt: exact with a tokenizer, and otherwise an estimate."""
        ...

    async def close(self) -> None: ...


def estimate_tokens(prompt: str) -> int:
    # English takes about four bytes a token, so three errs on the safe side. The rest is the chat template.
    return len(prompt.encode()) // 3 + 40

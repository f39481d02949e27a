"""A server's reply as its chunks come, and the faults that a server does not call faults."""

from typing import TYPE_CHECKING

from memtui.models.chat import ModelError, PassingError, Request

if TYPE_CHECKING:
    from openai.types import CompletionUsage
    from openai.types.chat import ChatCompletionChunk

# No model's context is smaller. A server that reports less is not counting.
_SMALLEST_CONTEXT = 128
_LARGER_CONTEXT = "Give the model a larger context on the server (OLLAMA_CONTEXT_LENGTH, or llama.cpp's -c)."


class StreamedReply:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._has_content = False
        self._reasoning: list[str] = []
        self._ending = ""
        self._usage: CompletionUsage | None = None

    def take(self, chunk: "ChatCompletionChunk") -> str:
        """The SDK does not validate chunks, so any field may be missing."""
        self._usage = getattr(chunk, "usage", None) or self._usage
        text = ""
        for choice in getattr(chunk, "choices", None) or ():
            self._ending = choice.finish_reason or self._ending
            delta = choice.delta
            text += content if isinstance(content := getattr(delta, "content", None), str) else ""
            thought = getattr(delta, "reasoning_content", None) or getattr(delta, "reasoning", None)
            self._reasoning += [thought] if isinstance(thought, str) else []
        self._has_content |= bool(text.strip())
        return text

    def conclude(self, host: str) -> str:
        """What is left to hand on."""
        request = self._request
        if not self._ending:
            raise PassingError(f"{host} ended its reply before it was finished.")
        read, written = (
            getattr(self._usage, name, 0) or 0 for name in ("prompt_tokens", "completion_tokens")
        )
        # Every word takes a token or more.
        if _SMALLEST_CONTEXT <= read < 0.8 * len(request.prompt.split()):
            raise ModelError(f"{host} read only {read:,} tokens of a longer prompt. {_LARGER_CONTEXT}")
        if self._ending == "length" and read >= _SMALLEST_CONTEXT and 0 < written < request.max_tokens / 2:
            raise ModelError(f"{host} ran out of context at {read + written:,} tokens. {_LARGER_CONTEXT}")
        if self._has_content or not self._reasoning:
            return ""
        if self._ending == "length":
            raise ModelError(
                f"The model at {host} used all its tokens on reasoning. Turn that off, or choose another."
            )
        # Some servers apply a schema to the reasoning. The caller validates it.
        return "".join(self._reasoning) if request.schema else ""

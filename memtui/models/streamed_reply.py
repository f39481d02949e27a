"""A server's reply as its chunks come, and the faults that a server does not call faults."""

from pydantic import BaseModel

from memtui.models.chat import ModelError, Request, TransientError
from memtui.text import one_line

# No model's context is smaller. A server that reports less is not counting.
_SMALLEST_CONTEXT = 128
_LARGER_CONTEXT = "Give the model a larger context on the server (OLLAMA_CONTEXT_LENGTH, or llama.cpp's -c)."
_MAX_CHARACTERS = 200_000


class _Delta(BaseModel):
    # Some servers send a list of parts while the model thinks.
    content: str | list[object] | None = None
    refusal: str | None = None
    reasoning_content: object = None
    reasoning: object = None


class _Choice(BaseModel):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Chunk(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None


class StreamedReply:
    def __init__(self, request: Request, host: str) -> None:
        # How many chunks have brought text or reasoning.
        self.pieces = 0
        self._request = request
        self._host = host
        self._characters = 0
        self._has_content = False
        self._reasoning: list[str] = []
        self._refusal: list[str] = []
        self._ending = ""
        self._usage = _Usage()

    def take(self, unchecked: object) -> str:
        """Returns the chunk's text. The SDK does not validate chunks, so a bad one raises ValueError here."""
        chunk = _Chunk.model_validate(unchecked, from_attributes=True)
        self._usage = chunk.usage or self._usage
        text = ""
        for choice in chunk.choices or ():
            self._ending = choice.finish_reason or self._ending
            delta = choice.delta or _Delta()
            text += self._counted(delta.content)
            if thought := self._counted(delta.reasoning_content or delta.reasoning):
                self._reasoning.append(thought)
            if refusal := self._counted(delta.refusal):
                self._refusal.append(refusal)
        self._has_content |= bool(text.strip())
        return text

    def conclude(self) -> str:
        """Returns what is left to hand on, or raises if the reply is not a finished one."""
        request, host = self._request, self._host
        if self._refusal or self._ending == "refusal":
            reason = one_line("".join(self._refusal), 300) or "It gave no reason."
            raise ModelError(f"The model at {host} refused: {reason}")
        if self._ending == "content_filter":
            raise ModelError(f"The content filter at {host} stopped the reply.")
        if not self._ending:
            raise TransientError(f"{host} ended its reply before it was finished.")
        read, written = self._usage.prompt_tokens or 0, self._usage.completion_tokens or 0
        # Every word takes a token or more.
        if _SMALLEST_CONTEXT <= read < 0.8 * len(request.prompt.split()):
            raise ModelError(f"{host} read only {read:,} tokens of a longer prompt. {_LARGER_CONTEXT}")
        if self._ending == "length" and read >= _SMALLEST_CONTEXT and 0 < written < request.max_tokens / 2:
            raise ModelError(f"{host} ran out of context at {read + written:,} tokens. {_LARGER_CONTEXT}")
        if self._has_content:
            return ""
        # OpenAI counts the reasoning but does not send it.
        if self._ending == "length" and (self._reasoning or written):
            raise ModelError(
                f"The model at {host} used all its tokens on reasoning. Turn that off, or choose another."
            )
        # Some servers apply a schema to the reasoning. The caller validates it.
        return "".join(self._reasoning) if request.schema else ""

    def _counted(self, piece: object) -> str:
        """The piece if it is text, counted against the reply's limit."""
        if not piece or not isinstance(piece, str):
            return ""
        self.pieces += 1
        self._characters += len(piece)
        if self._characters > _MAX_CHARACTERS:
            raise ModelError(f"{self._host} sent more than {_MAX_CHARACTERS:,} characters.")
        return piece

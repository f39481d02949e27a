"""Suggestions from the configured model. One whose quotation the user never said is dropped."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from memtui.errors import MemtuiError
from memtui.memory.outgoing import transcripts
from memtui.memory.parts import MemoryParts
from memtui.models.structured import structured
from memtui.sensitive import looks_secret
from memtui.sessions import extracting
from memtui.sessions.queue import existing
from memtui.store.sessions import sessions, suggestions
from memtui.store.sessions.suggestions import NewSuggestion
from memtui.text import counted

_MAX_TOKENS = 1500


class _Memory(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    quote: str
    kind: Literal["fact", "preference", "decision", "procedure", "event"]


class _Memories(BaseModel):
    model_config = ConfigDict(extra="forbid")

    memories: list[_Memory]


class ModelSuggestions(NamedTuple):
    added: int
    unfounded: int

    def __str__(self) -> str:
        dropped = f" Dropped {self.unfounded:,} that quoted nothing you said." if self.unfounded else ""
        return f"The model found {counted(self.added, 'new suggestion')}.{dropped}"


async def ask_model(parts: MemoryParts, session_id: int, progress: Callable[[str], None]) -> ModelSuggestions:
    """Have the model suggest memories from a session.

    What each part of the transcript gives is stored before the next is sent.
    """
    store, model = parts.store, parts.model
    if not model.is_server and not parts.settings.model:
        raise MemtuiError(
            "No model is configured, and the embedded one is too small for this. "
            "Set a server or a model, or use a web chat with the extraction prompt."
        )
    async with store.read() as db:
        await existing(db, session_id)
        messages = await sessions.messages(db, await sessions.message_ids(db, session_id))
    shown = await transcripts.session(parts.door, session_id) if model.is_server else messages
    prompts = extracting.prompts(shown, extracting.MODEL_PART)
    added = unfounded = 0
    for number, prompt in enumerate(prompts, start=1):
        progress(f"Asking the model {number}/{len(prompts)}")
        reply = await structured(model, prompt, _Memories, max_tokens=_MAX_TOKENS)
        found = []
        for one in filter(None, (extracting.proposal(m.text, m.quote, m.kind) for m in reply.memories)):
            if (said := extracting.span_of(one.quote, messages)) is None:
                unfounded += 1
            elif not looks_secret(one.text):
                found.append(NewSuggestion(*said, one.text, one.kind))
        async with store.write() as db:
            before = (await existing(db, session_id)).suggestion_count
            await suggestions.add_found(db, session_id, found, "model")
            added += (await existing(db, session_id)).suggestion_count - before
    return ModelSuggestions(added, unfounded)

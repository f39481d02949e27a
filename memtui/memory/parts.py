"""The store, settings and models that the services of memory share."""

from dataclasses import dataclass, replace

from memtui.errors import MemtuiError
from memtui.memory.outgoing.door import Door
from memtui.memory.search.searching import Search
from memtui.models.chat import ChatModel
from memtui.models.embedded import Embedder, Reader, Reranker
from memtui.settings import Settings
from memtui.store.database import Store
from memtui.text import MAX_CHARACTERS, clean


@dataclass(frozen=True, slots=True)
class MemoryParts:
    store: Store
    settings: Settings
    model: ChatModel
    embedder: Embedder
    search: Search
    reranker: Reranker
    reader: Reader | None
    door: Door

    @property
    def outward(self) -> "MemoryParts":
        """The same, seeing only what may leave the machine."""
        return replace(self, store=self.door.store, search=self.search.within(self.door.store))

    @property
    def for_model(self) -> "MemoryParts":
        """The same, seeing only what the chat model may be shown."""
        return self.outward if self.model.is_server else self


def checked(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise MemtuiError(
            f"The text has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. "
            "Capture the parts that matter, from a session."
        )
    if not (text := clean(text).strip()):
        raise MemtuiError("The text is empty.")
    return text

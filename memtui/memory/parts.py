"""What the mind is made of."""

from dataclasses import dataclass

from memtui.errors import MemtuiError
from memtui.memory.search import Search
from memtui.models.chat import ChatModel
from memtui.models.embedded import Embedder, Reader, Reranker
from memtui.settings import Settings
from memtui.store.database import Store
from memtui.text import MAX_CHARACTERS, clean


@dataclass(frozen=True, slots=True)
class Parts:
    store: Store
    settings: Settings
    model: ChatModel
    embedder: Embedder
    search: Search
    reranker: Reranker
    reader: Reader | None


def checked(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise MemtuiError(
            f"The text has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. "
            "Capture the parts that matter, from a session."
        )
    if not (text := clean(text).strip()):
        raise MemtuiError("The text is empty.")
    return text

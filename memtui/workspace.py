"""A store and its models, wired to the services that the front ends use."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from memtui.models.chat import ChatModel
from memtui.models.choice import choose_chat_model
from memtui.models.embedded import Embedder, Reader
from memtui.models.process import Progress
from memtui.sessions.history import History
from memtui.sessions.queue import Queue
from memtui.sessions.suggesting import Suggesting
from memtui.settings import NO_MODEL, Settings
from memtui.store.database import Store, open_store

if TYPE_CHECKING:
    from memtui.memory.mind import Mind
    from memtui.memory.search import Search
    from memtui.sessions.capturing import Capturing
    from memtui.sessions.model_finder import Finding
    from memtui.writer.writer import Writer


class Workspace:
    """The first frame needs only the queue, so the other services are imported on first use."""

    def __init__(
        self,
        store: Store,
        chat_model: ChatModel,
        embedder: Embedder,
        settings: Settings,
        reader: Reader | None = None,
    ) -> None:
        self.settings = settings
        self.store = store
        self.chat_model = chat_model
        self.embedder = embedder
        self.reader = reader
        self.history = History()
        self.queue = Queue(store, self.history)
        self.suggesting = Suggesting(store, self.history)

    def over(self, store: Store) -> "Workspace":
        """Another store, with the same models and settings."""
        return Workspace(store, self.chat_model, self.embedder, self.settings, self.reader)

    @cached_property
    def capturing(self) -> "Capturing":
        from memtui.sessions.capturing import Capturing

        return Capturing(self.mind, self.suggesting, self.history)

    @cached_property
    def mind(self) -> "Mind":
        from memtui.memory.mind import Mind
        from memtui.memory.parts import Parts

        return Mind(
            Parts(self.store, self.settings, self.chat_model, self.embedder, self.search, self.reader)
        )

    @cached_property
    def search(self) -> "Search":
        from memtui.memory.search import Search

        return Search(self.store, self.embedder)

    @cached_property
    def writer(self) -> "Writer":
        from memtui.writer.writer import Writer

        return Writer(self.store, self.chat_model)

    async def ask_model(self, session_id: int, progress: Callable[[str], None]) -> "Finding":
        from memtui.sessions.model_finder import ask_model

        return await ask_model(self.store, self.settings, self.chat_model, session_id, progress)


@asynccontextmanager
async def open_workspace(settings: Settings, progress: Progress) -> AsyncIterator[Workspace]:
    """Models start when first used, and end with the block."""
    chat_model = choose_chat_model(settings, progress)
    embedder = Embedder(settings.embedding_model, progress)
    reader = None if settings.reading_model.lower() == NO_MODEL else Reader(settings.reading_model, progress)
    async with open_store(settings.db) as store:
        try:
            yield Workspace(store, chat_model, embedder, settings, reader)
        finally:
            await embedder.close()
            await chat_model.close()
            if reader:
                await reader.close()

"""A store and its models, wired to the services that the front ends use."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from memtui.memory.mind import Mind
from memtui.memory.search import Search
from memtui.models.chat import ChatModel
from memtui.models.choice import choose_chat_model
from memtui.models.embedded import Embedder
from memtui.models.process import Progress
from memtui.sessions.queue import Queue
from memtui.settings import Settings
from memtui.store.database import Store, open_store
from memtui.writer.writer import Writer


class Workspace:
    def __init__(self, store: Store, chat_model: ChatModel, embedder: Embedder) -> None:
        self.store = store
        self.chat_model = chat_model
        self.embedder = embedder
        self.queue = Queue(store)
        self.mind = Mind(store)
        self.search = Search(store, embedder)
        self.writer = Writer(store, chat_model)


@asynccontextmanager
async def open_workspace(settings: Settings, progress: Progress) -> AsyncIterator[Workspace]:
    """Models start when first used, and end with the block."""
    chat_model = choose_chat_model(settings, progress)
    embedder = Embedder(settings.embedding_model, progress)
    async with open_store(settings.db) as store:
        try:
            yield Workspace(store, chat_model, embedder)
        finally:
            await embedder.close()
            await chat_model.close()

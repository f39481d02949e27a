"""Which chat model the settings ask for."""

from memtui.models.chat import ChatModel
from memtui.models.embedded import EmbeddedChat
from memtui.models.process import Progress
from memtui.models.server import ServerChat
from memtui.settings import Settings

DEFAULT_EMBEDDED_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
DEFAULT_OPENAI_MODEL = "gpt-4.1-mini"
OPENAI_URL = "https://api.openai.com/v1"


def choose_chat_model(settings: Settings, progress: Progress) -> ChatModel:
    """Nothing is loaded or contacted until the model is first used."""
    if settings.base_url:
        return ServerChat(settings.base_url, settings.api_key, settings.model)
    if settings.api_key:
        return ServerChat(OPENAI_URL, settings.api_key, settings.model or DEFAULT_OPENAI_MODEL)
    return EmbeddedChat(settings.model or DEFAULT_EMBEDDED_MODEL, progress)

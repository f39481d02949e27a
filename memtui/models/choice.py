"""Which chat model the settings ask for."""

from memtui.models.chat import ChatModel
from memtui.models.embedded import EmbeddedChat
from memtui.models.process import Progress, unreported
from memtui.models.server import ServerChat
from memtui.presets import OPENAI_URL
from memtui.settings import Settings

DEFAULT_EMBEDDED_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
DEFAULT_OPENAI_MODEL = "gpt-4.1-mini"


def choose_chat_model(settings: Settings, progress: Progress = unreported) -> ChatModel:
    """Nothing is loaded or contacted until the model is first used."""
    if settings.base_url not in ("", OPENAI_URL):
        return ServerChat(settings.base_url, settings.api_key, settings.model)
    if settings.api_key or settings.base_url:
        return ServerChat(OPENAI_URL, settings.api_key, settings.model or DEFAULT_OPENAI_MODEL)
    return EmbeddedChat(settings.model or DEFAULT_EMBEDDED_MODEL, progress)

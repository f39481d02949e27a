"""The servers that can be named instead of given by address."""

import os
from dataclasses import dataclass

OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True, slots=True)
class Preset:
    title: str
    url: str
    # Each service has its own, so that one's key is never sent to another.
    key_variable: str = ""

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip() if self.key_variable else ""


PRESETS = {
    "openai": Preset("OpenAI", OPENAI_URL, "OPENAI_API_KEY"),
    "ollama": Preset("Ollama", "http://localhost:11434/v1"),
    "llamacpp": Preset("llama.cpp", "http://localhost:8080/v1"),
    "lmstudio": Preset("LM Studio", "http://localhost:1234/v1"),
    "openrouter": Preset("OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
}

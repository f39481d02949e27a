"""The servers that can be named instead of given by address."""

from dataclasses import dataclass

OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True, slots=True)
class Preset:
    title: str
    url: str
    # OpenAI has none here, because OPENAI_API_KEY belongs to wherever OPENAI_BASE_URL points.
    key_variable: str = ""


PRESETS = {
    "openai": Preset("OpenAI", OPENAI_URL),
    "ollama": Preset("Ollama", "http://localhost:11434/v1"),
    "llamacpp": Preset("llama.cpp", "http://localhost:8080/v1"),
    "lmstudio": Preset("LM Studio", "http://localhost:1234/v1"),
    "openrouter": Preset("OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
}

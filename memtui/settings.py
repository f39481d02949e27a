"""Settings. A flag beats the environment, which beats the settings file."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from memtui.errors import MemtuiError
from memtui.text import decode

THROWAWAY_STORE = ":memory:"

_VARIABLES = {
    "db": "MEMTUI_DB",
    "model": "MEMTUI_MODEL",
    "base_url": "OPENAI_BASE_URL",
    "api_key": "OPENAI_API_KEY",
    "embedding_model": "MEMTUI_EMBEDDING_MODEL",
}


@dataclass(frozen=True)
class Settings:
    db: str
    model: str = ""
    base_url: str = ""
    api_key: str = field(default="", repr=False)
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"


def settings_file() -> Path:
    return platformdirs.user_config_path("memtui", appauthor=False) / "settings.toml"


def load_settings(flags: Mapping[str, str], *, embedded: bool = False) -> Settings:
    """With `embedded`, a server and its model that were set elsewhere are ignored."""
    values = {"db": str(platformdirs.user_data_path("memtui", appauthor=False) / "memtui.db")}
    values |= _read_file(settings_file())
    values |= {key: value for key, name in _VARIABLES.items() if (value := os.environ.get(name, "").strip())}
    if embedded and flags.get("base_url"):
        raise MemtuiError("--embedded and --base-url exclude each other")
    if embedded and (values.get("base_url") or values.get("api_key")):
        values |= {"base_url": "", "api_key": "", "model": ""}
    return Settings(**values | dict(flags))


def _read_file(path: Path) -> dict[str, str]:
    try:
        values = tomllib.loads(decode(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, tomllib.TOMLDecodeError, RecursionError, MemtuiError) as error:
        raise MemtuiError(f"Cannot read {path}: {error}") from error
    for key, value in values.items():
        if key not in _VARIABLES:
            raise MemtuiError(f"{path}: unknown setting {key!r}; the settings are {', '.join(_VARIABLES)}")
        if not isinstance(value, str):
            raise MemtuiError(f"{path}: {key} must be text in quotes")
    return {key: value.strip() for key, value in values.items() if value.strip()}

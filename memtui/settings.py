"""Settings. A flag beats the environment, which beats the settings file."""

import os
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import platformdirs

from memtui.errors import MemtuiError
from memtui.text import decode

THROWAWAY_STORE = ":memory:"
# As the reading model, it turns that off.
NO_MODEL = "none"

_VARIABLES = {"base_url": "OPENAI_BASE_URL", "api_key": "OPENAI_API_KEY"}
_RANGES = {
    "relevant_view": (0, 1000),
    "recent_view": (0, 1000),
    "merge_threshold": (0.5, 1),
    "eternalization_distance": (0, 1_000_000),
    "max_memories": (0, 10**12),
}
_SWITCH = {
    "true": True,
    "on": True,
    "yes": True,
    "1": True,
    "false": False,
    "off": False,
    "no": False,
    "0": False,
}


@dataclass(frozen=True)
class Settings:
    db: str
    model: str = ""
    base_url: str = ""
    api_key: str = field(default="", repr=False)
    embedding_model: str = "intfloat/e5-small-v2"
    reading_model: str = "google/flan-t5-base"
    relevant_view: int = 30
    recent_view: int = 10
    merge_threshold: float = 0.85
    eternalization_distance: int = 3
    time_handling: bool = True
    max_memories: int = 0
    import_model_knowledge: bool = False
    answer_from_model: bool = False


_TYPES = {setting.name: setting.type for setting in fields(Settings)}


def settings_file() -> Path:
    return platformdirs.user_config_path("memtui", appauthor=False) / "settings.toml"


def load_settings(flags: Mapping[str, object], *, embedded: bool = False) -> Settings:
    """With `embedded`, a server and its model that were set elsewhere are ignored."""
    values: dict[str, Any] = {"db": str(platformdirs.user_data_path("memtui", appauthor=False) / "memtui.db")}
    values |= _read_file(settings_file())
    for key in _TYPES:
        name = _VARIABLES.get(key, f"MEMTUI_{key.upper()}")
        if text := os.environ.get(name, "").strip():
            values[key] = _checked(key, text, f"{name}: ")
    if embedded and flags.get("base_url"):
        raise MemtuiError("--embedded and --base-url exclude each other")
    if embedded and (values.get("base_url") or values.get("api_key")):
        values |= {"base_url": "", "api_key": "", "model": ""}
    values |= {key: _checked(key, value, "") for key, value in flags.items()}
    return Settings(**values)


def _read_file(path: Path) -> dict[str, object]:
    try:
        values = tomllib.loads(decode(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, tomllib.TOMLDecodeError, RecursionError, MemtuiError) as error:
        raise MemtuiError(f"Cannot read {path}: {error}") from error
    checked = {key: _checked(key, value, f"{path}: ") for key, value in values.items()}
    return {key: value for key, value in checked.items() if value != ""}


def _checked(key: str, value: object, place: str) -> object:
    """The value in the setting's own type. A number or a switch may also come as text."""
    if key not in _TYPES:
        raise MemtuiError(f"{place}unknown setting {key!r}; the settings are {', '.join(_TYPES)}")
    kind, text = _TYPES[key], str(value).strip()
    if kind is str:
        if not isinstance(value, str):
            raise MemtuiError(f"{place}{key} must be text in quotes")
        return text
    if kind is bool:
        if text.lower() not in _SWITCH:
            raise MemtuiError(f"{place}{key} must be true or false")
        return _SWITCH[text.lower()]
    low, high = _RANGES[key]
    with suppress(ValueError):
        if low <= (number := int(text) if kind is int else float(text)) <= high:
            return number
    raise MemtuiError(f"{place}{key} must be a {'whole ' * (kind is int)}number from {low} to {high:,}")

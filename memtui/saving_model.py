"""Writing the choice of a chat model into the settings file."""

import os
import shutil
import tempfile
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from memtui.addresses import is_same_server
from memtui.decoding import decode
from memtui.errors import MemtuiError
from memtui.presets import PRESETS
from memtui.server_settings import NO_SERVER, SERVER_SETTINGS, chosen_server
from memtui.settings import Settings, read_settings_file, settings_file, variable_of


def overriding_variables() -> list[str]:
    """The variables that are set and would beat a saved choice."""
    return [name for name in map(variable_of, SERVER_SETTINGS) if os.environ.get(name, "").strip()]


def save_model(settings: Settings) -> None:
    """Saves the server and the model, but no key. Other settings and comments stay as they are."""
    path = settings_file().resolve()
    earlier_url = chosen_server([read_settings_file()])["base_url"]
    try:
        text = decode(path.read_bytes()) if path.exists() else ""
        _replace(path, _with_choice(text, settings, earlier_url))
    except (OSError, TOMLKitError) as error:
        raise MemtuiError(f"Cannot save to {path}: {error}") from error


def _with_choice(text: str, settings: Settings, earlier_url: str) -> str:
    url = settings.base_url or NO_SERVER
    preset = next((name for name, one in PRESETS.items() if is_same_server(one.url, url)), "")
    document = tomlkit.parse(text)
    for name, value in {"preset": preset, "base_url": "" if preset else url, "model": settings.model}.items():
        if value:
            document[name] = value
        elif name in document:
            del document[name]
    if "api_key" not in document or is_same_server(earlier_url, url):
        return tomlkit.dumps(document)
    # Left in force it would go to the new server, and this may be the user's only copy.
    key = tomlkit.string(str(document.pop("api_key"))).as_string()
    return f"# For another server: api_key = {key}\n{tomlkit.dumps(document)}"


def _replace(path: Path, text: str) -> None:
    """Replaces the file whole or not at all. A new one is private."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        draft.write_bytes(text.encode())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)

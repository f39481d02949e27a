"""Which server the user chose, and which key and model go with it."""

from collections.abc import Iterable, Mapping
from typing import Any

from memtui import ambient
from memtui.addresses import is_loopback, is_same_server
from memtui.presets import OPENAI_URL, PRESETS

# As the base URL, it chooses the embedded model.
NO_SERVER = "none"
SERVER_SETTINGS = ("preset", "base_url", "api_key", "model")


def chosen_server(levels: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """Resolves `base_url`, `api_key` and `model` from memtui's own settings, given weakest first.

    A key belongs to the server that is named at its own level or a weaker one, and goes to no other.
    """
    url = key = model = ""
    for level in levels:
        if (named := _named_url(level, url)) and not is_same_server(named, url):
            leaves_server = named == NO_SERVER and (url or is_loopback(ambient.ambient_url()))
            if level.get("preset") or leaves_server:
                model = ""
            url, key = named, ""
        if url:
            key = level.get("api_key", key)
        model = level.get("model", model)
    if not url and is_loopback(ambient.ambient_url()):
        url = ambient.ambient_url()
    if url in ("", NO_SERVER):
        return {"base_url": "", "api_key": "", "model": model}
    return {"base_url": url, "api_key": key or ambient.key_for(url), "model": model}


def _named_url(level: Mapping[str, Any], url_so_far: str) -> str:
    if url := level.get("base_url"):
        return NO_SERVER if url.lower() == NO_SERVER else str(url)
    if preset := level.get("preset"):
        return PRESETS[preset].url
    # A key alone is OpenAI's, unless OPENAI_BASE_URL leaves that in doubt.
    if level.get("api_key") and not url_so_far and is_same_server(ambient.ambient_url(), OPENAI_URL):
        return OPENAI_URL
    return ""

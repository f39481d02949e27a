"""The server and keys that the environment holds for any program, and not for memtui alone."""

import os
from contextlib import suppress

import platformdirs

from memtui.addresses import host_of, is_loopback, is_same_server
from memtui.presets import OPENAI_URL, PRESETS


def ambient_url() -> str:
    """The server that the OPENAI_ variables were set for."""
    return _variable("OPENAI_BASE_URL") or OPENAI_URL


def key_variable_for(url: str) -> str:
    """The name of the variable that may hold this server's key, or else nothing."""
    if is_same_server(url, ambient_url()):
        return "OPENAI_API_KEY"
    return next((one.key_variable for one in PRESETS.values() if is_same_server(one.url, url)), "")


def key_for(url: str) -> str:
    return _variable(key_variable_for(url))


def unused_server_hint() -> str:
    """For when no server is in use: how to turn on the remote one that the environment has, if any."""
    url = ambient_url()
    if is_loopback(url):
        return ""
    if not is_same_server(url, OPENAI_URL):
        name, host, setting = "OPENAI_BASE_URL", host_of(url) or "it", "MEMTUI_BASE_URL to the same URL"
    elif key_for(url):
        name, host, setting = "OPENAI_API_KEY", "OpenAI", "MEMTUI_PRESET=openai"
    else:
        return ""
    return f"{name} is set but not used. To send your text to {host}, press F9 in the app or set {setting}."


def hint_once(front_end: str) -> str:
    """The hint, unless this front end has had it before."""
    if not (hint := unused_server_hint()):
        return ""
    marker = platformdirs.user_state_path("memtui", appauthor=False) / f"server-hint-{front_end}"
    with suppress(OSError):
        if marker.exists():
            return ""
        # On macOS this is the store's folder too.
        marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        marker.touch()
    return hint


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()

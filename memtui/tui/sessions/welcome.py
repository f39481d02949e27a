"""What an empty queue shows."""

from collections.abc import Mapping

from textual.widgets import Static

from memtui.tui.display import MUTED, lines, plain
from memtui.tui.keymap import shown_key

_WAYS_IN = (
    ("sessions.import", "i", "Import your chat history, or paste a transcript"),
    ("sample", "x", "Explore a sample, kept apart from your own memory"),
    ("clipboard", "ctrl+t", "Capture what is on your clipboard"),
    ("beliefs", "f3", "Tell it a few facts, then ask about them"),
)
_PITCH = "Models forget. memtui keeps what matters, and can say why it believes it."
_SOURCES = """
It reads ChatGPT, Claude, Gemini, Codex, Cursor, Copilot and others,
and folders of Markdown notes. No key is needed. Press {} for help."""


class Welcome(Static, can_focus=True):
    def __init__(self, keymap: Mapping[str, str]) -> None:
        ways = (
            plain((f"  {shown_key(keymap, action, key):<7} ", "bold $text-accent"), meaning)
            for action, key, meaning in _WAYS_IN
        )
        sources = plain((_SOURCES.format(shown_key(keymap, "help", "?")), MUTED))
        super().__init__(lines(plain((_PITCH, "bold"), "\n\nStart with one of these:\n"), *ways, sources))

"""Private. The system clipboard."""

from memtui.clipboard.tools import read_clipboard, write_clipboard

__all__ = ["read_clipboard", "write_clipboard"]

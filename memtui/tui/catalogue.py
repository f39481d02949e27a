"""The panes by name. Each is imported when first shown, which keeps the start quick."""

from importlib import import_module

from textual.binding import Binding
from textual.dom import DOMNode

from memtui.tui.pane import Pane

PANES = ("sessions", "capture", "beliefs", "write")


def pane_class(name: str) -> type[Pane]:
    found: type[Pane] = getattr(import_module(f"memtui.tui.{name}.pane"), f"{name.title()}Pane")
    return found


def documented(owner: type[DOMNode]) -> list[Binding]:
    """The bindings with a tooltip. The help screen and the palette list these."""
    return [binding for binding in owner.BINDINGS if isinstance(binding, Binding) and binding.tooltip]

"""Textual finds handlers and styles by class name, so a renamed class can lose them without any error."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest
from textual.dom import DOMNode
from textual.message import Message

import memtui.tui


def descendants(base):
    return {base}.union(*map(descendants, base.__subclasses__()))


@pytest.fixture(scope="module", autouse=True)
def every_module():
    for module in pkgutil.walk_packages(memtui.tui.__path__, "memtui.tui."):
        import_module(module.name)


def test_every_handler_has_a_message():
    known = {getattr(message, "handler_name", "") for message in descendants(Message)}
    ours = [node for node in descendants(DOMNode) if node.__module__.startswith("memtui.")]
    handlers = {name for node in ours for name in vars(node) if name.startswith("on_")}
    assert handlers - known == set()


def test_every_type_in_the_stylesheet_is_a_widget():
    sheet = (Path(memtui.tui.__file__).parent / "memtui.tcss").read_text(encoding="utf-8")
    selectors = re.sub(r"/\*.*?\*/|\{.*?\}", " ", sheet, flags=re.DOTALL)
    known = {node.__name__ for node in descendants(DOMNode)}
    assert set(re.findall(r"\b[A-Z]\w+", selectors)) - known == set()

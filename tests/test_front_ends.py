"""The rules for front ends that import-linter cannot see."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import memtui

SOURCE = Path(memtui.__file__).parent
# For the name of an object, the attributes of it that lead past the service.
INSIDES = {"workspace": {"store", "door", "search"}, "service": {"parts"}}


def reaches_inside(code):
    return [
        ast.unparse(node)
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Attribute)
        if node.attr in ("store", "_store", "door", "_door", "_parts")
        or node.attr in INSIDES.get(ast.unparse(node.value).rpartition(".")[2].lstrip("_"), ())
    ]


@pytest.mark.parametrize("front_end", ["tui", "cli", "mcp", "api"])
def test_no_attribute_leads_past_the_service(front_end):
    found = {
        str(path.relative_to(SOURCE)): reached
        for path in (SOURCE / front_end).rglob("*.py")
        if (reached := reaches_inside(path.read_text(encoding="utf-8")))
    }
    assert found == {}


@pytest.mark.parametrize(
    "code", ["self._workspace.store.name", "service.parts", "self.workspace.search.index"]
)
def test_such_an_attribute_is_noticed(code):
    assert reaches_inside(code)


def test_the_contract_names_every_module_beside_the_service():
    """Its wildcard covers the modules in memory's folders. One at the top must be named in pyproject.toml."""
    assert {path.stem for path in (SOURCE / "memory").glob("*.py")} == {"__init__", "parts", "service"}


def test_the_app_starts_without_the_service_or_a_heavy_library():
    program = "import sys, memtui.cli.main, memtui.tui.app, memtui.tui.sessions.pane; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "memtui.tui.app" in loaded
    assert loaded.isdisjoint({"memtui.memory.service", "ona", "numpy", "openai", "pydantic", "spacy"})

"""The manual's generated parts are those that the program gives now."""

import runpy
from pathlib import Path


def test_the_command_reference_is_up_to_date():
    pages = runpy.run_path(str(Path(__file__).parents[1] / "docs" / "reference.py"))["pages"]()
    assert len(pages) == 2
    for path, wanted in pages.items():
        assert path.read_text(encoding="utf-8") == wanted, "Run .venv/bin/python docs/reference.py"

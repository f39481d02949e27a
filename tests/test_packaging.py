"""Installed outside the checkout, and what the shell and the terminal expect of a program."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from memtui import __version__
from tests.support import MEMTUI, require, run

ROOT = Path(__file__).parent.parent
TRIAL = """
import asyncio, memtui, ona
from importlib.metadata import files
from memtui.sample import open_sample
from memtui.settings import load_settings
from memtui.tui.activity import Activity
from memtui.tui.app import MemtuiApp
from memtui.workspace import open_workspace

async def main():
    async with open_workspace(load_settings({}), print) as workspace, open_sample(workspace) as sample:
        async with MemtuiApp(sample, Activity()).run_test():
            print(len(await sample.queue.sessions()), (await sample.mind.ask("Do ferns need light?")).short)
    print(ona.is_compiled(), any(file.name == "LICENSE" for file in files("memtui")), memtui.__file__)

asyncio.run(main())
"""


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_it_runs_when_installed_with_no_compiler(tmp_path, route):
    """The libraries are borrowed from this environment, so that nothing is downloaded."""
    require("git")
    source, target = tmp_path / "source", tmp_path / "installed"
    for name in ("memtui", "ona"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", "_builds"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    environment = os.environ | {"CC": "/no/compiler"}

    def do(*command, **options):
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, env=environment, **options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-build-isolation", "--no-index"]
    if route == "wheel":
        do(*pip, "wheel", *offline, "--wheel-dir", tmp_path, source)
        (wanted,) = tmp_path.glob("memtui-*-none-any.whl")
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=a", "-c", "user.email=a@b", "commit", "-m", "All"],
        ):
            do("git", *step, cwd=source)
        wanted = f"git+{source.as_uri()}"
    do(*pip, "install", *offline, "--no-compile", "--target", target, wanted)
    shutil.rmtree(source)
    # Without the site module, the checkout's editable install is out of sight.
    environment["PYTHONPATH"] = os.pathsep.join([str(target), sysconfig.get_path("purelib")])
    assert do(sys.executable, "-S", "-c", TRIAL, cwd=tmp_path).split() == [
        *("3", "yes", "False", "True", str(target / "memtui" / "__init__.py"))
    ]
    assert (
        do(sys.executable, "-S", target / "bin" / "memtui", "--version", cwd=tmp_path)
        == f"memtui {__version__}\n"
    )


def test_the_shell_completes_commands_and_values():
    def completed(words):
        variables = {
            "_MEMTUI_COMPLETE": "bash_complete",
            "COMP_WORDS": words,
            "COMP_CWORD": str(words.count(" ")),
        }
        return subprocess.run(
            MEMTUI, env=os.environ | variables, capture_output=True, text=True
        ).stdout.split()

    assert completed("memtui res") == ["plain,restore"]
    assert completed("memtui export x --as m") == ["plain,markdown"]
    assert completed("memtui import ch") == ["file,ch"]
    assert completed("memtui --preset ol") == ["plain,ollama"]
    assert "completion" in run("--help").stdout

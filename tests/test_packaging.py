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

def quiet(*_):
    pass

async def main():
    async with open_workspace(load_settings({}), quiet) as workspace, open_sample(workspace) as sample:
        async with MemtuiApp(sample, Activity()).run_test():
            answer = await sample.service.ask("Do ferns need light?")
            print(len(await sample.queue.sessions()), answer.short)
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


@pytest.mark.parametrize(
    ("machine", "has_arm", "version", "message"),
    [
        ("x86_64", "", "15.1", "cannot be installed on an Intel Mac"),
        ("x86_64", "1", "15.1", "runs under Rosetta"),
        ("arm64", "1", "13.6", "needs macOS 14 or later"),
        ("arm64", "1", "14.0", "creating .venv"),
    ],
)
def test_a_mac_that_torch_has_no_build_for_is_told_before_anything_is_installed(
    tmp_path, machine, has_arm, version, message
):
    programs = {
        "uname": f'if [ "$1" = -s ]; then echo Darwin; else echo {machine}; fi',
        "sysctl": f"echo {has_arm}",
        "sw_vers": f"echo {version}",
        # It cannot make an environment, so even a Mac that passes installs nothing.
        "python3": f'case "$2" in *machine*) echo {machine} ;; *version_info*) ;; *) exit 1 ;; esac',
    }
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)
    environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "PYTHON": "python3"}
    for name in ("build.sh", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    done = subprocess.run([tmp_path / "build.sh"], env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and message in done.stderr.splitlines()[0]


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

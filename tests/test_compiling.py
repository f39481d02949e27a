"""The reasoner runs compiled where it can, interpreted where it cannot, and never from a stale build."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ona
from ona._native import HOT_MODULES, PACKAGE

PROBE = "import ona; print(ona.is_compiled(), ona.Truth().confidence)"


def run(*arguments, cwd=None, **variables):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True)


@pytest.fixture
def compiled():
    if not ona.is_compiled():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the reasoner is not compiled; run ./build.sh")


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "ona", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def edit(checkout):
    source = checkout / "ona" / "truth.py"
    source.write_text(source.read_text().replace("confidence: float = 0.9)", "confidence: float = 0.7)"))


def test_the_reasoners_tests_pass_interpreted_too(compiled):
    done = run(
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        Path(__file__).with_name("reasoner"),
        ONA_INTERPRETED="1",
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("switch", "mode"), [("", "compiled"), ("1", "interpreted")])
def test_it_says_which_is_in_use(compiled, switch, mode):
    version = run(Path(sys.executable).with_name("ona"), "--version", ONA_INTERPRETED=switch).stdout
    assert version.endswith(f" ({mode})\n")


def test_an_edit_takes_effect_at_once(compiled, checkout):
    assert run("-c", PROBE, cwd=checkout).stdout == "True 0.9\n"
    edit(checkout)
    assert run("-c", PROBE, cwd=checkout).stdout == "False 0.7\n"


@pytest.mark.parametrize(
    ("compiler", "message"), [("no-such-cc", "no C compiler"), ("false", "compiling failed")]
)
def test_without_a_working_compiler_it_says_so_and_runs_interpreted(checkout, compiler, message):
    edit(checkout)
    assert message in run("-m", "ona._compile", cwd=checkout, CC=compiler).stderr
    assert run("-c", PROBE, cwd=checkout).stdout == "False 0.7\n"


def test_a_damaged_build_is_passed_over_and_cleared_for_the_next(compiled, checkout):
    (library,) = checkout.glob("ona/_builds/*/hot__mypyc*")
    library.write_bytes(b"")
    assert run("-c", PROBE, cwd=checkout).stdout == "False 0.9\n"
    run("-m", "ona._compile", cwd=checkout, CC="no-such-cc")
    assert not library.parent.exists()


def test_a_build_depends_on_the_hot_modules_alone():
    trees = [ast.parse((PACKAGE / f"{name}.py").read_text()) for name in HOT_MODULES]
    imported = {node.module for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert {name[4:] for name in imported if name.startswith("ona.")} <= set(HOT_MODULES)

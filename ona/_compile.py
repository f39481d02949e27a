"""Compiles the hot modules with mypyc: `python -m ona._compile`. Failure leaves the engine interpreted."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from ona._native import BUILDS, HOT_MODULES, PACKAGE, build_folder, is_compiled, is_switched_off

_SETUP = """
import sys
from mypyc.build import mypycify
from setuptools import setup
modules = mypycify(sys.argv[1:], opt_level="2", debug_level="0", group_name="ona.hot")
setup(name="ona", packages=[], ext_modules=modules, script_args=["build_ext", "--inplace"])
"""
_ERROR_LINES = 8


def main() -> int:
    target = build_folder()
    if is_compiled() or (is_switched_off() and target.is_dir()):
        return 0
    shutil.rmtree(target, ignore_errors=True)
    if not (compiler := _compiler()):
        print("ona: no C compiler was found, so the reasoner runs interpreted", file=sys.stderr)
        return 0
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        print(
            "ona: Python's headers (python3-dev) are missing, so the reasoner runs interpreted",
            file=sys.stderr,
        )
        return 0
    print("ona: compiling the reasoner, which takes about a minute", file=sys.stderr)
    BUILDS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=BUILDS) as scratch:
        problem = _compile(Path(scratch), compiler, target)
    if problem:
        print(f"ona: compiling failed, so the reasoner runs interpreted:\n{problem}", file=sys.stderr)
        return 1
    for old in BUILDS.glob("[!.]*"):
        if old != target:
            shutil.rmtree(old, ignore_errors=True)
    return 0


def _compiler() -> str | None:
    names = [os.environ["CC"]] if os.environ.get("CC", "").strip() else ["cc", "gcc", "clang"]
    return next((name for name in names if shutil.which(name.split()[0])), None)


def _compile(scratch: Path, compiler: str, target: Path) -> str:
    package = scratch / "ona"
    package.mkdir()
    (package / "__init__.py").touch()
    for name in HOT_MODULES:
        shutil.copy(PACKAGE / f"{name}.py", package)
    command = [sys.executable, "-c", _SETUP, *(f"ona/{name}.py" for name in HOT_MODULES)]
    environment = os.environ | {"CC": compiler}
    done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        return "\n".join((done.stdout + done.stderr).splitlines()[-_ERROR_LINES:])
    if build_folder() != target:
        return "the source changed meanwhile"
    for source in package.glob("*.py"):
        source.unlink()
    # One rename, so that no process ever sees half a build.
    if not target.is_dir():
        package.rename(target)
    return ""


if __name__ == "__main__":
    sys.exit(main())

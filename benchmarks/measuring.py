"""Running a program away from the user's own data, and comparing figures."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

MEMTUI = str(Path(sys.executable).with_name("memtui"))

_MODEL_CACHE = os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface"))


def environment(home, **extra):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("MEMTUI_", "OPENAI_", "XDG_"))}
    return kept | {"HOME": str(home), "HF_HOME": _MODEL_CACHE, "TERM": "xterm-256color"} | extra


def without_models(home):
    """An environment in which no model is found or downloaded."""
    return environment(home, HF_HOME=str(home), HF_HUB_OFFLINE="1")


def measured(command, env=None):
    """What it prints, the seconds from its start to its exit, and the peak bytes of its largest process."""
    started = time.perf_counter()
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return output, time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def misses_ratio(target, rounds, cases):
    """Prints the medians and their ratios. Each round has the named figures of both cases."""
    print(f"{'':<24}", *(f"{case:>8}" for case in cases), f" ratio (target {target})")
    ratios = []
    for name in rounds[0][0]:
        base, other = (median(figures[case][name] for figures in rounds) for case in (0, 1))
        ratios.append(other / base)
        print(f"{name:<24} {base:8.4g} {other:8.4g}  {ratios[-1]:.2f}")
    return max(ratios) > target

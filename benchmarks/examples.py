"""The score, wall time and peak memory of both shells on a folder of Narsese examples."""

import re
import shlex
import sys
from pathlib import Path

from measuring import measured
from peers import OURS, parser

MIN_SCORE = 95 / 105
MAX_TIME = 0.5
MAX_MEMORY = 0.1


def measure(shell, checker, folder):
    """Returns the expectations met and in all, the seconds, and the megabytes of the largest process."""
    report, seconds, peak = measured([sys.executable, checker, shell, folder])
    met, total = map(int, re.search(r"(\d+)/(\d+) expectations", report).groups())
    return met, total, seconds, peak / 2**20


def main():
    arguments = parser(__doc__)
    arguments.add_argument("checker", type=Path, help="check_nal.py, which scores //expected: lines")
    arguments.add_argument("folder", type=Path, help="the .nal files")
    given = arguments.parse_args()
    shells = {
        "ONA": [given.ona],
        "ours": [OURS],
        "ours, interpreted": ["env", "ONA_INTERPRETED=1", OURS],
    }
    figures = {
        name: measure(shlex.join([*map(str, command), "shell"]), given.checker, given.folder)
        for name, command in shells.items()
    }
    _, _, their_seconds, their_memory = figures["ONA"]
    for name, (met, total, seconds, memory) in figures.items():
        time_cell = f"{seconds:5.1f} s ({seconds / their_seconds:.2f}×)"
        print(f"{name:<18} {met}/{total}  {time_cell}  {memory:5.0f} MB ({memory / their_memory:.3f}×)")
    met, total, seconds, memory = figures["ours"]
    return met / total < MIN_SCORE or seconds > MAX_TIME * their_seconds or memory > MAX_MEMORY * their_memory


if __name__ == "__main__":
    sys.exit(main())

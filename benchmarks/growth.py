"""What ten times as many lines cost, piped into `memtui chat`, when they keep coming back to one subject.

Name cases to run only those. Processor time is measured, less that of a chat of the opening lines alone.
"""

import resource
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from statistics import median

from measuring import MEMTUI, without_models

SIZES, ROUNDS = (50, 500), 5
TARGET = 12
NAMES = [f"Z{a}a{b}o{c}ix" for a, b, c in product("bdfgklmnpr", repeat=3)]
# Every chat opens with these, so that loading the dictionary counts as start-up.
OPENING = ["Cats are animals.", "Cats like fish.", "Animals need water."]
# The lines that each case repeats, with a new name each time for {}.
CASES = {
    "event": ["Ada opened the door."],
    "same thing ended": ["I use Vim.", "I no longer use Vim."],
    "new thing ended": ["I use {}.", "I no longer use {}."],
    "fact": ["Ada is tall."],
    "premise": ["Tom is a cat."],
    "conflict": ["I like tea.", "I don't like tea."],
    "back and forth": ["I live in Oslo.", "I live in Bergen."],
    "Narsese events": ["<lamp --> [on]>. :|:", "<room --> [lit]>. :|:"],
}


def seconds(lines):
    """The processor time of a chat on an empty store."""
    with tempfile.TemporaryDirectory() as home:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            [MEMTUI, "--db", Path(home, "store.db"), "chat"],
            input="".join(f"{line}\n" for line in OPENING + lines),
            env=without_models(home),
            stdout=subprocess.DEVNULL,
            text=True,
            check=True,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def lines_of(case, repeats):
    return [line.format(name) for name in NAMES[:repeats] for line in CASES[case]]


def main(cases):
    print(f"{'seconds, for repeats':<24}", *(f"{size:>8}" for size in SIZES), f" ratio (target {TARGET})")
    has_missed = False
    for case in cases:
        # Alternating the sizes spreads any drift of the machine over all.
        rounds = [[seconds(lines_of(case, size)) for size in (0, *SIZES)] for _ in range(ROUNDS)]
        start_up, *totals = map(median, zip(*rounds, strict=True))
        small, large = (total - start_up for total in totals)
        print(f"{case:<24} {small:8.2f} {large:8.2f}  {large / small:.1f}", flush=True)
        has_missed |= not 0 < large <= TARGET * small
    return has_missed


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - CASES.keys():
        sys.exit(f"There is no case {min(unknown)!r}. The cases are: {', '.join(CASES)}.")
    sys.exit(main(sys.argv[1:] or CASES))

"""200 kills during import, capture, chat and writing. It stops at the first thing that is lost or damaged."""

import os
import sys
import tempfile
from pathlib import Path

from terminal import environment

sys.path.append(str(Path(__file__).parent.parent))
from tests.killing import Trial

STORES, KILLS_PER_STORE = 10, 20


def main():
    totals, kills = [0, 0, 0], 0
    for seed in range(STORES):
        with tempfile.TemporaryDirectory() as home:
            clean = environment(home, HF_HOME=home, HF_HUB_OFFLINE="1")
            os.environ.clear()
            os.environ.update(clean)
            trial = Trial(Path(home), seed)
            totals = [sum(pair) for pair in zip(totals, trial.run(KILLS_PER_STORE), strict=True)]
            kills += sum(trial.kills.values())
    print(
        "{} kills. Confirmed and still there: {:,} memories, {:,} sessions, {:,} handoffs.".format(
            kills, *totals
        )
    )


if __name__ == "__main__":
    main()

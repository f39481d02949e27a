"""200 kills during import, capture, chat and writing. It stops at the first thing that is lost or damaged."""

import os
import sys
import tempfile
from pathlib import Path

from measuring import without_models

sys.path.append(str(Path(__file__).parent.parent))
from tests.killing import Trial

STORES, KILLS_PER_STORE = 10, 20


def main():
    totals, kills = [0, 0, 0], 0
    for seed in range(STORES):
        with tempfile.TemporaryDirectory() as home:
            clean = without_models(home)
            os.environ.clear()
            os.environ.update(clean)
            trial = Trial(Path(home), seed)
            totals = [sum(pair) for pair in zip(totals, trial.run(KILLS_PER_STORE), strict=True)]
            kills += sum(trial.kills.values())
    memories, sessions, handoffs = totals
    kept = f"{memories:,} memories, {sessions:,} sessions, {handoffs:,} handoffs"
    print(f"{kills} kills. Confirmed and still there: {kept}.")


if __name__ == "__main__":
    main()

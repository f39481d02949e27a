"""The size of a prompt and our own time per segment, at the end of 10,000 words and of 100,000."""

import random
import re
import subprocess
import sys
import tempfile
import time
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import mean, median

from measuring import MEMTUI, environment, misses_ratio

sys.path.append(str(Path(__file__).parent.parent))
from tests.scripted import ScriptedServer

SIZES = (10_000, 100_000)
ROUNDS = 3
LAST_SEGMENTS = 20
TARGET = 1.2
_VERBS = "was|had|kept|promised|walked to|lived in|looked at|carried|liked|spoke of"


class Novelist:
    """Sentences about a cast of people, with a few words very common and most of them rare."""

    def __init__(self):
        self._chance = chance = random.Random(1)
        syllables = [a + b for a in "bdfgklmnprstv" for b in "aeiou"]
        self._words = ["".join(chance.choices(syllables, k=3)) for _ in range(20_000)]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))
        self._last = []
        # For each segment: when it was asked for, and the size of its prompt.
        self.segments = []

    def __call__(self, prompt):
        if asked := re.search(r"in (\d+) parts", prompt):
            return "\n".join(f"{n}. {self._sentence()}" for n in range(1, int(asked[1]) + 1))
        if not (asked := re.search(r"about (\d+) words", prompt)):
            return " ".join(self._last[-6:])
        self.segments.append((time.perf_counter(), len(prompt)))
        self._last = [self._sentence() for _ in range(max(int(asked[1]) // 10, 1))]
        return " ".join(self._last)

    def _sentence(self):
        chance = self._chance
        name = self._words[-1 - int(chance.paretovariate(0.5)) % 200].title()
        verb = chance.choice(_VERBS.split("|"))
        rest = chance.choices(self._words, cum_weights=self._weights, k=8 - verb.count(" "))
        return f"{name} {verb} {' '.join(rest)}."


def one_run(words):
    """The time includes the server's, which is small and the same for every segment."""
    with tempfile.TemporaryDirectory() as home, ScriptedServer() as server:
        server.reply = novelist = Novelist()
        flags = ["--words", str(words), "--no-baseline", "--out", f"{home}/out", "--base-url", server.url]
        subprocess.run(
            [MEMTUI, "write", "A saga", *flags], env=environment(home), check=True, capture_output=True
        )
    times, sizes = zip(*novelist.segments[-LAST_SEGMENTS - 1 :], strict=True)
    pace = median(later - earlier for earlier, later in pairwise(times))
    return {"characters in a prompt": mean(sizes), "ms per segment": pace * 1000}


def main():
    rounds = [[one_run(words) for words in SIZES] for _ in range(ROUNDS)]
    return misses_ratio(TARGET, rounds, ("short", "long"))


if __name__ == "__main__":
    sys.exit(main())

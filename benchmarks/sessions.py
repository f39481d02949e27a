"""Time to open a queue of 10,000 sessions and a session of 5,000 messages, beside small ones."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from chats import conversation
from measuring import MEMTUI, misses_ratio, without_models
from terminal import DOWN, Terminal

SMALL, LONG_QUEUE, LONG_SESSION = 20, 10_000, 5000
ROUNDS = 9
TARGET = 2
MARKDOWN = "\n## Plan\n- **one**\n- `two`\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```python\nprint(1)\n```"


def fill(path, env, sessions, messages):
    """The second session has that many messages, with replies in Markdown.

    The suggestions are found, as the app does when idle.
    """
    records = [
        conversation(n, messages, MARKDOWN) if n == 2 else conversation(n) for n in range(1, sessions + 1)
    ]
    for command, given in ((["import", "-"], json.dumps(records)), (["suggestions"], "")):
        subprocess.run(
            [MEMTUI, "--db", path, *command], input=given.encode(), env=env, check=True, capture_output=True
        )


def one_round(path, size, env):
    terminal = Terminal([MEMTUI, "--db", path], env)
    times = {"start to the queue": terminal.wait_for("Body1")}
    terminal.settle(2)
    times |= terminal.timed_in_turn(
        {
            "open the session": (DOWN, "Body2"),
            "finish it": ("d", "Body3"),
            "sort the queue": ("S", f"Body{size}"),
        }
    )
    terminal.send("u")
    terminal.wait_for("Undone")
    terminal.quit()
    return times


def main():
    with tempfile.TemporaryDirectory() as home:
        env = without_models(home)
        paths = [str(Path(home, name)) for name in ("small.db", "large.db")]
        fill(paths[0], env, SMALL, SMALL)
        fill(paths[1], env, LONG_QUEUE, LONG_SESSION)
        rounds = [
            [one_round(*case, env) for case in zip(paths, (SMALL, LONG_QUEUE), strict=True)]
            for _ in range(ROUNDS)
        ]
    return misses_ratio(TARGET, rounds, ("small, s", "large, s"))


if __name__ == "__main__":
    sys.exit(main())

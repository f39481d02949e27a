"""Time to the first frame that shows data, and to the answer to a key, beside a bare Textual app."""

import subprocess
import sys
import tempfile
from pathlib import Path

from chats import write_export
from measuring import MEMTUI, environment, misses_ratio
from terminal import DOWN, Terminal

ROUNDS = 15
SESSIONS = 1000
TARGET = 2
BARE_APP = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        yield Static("Body1")

    def key_down(self):
        self.query_one(Static).update("Body2")

Bare().run()
"""


def time_start(command, env):
    terminal = Terminal(command, env)
    shown = terminal.wait_for("Body1")
    terminal.send(DOWN)
    answered = terminal.wait_for("Body2")
    terminal.quit()
    return {"data shown": shown, "key answered": answered}


def main():
    with tempfile.TemporaryDirectory() as home:
        env = environment(home, HF_HUB_OFFLINE="1")
        export = Path(home, "export.json")
        write_export(export, SESSIONS)
        subprocess.run([MEMTUI, "import", export], env=env, check=True)
        commands = ([sys.executable, "-c", BARE_APP], [MEMTUI])
        # Alternating them spreads any drift of the machine over both. The first round warms the caches.
        rounds = [[time_start(command, env) for command in commands] for _ in range(ROUNDS + 1)][1:]
    return misses_ratio(TARGET, rounds, ("bare, s", "ours, s"))


if __name__ == "__main__":
    sys.exit(main())

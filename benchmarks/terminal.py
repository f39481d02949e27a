"""Runs a program on a pseudo-terminal, in a temporary home, and times what appears."""

import fcntl
import json
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path
from statistics import median

MEMTUI = str(Path(sys.executable).with_name("memtui"))
F4, DOWN, ENTER, CTRL_Q = "\x1bOS", "\x1b[B", "\r", "\x11"

_MODEL_CACHE = os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface"))


def environment(home, **extra):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("MEMTUI_", "OPENAI_", "XDG_"))}
    return kept | {"HOME": str(home), "HF_HOME": _MODEL_CACHE, "TERM": "xterm-256color"} | extra


def conversation(number, messages=10):
    """A ChatGPT record that is titled TitleN and says BodyN. The lowest number is the newest."""
    mapping = {}
    for turn in range(messages):
        content = {"content_type": "text", "parts": [f"Body{number} " + "and some more words " * 20]}
        message = {"author": {"role": ("user", "assistant")[turn % 2]}, "content": content}
        mapping[str(turn)] = {"parent": str(turn - 1), "message": message}
    return {"id": number, "title": f"Title{number}", "create_time": 1.7e9 - number, "mapping": mapping}


def write_export(path, conversations):
    path.write_text(json.dumps([conversation(number) for number in range(1, conversations + 1)]))


def report_ratios(rounds):
    """Each round has the times of a small case and of a large one. Returns the worst ratio of medians."""
    ratios = []
    for name in rounds[0][0]:
        small, large = (median(times[column][name] for times in rounds) for column in (0, 1))
        ratios.append(large / small)
        print(f"{name:<18} {small * 1000:4.0f} ms  {large * 1000:4.0f} ms  ratio {ratios[-1]:.2f}")
    return max(ratios)


class Terminal:
    def __init__(self, command, env, columns=80):
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
        self._output, self._columns = b"", columns
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=env, start_new_session=True
        )
        os.close(theirs)

    def send(self, keys):
        os.write(self._ours, keys.encode())

    def wait_for(self, text):
        """Seconds from the start until the text is drawn."""
        deadline = time.perf_counter() + 300
        while text.encode() not in self._output:
            if time.perf_counter() > deadline or self.process.poll() is not None:
                raise RuntimeError(f"never saw {text!r}")
            self._read()
        return time.perf_counter() - self.started

    def settle(self, seconds):
        """Let the program finish what it is drawing."""
        deadline = time.perf_counter() + seconds
        while time.perf_counter() < deadline:
            self._read()

    def timed(self, keys, text):
        """Seconds from the keys until the text is drawn."""
        self._output = b""
        pressed = time.perf_counter() - self.started
        self.send(keys)
        return self.wait_for(text) - pressed

    def whole_screen(self):
        """When the terminal is resized, the program draws all of it again."""
        self._output = b""
        self._columns += 1
        fcntl.ioctl(self._ours, termios.TIOCSWINSZ, struct.pack("HHHH", 24, self._columns, 0, 0))
        self.process.send_signal(signal.SIGWINCH)
        self.settle(1)
        return self._output.decode(errors="replace")

    def quit(self):
        """Seconds from the key to the end of the process."""
        pressed = time.perf_counter()
        self.send(CTRL_Q)
        while self.process.poll() is None:
            self._read()
        os.close(self._ours)
        return time.perf_counter() - pressed

    def _read(self):
        if select.select([self._ours], [], [], 0.005)[0]:
            try:
                self._output += os.read(self._ours, 65536)
            except OSError:
                self.process.wait()

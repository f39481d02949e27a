"""Runs a program on a pseudo-terminal, and times what appears."""

import atexit
import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import termios
import time

F1, F2, F3, F4 = "\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS"
UP, DOWN, PAGE_DOWN, HOME, END = "\x1b[A", "\x1b[B", "\x1b[6~", "\x1b[H", "\x1b[F"
ENTER, ESCAPE, CTRL_F, CTRL_Q = "\r", "\x1b", "\x06", "\x11"


class Terminal:
    def __init__(self, command, env, columns=80):
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
        self._output, self._columns = b"", columns
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=env, start_new_session=True
        )
        # It has a session of its own, so it would outlive a benchmark that fails or is interrupted.
        atexit.register(self.process.kill)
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

    def timed_in_turn(self, steps):
        """The seconds of each named step, which is keys and the text that they draw."""
        times = {}
        for name, step in steps.items():
            self.settle(0.3)
            times[name] = self.timed(*step)
        return times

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

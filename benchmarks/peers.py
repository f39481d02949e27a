"""Our shell and ONA's, driven the way a client drives them."""

import argparse
import subprocess
import sys
from pathlib import Path

OURS = Path(sys.executable).with_name("ona")


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("ona", type=Path, help="the NARexe program of ONA 0.9.2")
    return arguments


class Client:
    def __init__(self, program):
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([program, "shell"], stdin=pipe, stdout=pipe, text=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()

    def send(self, *lines):
        """Returns all that the shell prints in reply."""
        self._process.stdin.write("\n".join([*lines, "0\n"]))
        self._process.stdin.flush()
        replies = []
        for reply in self._process.stdout:
            if reply.startswith("done with 0 "):
                return replies
            replies.append(reply.strip())
        raise RuntimeError(f"the shell ended after {lines[-1]}")

"""Each reader of lines refuses a long one before it ends, holds little of it, and goes on."""

import io
import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from memtui.text import LongLine, bounded_lines
from tests.support import MEMTUI

ONA = [Path(sys.executable).with_name("ona"), "shell"]
MEGABYTE = b"x" * 2**20
PING = '{"jsonrpc": "2.0", "id": 1, "method": "ping"}'


@contextmanager
def talking_to(command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def send(data):
            process.stdin.write(data)
            process.stdin.flush()

        yield process, send, lambda: process.stdout.readline().decode()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("command", "short", "answer", "start", "refusal"),
    [
        ([*MEMTUI, "chat", "--json"], "//hi", "Comment: hi", "", '{"error": "The line has over 100,000'),
        ([*MEMTUI, "search", "-", "--keywords"], "cat", "Nothing found", "", "Error: The line has over"),
        ([*MEMTUI, "mcp"], PING, '"id":1', '{"jsonrpc":"2.0","id":7,"params":"', '"id":7,"error"'),
        ([*MEMTUI, "mcp"], PING, '"id":1', '{"params":{"id":7,"text":"', '"id":null,"error"'),
        (ONA, "//hi", "Comment: hi", "//", "Error: the limit is 10,000"),
        (ONA, "//hi", "Comment: hi", "quit" + " " * 20_000, "Error: the limit is 10,000"),
    ],
    ids=["chat", "search", "mcp", "mcp with the id last", "ona", "ona after quit"],
)
def test_a_long_line(command, short, answer, start, refusal):
    with talking_to(command) as (process, send, reply):
        send(f"{short}\n".encode())
        assert answer in reply()
        before = psutil.Process(process.pid).memory_info().rss
        # Just enough to pass the limit, so the refusal cannot be waiting for the end of the line.
        send(start.encode() + MEGABYTE * 2)
        assert refusal in reply()
        for _ in range(100):
            send(MEGABYTE)
        assert psutil.Process(process.pid).memory_info().rss - before < 30 * 2**20
        send(f"\n{short}\n".encode())
        assert answer in reply()


def test_the_longest_text_fits_in_a_line_of_mcp():
    ping = json.loads(PING) | {"params": {"_meta": {"text": "😀" * 100_000}}}
    with talking_to([*MEMTUI, "mcp"]) as (_, send, reply):
        send(f"{json.dumps(ping)}\n".encode())
        assert "result" in json.loads(reply())


@pytest.mark.parametrize("end", ["", "\n"])
def test_the_limit_is_exact(end):
    assert list(bounded_lines(io.StringIO(f"abc\nabcd\n\nabcdefg\nabc{end}"), 3)) == [
        *("abc", LongLine("abcd", 3), "", LongLine("abcd", 3), "abc")
    ]
    assert list(bounded_lines(io.StringIO(f"abcd{end}"), 3)) == [LongLine("abcd", 3)]

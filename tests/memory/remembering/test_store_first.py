"""The text is kept before a server is asked about it."""

import itertools
import signal
import subprocess
import time

import pytest

from tests.memory.remembering.test_extraction import claim, claims
from tests.support import MEMTUI, run, run_json, wait_for


def keep_alives():
    for _ in itertools.repeat(None, 600):
        time.sleep(0.1)
        yield b": keep-alive\n\n"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("command", [["remember", "-"], ["chat"], ["edit", "1", "-"]])
def test_the_text_is_kept_while_a_server_stalls(server, command, ending):
    run("remember", "I like plums.")
    server.raw = keep_alives()
    arguments = [*MEMTUI, *command, "--base-url", server.url, "--model", "m"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdin.write(b"I like figs.\n")
        process.stdin.close()
        wait_for(lambda: server.requests)
        process.send_signal(ending)
    assert "You like figs" in [belief["text"] for belief in run_json("beliefs")]


def test_a_malformed_chunk_is_a_warning(server):
    server.raw = [b'data: {"choices": ["x"]}\n\n']
    kept = run_json("remember", "I like figs.", "--base-url", server.url, "--model", "m")
    assert len(kept["claims"]) == 1 and "read on this machine" in kept["warnings"][0]


def test_the_servers_reading_takes_the_place_of_the_rules(server):
    run("remember", "I live in Ghent.")
    server.reply = lambda prompt: claims(claim("I", "use", "Zulip"))
    kept = run_json("remember", "I moved to Zulip, which I use daily.", "--base-url", server.url)
    assert "replaced" not in kept
    assert {belief["text"] for belief in run_json("beliefs")} == {"You live in Ghent", "You use Zulip"}
    assert run_json("undo")["id"] == kept["id"]

"""SIGHUP, SIGTERM and a terminal that closes, with real processes."""

import fcntl
import json
import os
import select
import signal
import subprocess
import termios
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.store.test_store import sql
from tests.support import MEMTUI, run, run_json, wait_for

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
F2, F3 = "\x1bOQ", "\x1bOR"
both_signals = pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM], ids=["HUP", "TERM"])
all_endings = pytest.mark.parametrize("ending", ["hang-up", "closed without a signal", "SIGTERM"])


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMTUI_DB", str(tmp_path / "kept" / "store.db"))
    return tmp_path / "kept" / "store.db"


def check_closed(path):
    assert [file.name for file in path.parent.iterdir()] == [path.name], "a closed store is one file"


def column(path, table):
    return sorted(text for (text,) in sql(path, f"SELECT text FROM {table}"))


def stop(process, number):
    """Its input stays open, so that only the signal can end it."""
    process.send_signal(number)
    assert process.wait(20) == -number
    assert "Traceback" not in process.stderr.read()


class Terminal:
    def __init__(self, arguments, ending):
        def control():
            # Only a controlling terminal sends SIGHUP when it closes.
            if ending == "hang-up":
                fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        self._ending, self._shown = ending, b""
        self.ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (24, 100))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = subprocess.Popen(
            [*MEMTUI, *arguments], **streams, start_new_session=True, preexec_fn=control
        )
        os.close(theirs)

    def read(self):
        with suppress(OSError):
            while select.select([self.ours], [], [], 0)[0] and (data := os.read(self.ours, 65536)):
                self._shown += data
        return self._shown.decode(errors="replace")

    def type(self, keys, until):
        os.write(self.ours, keys.encode())
        wait_for(lambda: until in self.read(), otherwise=self.read)

    def pause(self):
        """Until the program has woken a few times by itself."""
        process = psutil.Process(self.process.pid)
        before = process.num_ctx_switches().voluntary
        wait_for(lambda: process.num_ctx_switches().voluntary > before + 2)

    def end(self):
        if self._ending == "SIGTERM":
            self.process.terminate()
            wait_for(lambda: self.read() and self.process.poll() is not None)
        os.close(self.ours)
        return self.process.wait(20)


@contextmanager
def on_a_terminal(ending, *arguments):
    terminal = Terminal(arguments, ending)
    try:
        yield terminal
    finally:
        terminal.process.kill()
        terminal.process.wait()


@all_endings
def test_the_app_keeps_what_was_typed_and_closes_the_store(path, ending):
    with on_a_terminal(ending) as terminal:
        terminal.type("", until="Sessions")
        terminal.type(f"{F3}Tom is a cat.\r", until="1 belief")
        terminal.type("Unsent", until="Unsent")
        terminal.type(f"{F2}Unkept", until="Unkept")
        status = terminal.end()
    assert status == {"hang-up": -signal.SIGHUP, "SIGTERM": -signal.SIGTERM}.get(ending, 0)
    check_closed(path)
    assert (column(path, "memories"), column(path, "drafts")) == (["Tom is a cat."], ["Unkept", "Unsent"])
    if ending == "SIGTERM":
        assert "\x1b[?1049l" in terminal.read(), "the terminal is given back"


@all_endings
def test_the_chat_keeps_a_half_typed_line_as_a_draft_and_closes_the_store(path, ending):
    with on_a_terminal(ending, "chat") as terminal:
        terminal.type("", until="›")
        terminal.type("Tom is a cat.\r", until="[1]")
        wait_for(lambda: terminal.read().count("›") == 2)
        terminal.type("Rex is a do", until="Rex is a do")
        terminal.pause()
        terminal.end()
    check_closed(path)
    assert (column(path, "memories"), column(path, "drafts")) == (["Tom is a cat."], ["Rex is a do"])


def test_a_half_typed_purge_is_not_kept(path):
    with on_a_terminal("hang-up", "chat") as terminal:
        terminal.type("", until="›")
        terminal.type("*purge=Thistlewood", until="Thistlewood")
        terminal.pause()
        terminal.end()
    assert b"Thistlewood" not in path.read_bytes()


@both_signals
def test_a_chat_that_waits_for_a_pipe(path, number):
    with subprocess.Popen([*MEMTUI, "chat", "--json"], **PIPES) as chat:
        print("Tom is a cat.", file=chat.stdin, flush=True)
        chat.stdout.readline()
        stop(chat, number)
    check_closed(path)
    assert (column(path, "memories"), column(path, "drafts")) == (["Tom is a cat."], [])


@both_signals
def test_an_idle_mcp_server(path, number):
    with subprocess.Popen([*MEMTUI, "mcp"], **PIPES) as server:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        stop(server, number)
    check_closed(path)


@pytest.mark.parametrize("command", ["import", "restore"])
def test_a_command_that_waits_for_its_input(path, command):
    run("remember", "Tom is a cat.")
    with subprocess.Popen([*MEMTUI, command, "-"], **PIPES) as process:
        wait_for(path.with_name("store.db-wal").exists)
        stop(process, signal.SIGTERM)
    check_closed(path)


def test_a_command_that_waits_for_a_server(path, tmp_path, server):
    server.ending = "hang"
    command = [*MEMTUI, "write", "The sea", "--out", tmp_path / "text", "--base-url", server.url]
    with subprocess.Popen([*command, "--model", "m"], **PIPES) as process:
        wait_for(lambda: server.requests)
        stop(process, signal.SIGHUP)
    check_closed(path)


def test_a_model_is_ended_before_its_command_is(path):
    run("remember", "Tom is a cat.")
    with subprocess.Popen([*MEMTUI, "search", "-"], **PIPES) as process:
        print("cat", file=process.stdin, flush=True)
        (model,) = wait_for(psutil.Process(process.pid).children)
        stop(process, signal.SIGTERM)
        assert not model.is_running()
    check_closed(path)


def test_under_nohup_a_hang_up_is_ignored(path):
    with subprocess.Popen(["nohup", *MEMTUI, "chat", "--json"], **PIPES) as chat:
        for line in ("Tom is a cat.", "Rex is a dog."):
            print(line, file=chat.stdin, flush=True)
            chat.stdout.readline()
            chat.send_signal(signal.SIGHUP)
    assert chat.returncode == 0 and len(run_json("beliefs")) == 2

import base64
import os
import sys

import psutil
import pytest

from memtui import clipboard
from memtui.clipboard import tools
from memtui.clipboard.watching import Watch
from memtui.errors import MemtuiError
from tests.support import pasted, run_json, wait_for


async def test_the_real_x_clipboard(copy):
    with pytest.raises(MemtuiError, match="holds no text"):
        await clipboard.read_clipboard()
    copy("Crème\r\nbrûlée 猫\x1b[0m")
    assert await clipboard.read_clipboard() == "Crème\nbrûlée 猫"
    await clipboard.write_clipboard("ours")
    wait_for(lambda: pasted() == "ours")


def test_the_same_clipboard_text_is_kept_once(copy):
    copy("Tom is a cat.")
    assert [run_json("remember", "--clipboard")["id"] for _ in range(2)] == [1, 1]


async def test_without_a_clipboard_the_user_is_told_to_paste(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MemtuiError, match="Paste with your terminal"):
        await clipboard.read_clipboard()


async def test_a_hung_clipboard_program_is_ended(monkeypatch, tmp_path):
    for name in ("wl-paste", "pbpaste"):
        (tmp_path / name).write_text("#!/bin/sh\nexec sleep 60\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}/usr/bin{os.pathsep}/bin")
    monkeypatch.setenv("WAYLAND_DISPLAY", "none")
    monkeypatch.setattr(tools, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(MemtuiError, match="did not answer"):
        await clipboard.read_clipboard()
    assert "sleep" not in [child.name() for child in psutil.Process().children()]


@pytest.fixture
def program(monkeypatch, tmp_path):
    """Gives a function that puts a shell script on a PATH which has no clipboard program."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return install


async def test_windows_text_comes_as_base64_and_not_over_ssh(program, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    encoded = base64.b64encode("Crème\r\n猫".encode()).decode()
    program("powershell.exe", f"echo {encoded}")
    assert await clipboard.read_clipboard() == "Crème\n猫"
    monkeypatch.setenv("SSH_CONNECTION", "somewhere")
    with pytest.raises(MemtuiError, match="Paste with your terminal"):
        await clipboard.read_clipboard()


async def test_macos_is_read_in_utf_8(program, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    program("pbpaste", 'echo "$LC_CTYPE"')
    assert await clipboard.read_clipboard() == "UTF-8\n"


async def test_wayland_is_never_polled(program, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("WAYLAND_DISPLAY", "none")
    program(
        "wl-paste", 'case $1 in --watch) echo;; --list-types) echo text/plain;; *) echo "Two words";; esac'
    )
    copies = Watch().copies()
    assert await anext(copies) == "Two words\n"
    with pytest.raises(MemtuiError, match="does not announce copies"):
        await anext(copies)


def test_the_watch_refuses_a_program_that_cannot_list_types(program, monkeypatch):
    monkeypatch.setenv("DISPLAY", "none")
    program("xsel", "true")
    with pytest.raises(MemtuiError, match="Watching needs xclip"):
        Watch()

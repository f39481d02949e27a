import os

import psutil
import pytest

from memtui import clipboard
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
    monkeypatch.setattr(clipboard, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(MemtuiError, match="did not answer"):
        await clipboard.read_clipboard()
    assert "sleep" not in [child.name() for child in psutil.Process().children()]

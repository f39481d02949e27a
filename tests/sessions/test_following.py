import pytest

from memtui.errors import MemtuiError
from memtui.sessions import files
from memtui.tui import followed_folders
from tests.machines import Machine
from tests.pilot import using
from tests.sessions.formats.test_claude_code import assistant, log, user
from tests.sessions.reading import counts
from tests.support import run, run_json

TALK = [user("Use tabs."), assistant("Will do."), user("And be brief.")]


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "history").mkdir()
    (folder / "a.jsonl").write_text(log(*TALK[:2]))
    return folder


async def test_only_changed_files_are_read_and_a_half_written_line_waits(
    workspace, folder, stored, monkeypatch
):
    following, read, in_text = workspace.following, [], files.in_text
    monkeypatch.setattr(
        files, "in_text", lambda *given, **more: read.append(given[1]) or in_text(*given, **more)
    )
    (folder / "b.md").write_text("I row.")
    await following.follow(folder)
    assert counts(await following.catch_up(folder)) == (2, 3, 0)
    read.clear()
    assert counts(await following.catch_up(folder)) == (0, 0, 0)
    for text, expected in ((log(*TALK)[:-9], (0, 0, 1)), (log(*TALK), (0, 1, 0))):
        (folder / "a.jsonl").write_text(text)
        assert counts(await following.catch_up(folder)) == expected
    assert read == [str(folder / "a.jsonl")] * 2
    assert str(folder) not in await Machine(workspace.store, None).export()


async def test_a_folder_that_is_gone_is_named_and_can_be_given_up(workspace, folder):
    await workspace.following.follow(folder)
    folder.rename(folder.with_name("moved"))
    with pytest.raises(MemtuiError, match="history cannot be read: No such file"):
        await workspace.following.catch_up(folder)
    await workspace.following.stop(folder)
    assert await workspace.following.folders() == []


def test_the_command(folder):
    assert "Not a directory" in run("follow", folder / "a.jsonl", status=1).stderr
    assert run_json("follow", folder)[0]["messages"] == 2
    (folder / "a.jsonl").write_text(log(*TALK))
    assert run_json("follow") == [{"folder": str(folder)}]
    assert run_json("follow", "--now")[0]["messages"] == 1
    assert run_json("follow", "--stop", folder) == []


async def test_the_app_follows_a_folder_until_it_is_given_up(workspace, folder, monkeypatch):
    monkeypatch.setattr(followed_folders, "_LOOK_SECONDS", 0.05)
    monkeypatch.setattr(followed_folders, "_BUSY_SHARE", 1)
    async with using(workspace, (140, 30)) as person:
        await person.press("I")
        await person.sees("Follow a folder")
        await person.enter(str(folder))
        await person.sees("Will do.")
        (folder / "a.jsonl").write_text(log(*TALK))
        await person.sees("And be brief.")
        await person.press("I")
        await person.sees("enter stops following")
        await person.press("tab", "enter")
        await person.no_longer_sees("enter stops following")
    assert await workspace.following.folders() == []

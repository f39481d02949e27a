"""Which server is used, and with which key. The remote addresses here are never contacted."""

import pytest

from memtui.errors import MemtuiError
from memtui.presets import OPENAI_URL, PRESETS
from memtui.saving_model import overriding_variables, save_model
from memtui.settings import Settings, load_settings, settings_file
from memtui.workspace import open_workspace
from tests.pilot import using
from tests.support import run
from tests.test_settings import save

REMOTE = "https://models.invalid/v1"
LOCAL = "http://127.0.0.1:1/v1"
KEY = {"OPENAI_API_KEY": "ambient"}


@pytest.mark.parametrize(
    ("text", "variables", "flags", "url", "key"),
    [
        ("", KEY, {}, "", ""),
        ("", KEY, {"model": "gpt"}, "", ""),
        ("", {"OPENROUTER_API_KEY": "k"}, {}, "", ""),
        ("", KEY | {"OPENAI_BASE_URL": REMOTE}, {}, "", ""),
        ("", {"OPENAI_BASE_URL": "http://localhost.invalid/v1"}, {}, "", ""),
        ("", {"OPENAI_BASE_URL": "http://127.0.0.1@models.invalid/v1"}, {}, "", ""),
        ("", {"OPENAI_BASE_URL": "http://[::1]:1/v1"}, {}, "http://[::1]:1/v1", ""),
        ("", KEY | {"OPENAI_BASE_URL": LOCAL}, {}, LOCAL, "ambient"),
        ('base_url = "none"', {"OPENAI_BASE_URL": LOCAL}, {}, "", ""),
        ("", KEY | {"MEMTUI_PRESET": "openai"}, {}, OPENAI_URL, "ambient"),
        ("", KEY | {"MEMTUI_API_KEY": "own"}, {}, OPENAI_URL, "own"),
        ("", KEY, {"base_url": REMOTE}, REMOTE, ""),
        ("", KEY | {"OPENAI_BASE_URL": f"{REMOTE}/"}, {"base_url": REMOTE}, REMOTE, "ambient"),
        ('preset = "openai"', KEY | {"OPENAI_BASE_URL": LOCAL}, {}, OPENAI_URL, ""),
        ("", {"MEMTUI_BASE_URL": REMOTE, "MEMTUI_API_KEY": "own"}, {}, REMOTE, "own"),
        ("", {"MEMTUI_BASE_URL": REMOTE, "MEMTUI_API_KEY": "own"}, {"base_url": LOCAL}, LOCAL, ""),
        (f'base_url = "{REMOTE}"', {"MEMTUI_API_KEY": "own"}, {}, REMOTE, "own"),
        ('api_key = "own"', {}, {"base_url": REMOTE}, REMOTE, ""),
        ('api_key = "own"', {}, {"preset": "openai"}, OPENAI_URL, "own"),
        ('api_key = "own"', {"OPENAI_BASE_URL": REMOTE}, {}, "", ""),
        ('api_key = "own"', {"OPENAI_BASE_URL": LOCAL}, {}, LOCAL, ""),
    ],
)
def test_a_remote_server_must_be_chosen_and_gets_only_its_own_key(
    monkeypatch, text, variables, flags, url, key
):
    save(text)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings = load_settings(flags)
    assert (settings.base_url, settings.api_key) == (url, key)


def test_a_command_says_once_how_to_use_a_key(monkeypatch):
    assert "not used" not in run("export", "-").stderr
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    assert "MEMTUI_PRESET=openai" in run("export", "-").stderr
    assert "not used" not in run("export", "-").stderr


async def test_the_app_says_once_how_to_use_a_server_and_f9_lists_it(monkeypatch, workspace):
    monkeypatch.setenv("OPENAI_BASE_URL", REMOTE)
    async with using(workspace) as user:
        await user.sees("OPENAI_BASE_URL is set")
    async with using(workspace) as user:
        await user.press("f9")
        await user.sees("OPENAI_BASE_URL models.invalid")
        assert not user.app._notifications


def test_saving_leaves_the_rest_of_the_file():
    rest = '# Mine\ntheme  =  "light"  # for the sun\n', '[keys]\nhelp = "f12"\n'
    save(f'{rest[0]}base_url = "{REMOTE}"\napi_key = "own"\n\n{rest[1]}')
    save_model(Settings("", "big", REMOTE))
    assert (load_settings({}).model, load_settings({}).api_key) == ("big", "own")
    save_model(Settings("", "small", PRESETS["ollama"].url, "never-saved"))
    settings, text = load_settings({}), settings_file().read_text()
    assert (settings.preset, settings.model, settings.api_key) == ("ollama", "small", "")
    assert all(part in text for part in (*rest, 'api_key = "own"')) and "never-saved" not in text


def test_saving_follows_a_link_and_can_choose_the_embedded_model(tmp_path, monkeypatch):
    (target := tmp_path / "dotfile").write_text('preset = "openai"\nmodel = "gpt"\n')
    settings_file().parent.mkdir(parents=True)
    settings_file().symlink_to(target)
    monkeypatch.setenv("OPENAI_BASE_URL", LOCAL)
    save_model(Settings(""))
    assert target.read_text().strip() == 'base_url = "none"'
    assert load_settings({}).base_url == ""


def test_a_broken_file_is_not_saved_over():
    save("a\nb")
    with pytest.raises(MemtuiError, match="Cannot read"):
        save_model(Settings(""))
    assert settings_file().read_text() == "a\nb"


def test_a_variable_that_would_beat_the_file_is_named(monkeypatch):
    monkeypatch.setenv("MEMTUI_API_KEY", "own")
    assert overriding_variables() == ["MEMTUI_API_KEY"]


async def test_f9_saves_the_choice(server):
    async with open_workspace(Settings(":memory:", "", server.url)) as workspace, using(workspace) as user:
        await user.press("f9")
        await user.sees("● As configured")
        await user.press("enter")
        await user.sees("Use it from now on?")
        await user.press("y")
        await user.sees("changed and saved")
    settings = load_settings({})
    assert (settings.base_url, settings.model) == (server.url, "only-model")
    assert settings_file().stat().st_mode & 0o777 == 0o600

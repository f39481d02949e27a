import pytest

from memtui.errors import MemtuiError
from memtui.models.choice import choose_chat_model
from memtui.settings import load_settings, settings_file


def save(text, encoding="utf-8"):
    settings_file().parent.mkdir(parents=True)
    settings_file().write_text(text, encoding=encoding)


def test_a_flag_beats_the_environment_which_beats_the_file(monkeypatch):
    save('model = "file"\nbase_url = "file"\ndb = "file"', "utf-8-sig")
    monkeypatch.setenv("MEMTUI_MODEL", "environment")
    monkeypatch.setenv("MEMTUI_DB", "environment")
    settings = load_settings({"db": "flag"})
    assert (settings.db, settings.model, settings.base_url) == ("flag", "environment", "file")


def test_numbers_and_switches_come_from_the_file_the_environment_or_a_flag(monkeypatch):
    save("relevant_view = 5\ntime_handling = false\nmax_memories = 1")
    monkeypatch.setenv("MEMTUI_MERGE_THRESHOLD", "0.9")
    settings = load_settings({"max_memories": "0"})
    assert (settings.relevant_view, settings.time_handling) == (5, False)
    assert (settings.merge_threshold, settings.max_memories, settings.recent_view) == (0.9, 0, 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("merge_threshold = nan", "from 0.5 to 1"),
        ("recent_view = 1.5", "whole number"),
        ("time_handling = 2", "true or false"),
        ('modle = "x"', "unknown setting 'modle'"),
        ("model = 3", "model must be text"),
        ("a\nb", "line 1"),
    ],
)
def test_a_bad_file_is_explained(text, message):
    save(text)
    with pytest.raises(MemtuiError, match=message):
        load_settings({})


@pytest.mark.parametrize(
    ("flags", "label"),
    [
        ({}, "SmolLM2-360M-Instruct (embedded)"),
        ({"model": "/models/mine"}, "mine (embedded)"),
        ({"api_key": "k"}, "gpt-4.1-mini at api.openai.com"),
        ({"base_url": "http://me:secret@localhost:8/v1", "model": "publisher/m"}, "m at localhost:8"),
    ],
)
def test_the_label_names_the_model_and_where_text_goes(flags, label):
    assert choose_chat_model(load_settings(flags), print).label == label


def test_embedded_overrides_a_server_and_its_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.setenv("MEMTUI_MODEL", "theirs")
    assert "sk-secret" not in repr(load_settings({}))
    assert (
        choose_chat_model(load_settings({}, embedded=True), print).label == "SmolLM2-360M-Instruct (embedded)"
    )

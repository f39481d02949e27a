from types import SimpleNamespace

from memtui import key_priority


def test_a_thread_pauses_after_a_key_and_still_gets_on_while_one_is_held(monkeypatch):
    now, pauses = [100.0], []

    def sleep(seconds):
        pauses.append(round(seconds, 2))
        now[0] += seconds

    monkeypatch.setattr(key_priority, "time", SimpleNamespace(monotonic=lambda: now[0], sleep=sleep))
    monkeypatch.setattr(key_priority, "_quiet_until", 0)
    monkeypatch.setattr(key_priority, "_thread", SimpleNamespace())
    key_priority.give_way()
    assert pauses == []
    for _ in range(2):
        key_priority.note_key()
        key_priority.give_way()
    assert pauses == [0.15]
    now[0] += 0.05
    key_priority.give_way()
    assert pauses == [0.15, 0.1]

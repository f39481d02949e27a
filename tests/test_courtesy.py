from types import SimpleNamespace

from memtui import courtesy


def test_a_thread_pauses_after_a_key_and_still_gets_on_while_one_is_held(monkeypatch):
    now, pauses = [100.0], []

    def sleep(seconds):
        pauses.append(round(seconds, 2))
        now[0] += seconds

    monkeypatch.setattr(courtesy, "time", SimpleNamespace(monotonic=lambda: now[0], sleep=sleep))
    monkeypatch.setattr(courtesy, "_quiet_until", 0)
    monkeypatch.setattr(courtesy, "_thread", SimpleNamespace())
    courtesy.give_way()
    assert pauses == []
    for _ in range(2):
        courtesy.note_key()
        courtesy.give_way()
    assert pauses == [0.15]
    now[0] += 0.05
    courtesy.give_way()
    assert pauses == [0.15, 0.1]

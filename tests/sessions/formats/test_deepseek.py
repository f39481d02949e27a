from tests.sessions.reading import ReadFile


def node(parent, second, **fragments):
    listed = [{"type": kind, "content": text} for kind, text in fragments.items()]
    return {
        "parent": parent,
        "message": {"inserted_at": f"2026-01-01T08:00:0{second}+08:00", "fragments": listed},
    }


def test_the_newest_branch_without_reasoning_or_citations():
    mapping = {
        "root": {"parent": None, "message": None},
        "1": node("root", 0, REQUEST="Hi."),
        "2": node("1", 1, RESPONSE="Discarded."),
        "3": node("1", 2, THINK="Hm.", SEARCH=None, RESPONSE="Hello[citation:3]."),
    }
    reading = ReadFile([{"id": "d", "title": "Tea", "inserted_at": "2026-01-01", "mapping": mapping}])
    assert (reading.only.source, reading.turns) == ("deepseek", [("user", "Hi."), ("assistant", "Hello.")])
    assert reading.times[0] == 1_767_225_600

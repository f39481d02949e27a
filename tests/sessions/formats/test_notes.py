from memtui.datatypes.memories import MessageSpan
from tests.sessions.reading import counts

SECTIONS = ["# Garden\n## Soil\nIt is clay.\n```\n# no heading\n```", "## Pets\nZuko is a cat."]
NOTE = "---\ndate: 2024-01-01\n---\n" + "\n".join(SECTIONS)


async def test_a_note_is_a_session_of_the_users_own_sections(load_folder, workspace):
    await load_folder({"a.md": NOTE, "daily/2023-01-01.md": "I row.", ".obsidian/x.md": "No."})
    session, messages = await workspace.queue.open(1)
    assert (session.source, session.title, session.time) == ("notes", "Garden", 1_704_067_200)
    assert [(m.role, m.text) for m in messages] == [("user", section) for section in SECTIONS]
    assert [(s.title, s.time) for s in await workspace.queue.sessions()][1:] == [
        ("2023-01-01", 1_672_531_200)
    ]


async def test_an_edit_replaces_its_section_and_memories_follow(load_folder, workspace):
    await load_folder({"a.md": NOTE})
    await workspace.service.keep_passage(MessageSpan(2, 8, 22))
    edited = NOTE.replace("clay", "sand").replace("## Pets", "## Our pets")
    assert counts(await load_folder({"a.md": edited})) == (0, 2, 0)
    assert counts(await load_folder({"a.md": edited.replace("sand", "clay")})) == (0, 1, 0)
    _, (first, second) = await workspace.queue.open(1)
    assert (first.text, second.text[slice(*second.captured[0])]) == (SECTIONS[0], "Zuko is a cat.")


async def test_a_note_that_is_stored_as_text_is_not_stored_again(load, load_folder):
    await load(NOTE, "a.md")
    assert counts(await load_folder({"a.md": NOTE})) == (0, 0, 0)

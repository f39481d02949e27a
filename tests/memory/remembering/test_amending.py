"""Forget, edit, undo, purge and reset."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from memtui.errors import MemtuiError
from memtui.memory.purging import purging
from memtui.sessions.files import in_pasted
from memtui.sessions.importer import import_all
from memtui.store.database import open_store
from tests.support import talk_over


def files_with(store, word):
    folder = Path(store.name).parent
    return sorted(
        file.name for file in folder.glob("store.db*") if word.lower().encode() in file.read_bytes().lower()
    )


async def test_forgetting_shows_what_changed_and_can_be_undone(talk, workspace):
    await talk("Cats like fish. Tom is a cat. Tom likes fish.")
    before = await talk.table()
    assert (await talk.shown("*forget=2")).splitlines() == [
        "Forgot [2]. 2 beliefs changed.",
        "- Tom is a cat",
        "~ Tom likes fish  1.00 0.93 → 1.00 0.90",
    ]
    await talk("*undo")
    assert await talk.table() == before
    assert 2 in [hit.id for hit in await workspace.search.find("cat", 5, by_meaning=False)]


async def test_an_edit_keeps_the_source_recomputes_and_can_be_undone(talk, workspace):
    await import_all(workspace.store, in_pasted("You: Tom is a cat.\nAssistant: Noted."))
    old = await talk.service.remember("Tom is a cat.", "message", 1)
    await talk("Cats purr. Dogs bark.", f"*pin={old.id}")
    before = await talk.table()
    edited = await talk(f"*edit={old.id} Tom is a dog.")
    changes = {change.text: change.after is not None for change in edited.changes}
    assert changes == {"Tom is a cat": False, "Tom purrs": False, "Tom is a dog": True, "Tom barks": True}
    (new,) = await talk.service.listing.memories([edited.memory_id])
    assert (new.message_id, new.is_pinned) == (1, True)
    await talk("*undo")
    assert await talk.table() == before


async def test_an_edit_stays_in_its_place_in_time(talk):
    await talk("I live in Bergn.", "I moved to Oslo.", "*edit=1 I live in Bergen.")
    assert (await talk.short("Where do I live?"), await talk.short("Where did I live before?")) == (
        "Oslo",
        "Bergen",
    )


@pytest.mark.parametrize("edit", ["*edit=1 Bo likes milk.", "*edit=2 Actually Bo likes figs."])
async def test_a_correction_outlasts_an_edit_of_either_side(talk, edit):
    await talk("Bo likes tea.", "Actually Bo likes figz.", "Ada is tall.", edit)
    assert len(await talk.service.listing.beliefs("likes")) == 1


async def test_undo_goes_back_step_by_step_across_a_restart(store):
    await talk_over(store)("Tom is a cat.", "Bo is a dog.", "*forget=1")
    talk, tables = talk_over(store), []
    for _ in range(3):
        await talk("*undo")
        tables.append(sorted(await talk.table()))
    assert tables == [["Bo is a dog", "Tom is a cat"], ["Tom is a cat"], []]
    with pytest.raises(MemtuiError, match="nothing to undo"):
        await talk("*undo")
    assert await talk.short("*recover=2", "Is Bo a dog?") == "yes"


async def test_text_that_was_captured_again_can_still_be_recovered(talk):
    await talk.service.remember("Tom is a cat.", "clipboard")
    await talk("*forget=1")
    await talk.service.remember("Tom is a cat.", "clipboard")
    await talk("*recover=1")
    assert len(await talk.service.listing.newest_memories(9)) == 2


async def test_a_purge_leaves_no_trace_in_the_file_and_spares_the_rest(talk, workspace, store):
    await talk(
        "Ferrets like eggs.", "Zyxqua is a ferrit.", "*edit=2 Zyxqua is a ferret.", "Does Zyxqua like eggs?"
    )
    await talk("*confirm=4", "summarize what you know about Zyxqua", "Tom is a cat.", "*forget=1", "*undo")
    await workspace.search.index.catch_up()
    await talk.service.merger.catch_up()
    assert files_with(store, "zyxqua")
    assert "No copy of the text was found" in await talk.shown("*purge=3")
    assert files_with(store, "zyxqua") == files_with(store, "ferrit") == []
    assert sorted(await talk.table()) == ["Ferrets like eggs", "Tom is a cat"]
    assert "Tom is a cat." in [turn.said for turn in await talk.chat.history(99)]
    with pytest.raises(MemtuiError, match="no forgotten or archived memory 3"):
        await talk("*recover=3")
    with closing(sqlite3.connect(store.name)) as db:
        assert db.execute("SELECT count(*) FROM pieces WHERE document IN (2, 3)").fetchone() == (0,)
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []


@pytest.mark.parametrize(
    "lines",
    [
        ("<{zyxqua} --> [open]>. :|:", "<{zyxqua} --> [open]>!", "*ground=<zyxqua --> [shut]>"),
        ("<(a &/ <({SELF} * zyxqua) --> ^go>) =/> b>.", "a. :|:", "b! :|:"),
        ("Tom is a zyxqua.", "Tom is a cat.", "Are zyxquas cats?", "*confirm=3", "*forget=1"),
        ("My pin is zyxqua.", "*forget=1", "Is my pin zyxqua?"),
    ],
)
async def test_a_purge_takes_the_goals_operations_verdicts_and_questions_that_repeat_it(talk, store, lines):
    await talk(*lines, "*purge=1")
    assert files_with(store, "zyxqua") == []


async def test_a_purge_frees_a_word_that_was_merged_into_its_own(talk, store):
    await talk("The sofa is red.", "The couch is soft.", "*merges", "*purge=1")
    assert (files_with(store, "sofa"), await talk.short("Is the couch soft?")) == ([], "yes")


async def test_a_purge_points_out_a_pronoun_that_rests_on_it_and_spares_a_verdict_against_it(talk):
    assert "memory [2] “He likes tea.”" in await talk.shown("Zyxqua is a cook.", "He likes tea.", "*purge=1")
    await talk("Bo is shy.", "Bo is not shy.", "Bo is shy.")
    (row,) = await talk.service.listing.beliefs("shy")
    assert (await talk.shown(f"*confirm={row.id}", "*purge=4")).startswith("Purged [4].")


async def test_a_purge_lists_transcripts_and_backups_and_clears_them_on_request(talk, workspace, store):
    secret = "My password is zyxqua."
    await import_all(store, in_pasted(f"You: Hello there. {secret} Keep it.\nAssistant: Noted."))
    await talk.service.remember(secret, "message", 1)
    await talk("Tom is a cat.")
    backup = await store.back_up()
    shown = await talk.shown("*purge=1")
    assert "message 1 of the transcript" in shown and f"the backup {backup}" in shown
    assert files_with(store, "zyxqua") == ["store.db", backup.name]

    await talk("*clear")
    assert files_with(store, "zyxqua") == []
    _, messages = await workspace.queue.open(1)
    assert [message.text for message in messages] == ["Hello there. [purged]. Keep it.", "Noted."]
    assert [hit.id for hit in await workspace.search.find("hello", 5, by_meaning=False)] == [1]
    async with open_store(str(backup)) as copy:
        assert await talk_over(copy).short("Is Tom a cat?") == "yes"


async def test_a_purge_matches_whole_words_and_only_lists_other_memories(talk, store):
    await talk("I like tea.", "I like teapots.", "I like tea.")
    purged = await purging.purge(store, 1)
    assert [(copy.kind, copy.id) for copy in purged.copies] == [("memory", 3)]
    await purging.clear_copies(store, purged)
    assert sorted(await talk.table()) == ["You like tea", "You like teapots"]


async def test_reset_backs_up_first_and_keeps_the_sessions(talk, workspace, store):
    await import_all(store, in_pasted("You: Hello.\nAssistant: Hi."))
    shown = await talk.shown("Tom is a cat.", "*ground=<a --> b>", "Bo sang.", "<a --> b>!", "5", "*reset")
    (backup,) = store.backups()
    assert str(backup) in shown and backup.stat().st_mode & 0o777 == 0o600
    assert (await talk.table(), await talk.chat.history(9), await talk.shown("*time")) == ({}, [], "1")
    assert await workspace.search.find("cat", 5, by_meaning=False) == []
    assert len(await workspace.queue.sessions()) == 1
    async with open_store(str(backup)) as copy:
        assert await talk_over(copy).short("Is Tom a cat?") == "yes"

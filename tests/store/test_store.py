import asyncio
import json
import shutil
import sqlite3
import stat
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import pytest

from memtui.errors import MemtuiError
from memtui.store.database import open_store
from memtui.store.maintenance import requirements, schema
from ona import index_keys
from tests.support import MEMTUI, run_json, talk_over, workspace_over


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


async def test_a_new_store_is_private_and_in_wal_mode(tmp_path):
    path = tmp_path / "new" / "store.db"
    async with open_store(str(path)) as store:
        await workspace_over(store).service.remember("Tom is a cat.")
        modes = {
            file.name: stat.S_IMODE(file.stat().st_mode) for file in [path.parent, *path.parent.iterdir()]
        }
    assert modes == {"new": 0o700, "store.db": 0o600, "store.db-wal": 0o600, "store.db-shm": 0o600}
    assert list(path.parent.iterdir()) == [path], "a closed store is one file"
    assert sql(path, "PRAGMA journal_mode") == [("wal",)]
    assert sql(path, "PRAGMA user_version") == [(len(schema.MIGRATIONS),)]


async def test_every_connection_asks_macos_to_empty_the_drives_cache(store):
    for transaction in (store.read(), store.write()):
        async with transaction as db:
            assert (await db.number("PRAGMA fullfsync"), await db.number("PRAGMA synchronous")) == (1, 2)


async def test_an_old_sqlite_is_named_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.36.0")
    requirements.require_sqlite.cache_clear()
    with pytest.raises(MemtuiError, match=r"needs SQLite 3\.37\.0 or later, and this Python has 3\.36\.0"):
        async with open_store(str(tmp_path / "new" / "store.db")):
            pass
    assert not (tmp_path / "new").exists()


async def test_an_sqlite_that_refuses_fts5_is_named(monkeypatch):
    class WithoutFts5(sqlite3.Connection):
        def execute(self, statement):
            return super().execute(statement.replace("fts5", "absent"))

    monkeypatch.setattr(sqlite3, "connect", WithoutFts5)
    requirements.require_sqlite.cache_clear()
    with pytest.raises(MemtuiError, match="needs SQLite with FTS5"):
        async with open_store(":memory:"):
            pass


def test_migrations_are_numbered_without_gaps():
    assert [int(path.name[:3]) for path in schema.MIGRATIONS] == list(range(1, len(schema.MIGRATIONS) + 1))


@pytest.mark.parametrize(("script", "applied"), [("", 1), ("INSERT INTO nowhere VALUES (1);", 0)])
async def test_a_later_migration_applies_whole_or_not_at_all(tmp_path, monkeypatch, script, applied):
    path, before = tmp_path / "store.db", len(schema.MIGRATIONS)
    async with open_store(str(path)):
        pass
    (tmp_path / "next.sql").write_text(f"CREATE TABLE extra (x);\n{script}\n")
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, tmp_path / "next.sql"])
    with suppress(MemtuiError):
        async with open_store(str(path)):
            pass
    assert sql(path, "PRAGMA user_version") == [(before + applied,)]
    assert sql(path, "SELECT count(*) FROM sqlite_master WHERE name = 'extra'") == [(applied,)]


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        (["CREATE TABLE theirs (x)"], "another program's database"),
        ([f"PRAGMA application_id = {schema.APPLICATION_ID}", "PRAGMA user_version = 99"], "Upgrade memtui"),
        ([], "not a database"),
    ],
)
async def test_a_file_that_is_not_ours_to_change_is_left_alone(tmp_path, statements, message):
    path = tmp_path / "other.db"
    path.write_text("" if statements else "shopping list\n" * 50)
    for statement in statements:
        sql(path, statement)
    before = path.read_bytes()
    with pytest.raises(MemtuiError, match=message):
        async with open_store(str(path)):
            pass
    assert path.read_bytes() == before


async def test_a_write_is_unseen_until_committed_and_undone_when_cancelled(store):
    written = asyncio.Event()

    async def write_and_stall():
        async with store.write() as db:
            await db.run("INSERT INTO statements (narsese) VALUES ('a')")
            written.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(write_and_stall())
    await written.wait()
    async with store.read() as db:
        assert await db.number("SELECT count(*) FROM statements") == 0
    task.cancel()
    async with store.write() as db:
        assert await db.number("SELECT count(*) FROM statements") == 0


def start_chat():
    return subprocess.Popen(
        [*MEMTUI, "chat", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def test_what_was_confirmed_survives_a_kill():
    with start_chat() as chat:
        print("Tom is a cat.", file=chat.stdin, flush=True)
        confirmed = json.loads(chat.stdout.readline())
        chat.kill()
    assert run_json("ask", "Is Tom a cat?")["support"] == [
        {"memory": confirmed["id"], "text": "Tom is a cat."}
    ]


async def test_format_2_files_old_statements_under_their_parts(tmp_path):
    path = tmp_path / "old.db"
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-1-narsese.db", path)
    async with open_store(str(path)) as store:
        service = workspace_over(store).service
        assert (await service.ask("<rex --> ?what>?")).short == "dog and pet"
        assert (await service.ask("<?who --> [loud]>?")).short == "bell"
        assert (await service.ask("<gone --> x>?")).basis == "unknown"


async def test_what_an_earlier_format_believed_can_be_corrected(tmp_path):
    path = tmp_path / "old.db"
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-2.db", path)
    async with open_store(str(path)) as store:
        talk = talk_over(store)
        assert len((await talk.service.listing.why(3)).history) == 1
        assert await talk.short("Actually cats like water.", "Does Tom like water?") == "yes"
        assert await talk.service.listing.beliefs("not like") == []


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_a_store_of_each_format_opens_whole(tmp_path, monkeypatch, version):
    path = tmp_path / "old.db"
    shutil.copy(Path(__file__).parents[1] / "fixtures" / f"format-{version}.db", path)
    monkeypatch.setenv("MEMTUI_DB", str(path))
    (session,) = run_json("sessions", "--messages")
    assert (session["status"], session["messages"][0]["text"]) == ("done", "Tom is a cat.")
    assert run_json("ask", "Does Tom like fish?")["confidence"] == 0.81
    assert run_json("ask", "Does Tom like water?")["text"] == "No. Tom does not like water."
    assert run_json("ask", "Is Rex a dog?")["basis"] == "unknown"
    assert [hit["kind"] for hit in run_json("search", "Tom", "--keywords")] == ["memory", "message"]
    assert run_json("forget", 1) == {"id": 1, "changed": 3}
    assert sql(path, "SELECT count(*) FROM run_steps") == [(3,)]


def test_the_keys_on_disk_change_only_with_a_migration():
    path = Path(__file__).parents[1] / "fixtures" / f"format-{len(schema.MIGRATIONS)}.db"
    with closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as db:
        filed = set(
            db.execute("SELECT narsese, key FROM statement_keys JOIN statements ON id = statement_id")
        )
    assert filed == {(narsese, key) for narsese, _ in filed for key in index_keys(narsese)} != set()

"""Nothing is lost to a kill, another writer, a full disk or a bad file. All with real processes."""

import json
import os
import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from memtui.checkup import findings
from memtui.settings import Settings
from tests.killing import Trial
from tests.pilot import using
from tests.store.test_store import sql
from tests.support import MEMTUI, chatgpt_record, require, run, run_json

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMTUI_DB", str(tmp_path / "kept" / "store.db"))
    return tmp_path / "kept" / "store.db"


def statuses():
    done = subprocess.run([*MEMTUI, "doctor", "--json"], capture_output=True, text=True)
    found = {one["name"]: one for one in json.loads(done.stdout)}
    assert len({one["detail"] for one in found.values()}) == len(found)
    assert done.returncode == any(one["status"] == "failed" for one in found.values())
    return found


def test_kills_at_random_moments(tmp_path):
    trial = Trial(tmp_path, seed=1)
    assert all(trial.run(8))
    assert set(trial.kills.values()) == {2}


def test_four_writers_at_once(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    chats = [subprocess.Popen([*MEMTUI, "chat", "--json"], **pipes) for _ in range(4)]
    for number, chat in enumerate(chats):
        print(
            *(f"<a{number}_{n} --> b>.\n<shared --> c>." for n in range(15)),
            sep="\n",
            file=chat.stdin,
            flush=True,
        )
    ids = [json.loads(line)["id"] for chat in chats for line in chat.communicate()[0].splitlines()]
    assert sorted(ids) == list(range(1, 121))
    assert sql(path, "SELECT count(DISTINCT id), count(DISTINCT memory_id) FROM claims") == [(120, 120)]
    (shared,) = run_json("beliefs", "shared")
    assert len(run_json("why", shared["id"])["support"]) == 60


def test_a_full_disk_keeps_the_file_and_gives_the_text_back(path):
    run("remember", "Tom is a cat.")
    text = " ".join(f"precious{n}" for n in range(5000))
    full = subprocess.run(
        [*MEMTUI, "remember", "-"],
        input=text,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
    )
    assert full.returncode == 1 and "Traceback" not in full.stderr
    assert "full" in full.stderr and f"Not saved:\n{text}" in full.stderr
    assert (sql(path, "SELECT text FROM memories"), statuses()["store"]["status"]) == (
        [("Tom is a cat.",)],
        "ok",
    )


def humbly(*arguments):
    """The command, for a user whom permissions bind. They bind root only without this capability."""
    if os.geteuid():
        return [*MEMTUI, *arguments]
    require("setpriv")
    return ["setpriv", "--bounding-set=-dac_override", *MEMTUI, *arguments]


def test_a_store_that_was_read_only_works_again_once_it_is_writable(path):
    def attempt(*arguments):
        return subprocess.run(humbly(*arguments), capture_output=True, text=True)

    run("remember", "Tom is a cat.")
    path.chmod(0o400)
    assert "Tom is a cat" in attempt("beliefs").stdout
    assert "able to write to the file" in attempt("remember", "Rex is a dog.").stderr
    path.chmod(0o600)
    assert attempt("remember", "Rex is a dog.").returncode == 0
    assert list(path.parent.iterdir()) == [path]
    assert sql(path, "SELECT text FROM memories") == [("Tom is a cat.",), ("Rex is a dog.",)]


def test_a_program_that_opened_a_read_only_store_writes_once_it_is_writable(path):
    run("remember", "Tom is a cat.")
    path.chmod(0o400)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(humbly("chat", "--json"), **pipes) as chat:

        def say(line):
            print(line, file=chat.stdin, flush=True)
            return json.loads(chat.stdout.readline())

        assert "able to write to the file" in say("Rex is a dog.")["error"]
        path.chmod(0o600)
        assert say("Rex is a dog.")["id"] == 2
        assert say("Is Rex a dog?")["answer"] == "yes"
    assert list(path.parent.iterdir()) == [path]


def test_a_read_only_folder(path):
    run("remember", "Tom is a cat.")
    before = path.read_bytes()
    path.parent.chmod(0o500)
    done = subprocess.run(humbly("remember", "Rex is a dog."), capture_output=True, text=True)
    path.parent.chmod(0o700)
    assert done.returncode == 1 and "able to write to the file and its folder" in done.stderr
    assert "Rex is a dog." in done.stderr and path.read_bytes() == before
    assert subprocess.run(humbly("remember", "Rex is a dog."), capture_output=True).returncode == 0


def test_a_damaged_store_is_named_and_left_as_it_is(path):
    run("remember", "Tom is a cat.")
    ((page,),) = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'memories'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    before = path.read_bytes()
    told = run("remember", "Rex is a dog.", status=1).stderr
    assert "It is damaged" in told and "Rex is a dog." in told
    assert statuses()["store"]["status"] == "failed" and path.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "message"), [("notes", "It was left alone"), ("newer", "Upgrade memtui")]
)
def test_a_file_that_is_no_store_or_a_newer_one(path, content, message):
    run("remember", "Tom is a cat.")
    if content == "newer":
        sql(path, "PRAGMA user_version = 99")
    else:
        path.write_text("My notes. " * 500)
    before = path.read_bytes()
    told = run("remember", "-", stdin="Rex is a dog.", status=1).stderr
    assert message in told and "Rex is a dog." in told and path.read_bytes() == before


def test_a_backup_is_taken_before_a_migration_and_only_then(path):
    path.parent.mkdir()
    shutil.copy(FIXTURES / "format-1.db", path)
    for _ in range(2):
        run("beliefs")
    (backup,) = path.parent.glob("store.db.backup-*")
    assert sql(backup, "PRAGMA user_version") == [(1,)]
    assert sql(backup, "SELECT text FROM memories") == sql(path, "SELECT text FROM memories")


def test_the_doctor_finds_broken_indexes_and_reindex_mends_them(path):
    run("import", "-", stdin=json.dumps(chatgpt_record("Ferns need shade.")))
    run("chat", stdin="Cats like fish.\nTom is a cat.\nRex is a dog.\n*forget=3")
    beliefs, found = run_json("beliefs"), run_json("search", "ferns tom rex", "--keywords")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(
            """INSERT INTO keywords (keywords) VALUES ('delete-all'); DELETE FROM statement_keys;
            DELETE FROM belief_evidence; DELETE FROM beliefs WHERE basis = 'deduced'"""
        )
    store = statuses()["store"]
    assert all(
        part in store["detail"] for part in ("keyword index", "reasoner's index", "lack their evidence")
    )
    assert "memtui reindex" in store["advice"]
    run("reindex")
    assert sorted(map(str, run_json("beliefs"))) == sorted(map(str, beliefs))
    assert (run_json("search", "ferns tom rex", "--keywords"), statuses()["store"]["status"]) == (found, "ok")


def test_the_doctor_says_how_to_mend_each_part(path, server, monkeypatch):
    monkeypatch.setenv("ONA_INTERPRETED", "1")
    found = statuses()
    assert not path.exists() and "will be made" in found["store"]["detail"]
    assert all(
        found[name]["status"] == "warning" and found[name]["advice"]
        for name in ("embedder", "chat model", "clipboard", "reasoner")
    )
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert statuses()["server"]["status"] == "ok"
    server.refusal = lambda body: (401, {"message": "No."})
    assert "refused the key" in run("doctor", status=1).stdout


def test_the_doctor_finds_a_setting_that_would_stop_the_app(monkeypatch):
    monkeypatch.setenv("MEMTUI_THEME", "drak")
    assert "theme must be" in statuses()["settings"]["detail"]


async def test_the_doctor_warns_of_a_disk_that_is_nearly_full(store, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=3_500_000))
    finding = await anext(findings(Settings(store.name)))
    assert finding.status == "warning" and "3 MB left" in finding.detail


async def test_the_app_shows_what_another_program_keeps(workspace):
    async with using(workspace) as user:
        await user.press("f3")
        await user.sees("0 beliefs")
        run("remember", "Tom is a cat.", "--db", workspace.store.name)
        await user.sees("+1.00 0.90 ▇ Tom is a cat", "1 belief")

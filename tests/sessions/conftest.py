import pytest

from memtui.sessions.files import in_path
from memtui.sessions.importer import import_all
from tests.sessions.reading import as_bytes


@pytest.fixture
def load(store, tmp_path):
    """Imports a file with this content."""

    def load_file(content, name="export"):
        (tmp_path / name).write_bytes(as_bytes(content))
        return import_all(store, in_path(tmp_path / name))

    return load_file


@pytest.fixture
def load_folder(store, tmp_path):
    """Imports a folder with these files."""

    def load_files(files, name="folder"):
        for path, content in files.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).write_bytes(as_bytes(content))
        return import_all(store, in_path(tmp_path / name))

    return load_files


@pytest.fixture
def stored(store):
    """Gives the texts of each session."""

    async def texts():
        sessions = {}
        async with store.read() as db:
            for session_id, text in await db.rows("SELECT session_id, text FROM messages ORDER BY id"):
                sessions.setdefault(session_id, []).append(text)
        return list(sessions.values())

    return texts

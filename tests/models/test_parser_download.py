"""Downloading the parser's model, from a server on the loopback."""

import hashlib
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from memtui.default_models import PARSER
from memtui.models.chat import ModelError
from memtui.models.child import parser_download, parser_files
from memtui.models.child.parser_download import Archive, zstd
from memtui.models.child.parser_files import RELEASE, installed_folder, is_present, parser_folder
from memtui.models.child.parsing import LoadedParser

DATA = {"config.cfg": b"[nlp]", "parser/model": bytes(1_200_000)}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def package_of(data):
    files = {f"{PARSER}/{RELEASE}/{name}": content for name, content in data.items()}
    return files | {f"{PARSER}/__init__.py": b"raise SystemExit", f"{RELEASE}.dist-info/RECORD": b""}


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != "checksums.json")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


class Release(BaseHTTPRequestHandler):
    """Redirects to the file, as GitHub does."""

    def do_GET(self):
        if self.path != "/file":
            self.send_response(302)
            self.send_header("Location", "/file")
            self.end_headers()
            return
        self.server.downloads += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.content)))
        self.end_headers()
        self.wfile.write(self.server.content[: self.server.cut])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def release(monkeypatch, tmp_path):
    """A server that stands for both sources, on a machine where the model is not installed."""

    def offer(content):
        server.content = content
        url = f"http://127.0.0.1:{server.server_port}/release"
        for source in ("MAKERS", "CONDA_FORGE"):
            monkeypatch.setattr(parser_download, source, Archive(url, hashlib.sha256(content).hexdigest()))

    monkeypatch.setattr(parser_files, "KEPT_MODELS", tmp_path / "kept")
    monkeypatch.setattr(parser_files, "installed_folder", lambda name: None)
    monkeypatch.setattr(parser_download.constants, "HF_HUB_OFFLINE", False)
    with HTTPServer(("127.0.0.1", 0), Release) as server:
        server.downloads, server.status, server.cut, server.offer = 0, 200, None, offer
        offer(zipped(package_of(DATA)))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_it_downloads_once_with_progress_and_keeps_only_data(release, tmp_path):
    assert not is_present(PARSER)
    statuses = []
    folder, _ = parser_folder(PARSER, statuses.append)
    assert files_in(folder) == DATA
    assert not list(tmp_path.rglob("*.py"))
    assert (statuses[0], statuses[-1]) == (f"Downloading {PARSER}", f"Downloading 1/1 MB: {PARSER}")
    assert is_present(PARSER)
    assert parser_folder(PARSER, print)[0] == folder
    assert release.downloads == 1


@pytest.mark.parametrize(
    ("fault", "value", "cause"),
    [
        ("cut", 700_000, "the connection to 127.0.0.1 broke"),
        ("status", 404, "answered with status 404"),
        ("content", b"<html>Sign in to this network</html>", "has the wrong checksum"),
    ],
)
def test_a_failed_download_says_why_and_starts_again(release, monkeypatch, fault, value, cause):
    with monkeypatch.context() as broken:
        broken.setattr(release, fault, value)
        with pytest.raises(ModelError, match=f"{PARSER} is not on this machine.*{cause}.*parsing_model"):
            parser_folder(PARSER, print)
    assert not is_present(PARSER)
    assert files_in(parser_folder(PARSER, print)[0]) == DATA


def test_a_damaged_copy_and_half_of_an_unpacked_one_are_replaced(release):
    folder, _ = parser_folder(PARSER, print)
    (folder / "parser" / "model").write_bytes(b"\1" * 1_200_000)
    (partial := folder.with_name(f"{folder.name}.partial")).mkdir()
    (partial / "stray").touch()
    assert files_in(parser_folder(PARSER, print)[0]) == DATA


def test_offline_nothing_is_asked_for(release, monkeypatch):
    monkeypatch.setattr(parser_download.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE is set"):
        parser_folder(PARSER, print)
    assert release.downloads == 0


def test_a_place_that_cannot_be_written_is_named(release, tmp_path):
    (tmp_path / "kept").touch()
    with pytest.raises(ModelError, match=f"Cannot keep {PARSER} in {tmp_path}"):
        parser_folder(PARSER, print)


def test_a_conda_package_is_installed_once(release, tmp_path, monkeypatch):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in package_of(DATA).items():
            member = tarfile.TarInfo(f"site-packages/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    release.offer(zipped({"metadata.json": b"{}", "pkg-model.tar.zst": zstd.compress(buffer.getvalue())}))
    (packages := tmp_path / "packages").mkdir()

    def found(name):
        with monkeypatch.context() as alone:
            alone.setattr("sys.path", [str(packages)])
            alone.setattr("sys.path_importer_cache", {})
            return installed_folder(name)

    monkeypatch.setattr(parser_download, "installed_folder", found)
    parser_download.install(packages)
    parser_download.install(packages)
    assert files_in(found(PARSER)) == DATA
    assert release.downloads == 1


@pytest.fixture
def real_data():
    return files_in(parser_folder(PARSER, print)[0])


@pytest.mark.real_model
def test_the_real_model_parses_after_its_download(real_data, release):
    release.offer(zipped(package_of(real_data)))
    (tokens,) = LoadedParser(PARSER).tokens([["Cats", "eat", "fish"]])
    assert [token.role for token in tokens] == ["nsubj", "ROOT", "dobj"]
    assert release.downloads == 1

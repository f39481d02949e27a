"""Downloading the parser's model. Run as a program, it installs conda-forge's build beside this Python."""

import hashlib
import io
import sys
import sysconfig
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import httpx2
from huggingface_hub import constants

from memtui.default_models import PARSER
from memtui.models.chat import ModelError
from memtui.models.child.kept_folders import make_whole
from memtui.models.child.parser_files import RELEASE, installed_folder

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_PATIENCE_SECONDS = 15
_MAX_BYTES = 20_000_000
_BYTES_PER_REPORT = 500_000


@dataclass(frozen=True, slots=True)
class Archive:
    url: str
    sha256: str


MAKERS = Archive(
    f"https://github.com/explosion/spacy-models/releases/download/{RELEASE}/{RELEASE}-py3-none-any.whl",
    "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85",
)
CONDA_FORGE = Archive(
    f"https://conda.anaconda.org/conda-forge/noarch/spacy-model-{RELEASE}-pyhd8ed1ab_0.conda",
    "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
)


def download(archive: Archive, folder: Path, report: Callable[[str], None]) -> None:
    """Put the model's data in the folder, and leave out the package's code."""

    def fill(target: Path) -> None:
        for name, content in _files_in(_fetched(archive, report)):
            if inner := name.partition(f"{PARSER}/{RELEASE}/")[2]:
                (target / inner).parent.mkdir(parents=True, exist_ok=True)
                (target / inner).write_bytes(content)

    try:
        make_whole(folder, fill)
    except OSError as error:
        raise ModelError(
            f"Cannot keep {PARSER} in {folder.parent}: {error.strerror}. "
            "Make room there, or set HF_ASSETS_CACHE to another folder."
        ) from None


def _fetched(archive: Archive, report: Callable[[str], None]) -> bytes:
    if constants.HF_HUB_OFFLINE:
        raise _failure("HF_HUB_OFFLINE is set")
    host, content = httpx2.URL(archive.url).host, bytearray()
    report(f"Downloading {PARSER}")
    try:
        with httpx2.stream("GET", archive.url, follow_redirects=True, timeout=_PATIENCE_SECONDS) as reply:
            if not reply.is_success:
                raise _failure(f"{host} answered with status {reply.status_code}")
            total = int(reply.headers.get("content-length", 0))
            for piece in reply.iter_bytes(_BYTES_PER_REPORT):
                content += piece
                if len(content) > _MAX_BYTES:
                    break
                report(
                    f"Downloading {len(content) / 1e6:.0f}/{max(total, len(content)) / 1e6:.0f} MB: {PARSER}"
                )
    except httpx2.HTTPError:
        raise _failure(f"the connection to {host} broke" if content else f"{host} is out of reach") from None
    if hashlib.sha256(content).hexdigest() != archive.sha256:
        raise _failure(f"the file from {host} has the wrong checksum")
    return bytes(content)


def _failure(cause: str) -> ModelError:
    return ModelError(
        f"The model {PARSER} is not on this machine and did not download: {cause}. "
        "Try again online, or set parsing_model to a folder that holds it."
    )


def _files_in(content: bytes) -> Iterator[tuple[str, bytes]]:
    """A wheel is a zip file of them, and a conda package is a zip file of compressed tar files."""
    with zipfile.ZipFile(io.BytesIO(content)) as outer:
        for name in outer.namelist():
            if name.endswith(".tar.zst"):
                with tarfile.open(fileobj=io.BytesIO(zstd.decompress(outer.read(name)))) as inner:
                    for member in inner:
                        if file := inner.extractfile(member):
                            yield member.name, file.read()
            elif not name.endswith("/"):
                yield name, outer.read(name)


def install(packages: Path) -> None:
    """Put conda-forge's build in a folder of packages, unless the model is installed already."""
    if not installed_folder(PARSER):
        download(CONDA_FORGE, packages / PARSER / RELEASE, lambda status: None)


if __name__ == "__main__":
    try:
        install(Path(sysconfig.get_path("purelib")))
    except ModelError as error:
        print(error, "memtui will try its makers' copy when it is first needed.", file=sys.stderr)

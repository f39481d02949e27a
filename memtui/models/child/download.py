"""Finding a model's files, and downloading them on first need."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

import httpx2
from huggingface_hub import HfApi, snapshot_download
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError, RepositoryNotFoundError
from huggingface_hub.utils import filter_repo_objects, validate_repo_id  # type: ignore[attr-defined]
from tqdm import tqdm

from memtui.models.chat import ModelError
from memtui.models.child.converted import is_converted
from memtui.text import one_line

_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]
# Repositories hold the same weights in several formats. The first one found is enough.
_WEIGHTS = ["*.safetensors", "*pytorch_model*.bin"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*", "original/*", "runs/*"]
_HUB_SECONDS = 15


def local_folder(name: str, report: Callable[[str], None]) -> str:
    """The folder that holds a model's files.

    `name` is a folder or a name on the hub. The network is used only when files are missing.
    """
    if (folder := Path(name).expanduser()).is_dir():
        return str(folder)
    try:
        validate_repo_id(name)
        return _cached(name) or _download(name, report)
    except (HFValidationError, RepositoryNotFoundError):
        raise ModelError(f"{name} is neither a folder nor a model that Hugging Face offers you.") from None
    except ModelError:
        raise
    except Exception as error:
        is_offline = isinstance(error, ConnectionError | httpx2.TransportError)
        cause = "Hugging Face is out of reach" if is_offline else one_line(str(error), 120).rstrip(".")
        raise ModelError(
            f"The model {name} is not on this machine and did not download: {cause}. "
            "Try again online, or name a folder that holds it in the settings."
        ) from None


def _cached(name: str) -> str | None:
    for weights in _WEIGHTS:
        with suppress(LocalEntryNotFoundError):
            folder = snapshot_download(
                name,
                local_files_only=True,
                allow_patterns=[*_SMALL_FILES, weights],
                ignore_patterns=_OTHER_RUNTIMES,
            )
            if any(Path(folder).glob(weights)):
                return folder
    return None


def _download(name: str, report: Callable[[str], None]) -> str:
    # Unlike the download itself, this call has a timeout, so a dead network is noticed here.
    listing = [file.rfilename for file in HfApi().model_info(name, timeout=_HUB_SECONDS).siblings or []]

    def offered(*patterns: str) -> list[str]:
        return list(
            filter_repo_objects(listing, allow_patterns=list(patterns), ignore_patterns=_OTHER_RUNTIMES)
        )

    weights = next(filter(offered, _WEIGHTS), None)
    if weights is None:
        raise ModelError(f"{name} has no weights that transformers can load. Run it in a server instead.")
    label = PurePath(name).name
    report(f"Downloading {label}")
    meter = _meter(lambda done, total: report(f"Downloading {done / 1e6:.0f}/{total / 1e6:.0f} MB: {label}"))
    return snapshot_download(name, allow_patterns=offered(*_SMALL_FILES, weights), tqdm_class=meter)


def _meter(show: Callable[[float, float], None]) -> Any:
    """A progress bar class that reports bytes. The hub runs several bars; the furthest one is shown."""
    furthest = 0.0
    shown_at = 0.0

    class Meter(tqdm):  # type: ignore[misc]
        def update(self, n: float | None = 1) -> None:
            nonlocal furthest, shown_at
            super().update(n or 0)
            furthest = max(furthest, self.n)
            if self.unit == "B" and time.monotonic() - shown_at > 0.25:
                shown_at = time.monotonic()
                show(furthest, max(furthest, self.total or 0))

    return Meter


if __name__ == "__main__":
    # For `memtui doctor`: the status says whether the model is on this machine.
    model = sys.argv[1]
    sys.exit(not (Path(model).expanduser().is_dir() or is_converted(model) or _cached(model)))

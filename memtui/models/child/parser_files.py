"""Finding the parser's model: in a folder, in an installed package, or in the copy that was downloaded."""

import importlib.util
import sys
from collections.abc import Callable
from pathlib import Path

from memtui import default_models
from memtui.models.chat import ModelError
from memtui.models.child.kept_folders import CHECKSUMS, KEPT_MODELS, is_whole

RELEASE = f"{default_models.PARSER}-3.8.0"

_CONFIG = "config.cfg"


def parser_folder(name: str, report: Callable[[str], None]) -> tuple[Path, str]:
    """The model's files, and what to do if they fail to load. The default model downloads on first need."""
    if (given := Path(name).expanduser()).is_dir():
        if folder := _model_in(given):
            return folder, "Check the files in that folder, or name another model."
        raise ModelError(f"{name} holds no spaCy model. Set parsing_model to a folder that has {_CONFIG}.")
    if name == default_models.PARSER:
        if not (folder := installed_folder(name)):
            folder = _downloaded(report)
        return folder, f"If it is damaged, delete {folder}, and it downloads again."
    if folder := installed_folder(name):
        return folder, "Install that package again, or name another model."
    raise ModelError(
        f"{name} is neither a folder nor an installed spaCy model. "
        f"Install it with `python -m spacy download`, or set parsing_model to {default_models.PARSER}."
    )


def installed_folder(package: str) -> Path | None:
    """Where an installed package lies. It is not imported, so none of its code runs."""
    spec = importlib.util.find_spec(package) if package.isidentifier() else None
    places = (spec and spec.submodule_search_locations) or ()
    return next(filter(None, (_model_in(Path(place)) for place in places)), None)


def is_present(name: str) -> bool:
    """Whether it can be loaded with no download."""
    if (given := Path(name).expanduser()).is_dir():
        return _model_in(given) is not None
    return bool(installed_folder(name)) or (name == default_models.PARSER and is_whole(KEPT_MODELS / RELEASE))


def _model_in(folder: Path) -> Path | None:
    """Find the model's own folder within this one.

    A package has its model one level down. A copy that fails its checksums is passed over.
    """
    for place in (folder, *sorted(folder.glob("*-*[0-9]"), reverse=True)):
        if (place / _CONFIG).is_file() and (not (place / CHECKSUMS).exists() or is_whole(place)):
            return place
    return None


def _downloaded(report: Callable[[str], None]) -> Path:
    if not is_whole(folder := KEPT_MODELS / RELEASE):
        from memtui.models.child import parser_download

        parser_download.download(parser_download.MAKERS, folder, report)
    return folder


if __name__ == "__main__":
    # For `memtui doctor`: the status says whether the model is on this machine.
    sys.exit(not is_present(sys.argv[1]))

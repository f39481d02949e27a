"""A cross-encoder at 8 bits, which scores how well a text answers a query."""

from collections.abc import Callable
from pathlib import Path

from safetensors.numpy import load_file

from memtui.models.chat import ModelError
from memtui.models.child.converted import HEAD
from memtui.models.child.runtime import Encoder

_MAX_TOKENS = 320


class CrossEncoder:
    def __init__(self, name: str, folder: Path) -> None:
        if not (folder / HEAD).exists():
            raise ModelError(f"{name} is not a BERT cross-encoder. Set reranking_model to one that is.")
        self._encoder = Encoder(folder, _MAX_TOKENS)
        self._head = load_file(folder / HEAD)

    def score(
        self, emit: Callable[[float], None], is_abandoned: Callable[[], bool], query: str, texts: list[str]
    ) -> None:
        for vector in self._encoder.vectors([(query, text) for text in texts], is_mean=False):
            emit(float(self._head["weight"][0] @ vector + self._head["bias"][0]))

"""Embedders: the default one at 8 bits, and any other with sentence-transformers."""

import base64
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memtui.models.child.runtime import Encoder

# Texts are embedded in pieces, which are shorter than this.
_MAX_TOKENS = 256
# The E5 family was trained with these prefixes, and its files do not say so.
_E5 = re.compile(r"(?i)\be5-(?:small|base|large)(?!-instruct)")
_E5_PROMPTS = {"query": "query: ", "document": "passage: "}


class FastEmbedder:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder, _MAX_TOKENS)

    def embed(
        self, emit: Callable[[str], None], is_abandoned: Callable[[], bool], texts: list[str], as_query: bool
    ) -> None:
        prefix = _E5_PROMPTS["query" if as_query else "document"]
        for vector in self._encoder.vectors([prefix + text for text in texts], is_mean=True):
            emit(_packed(vector))


class NamedEmbedder:
    def __init__(self, folder: str) -> None:
        from sentence_transformers import SentenceTransformer

        self._model = SentenceTransformer(folder, local_files_only=True, trust_remote_code=False)
        self._model.max_seq_length = min(self._model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS)
        if _E5.search(folder) and not any(self._model.prompts.values()):
            self._model.prompts = _E5_PROMPTS

    def embed(
        self, emit: Callable[[str], None], is_abandoned: Callable[[], bool], texts: list[str], as_query: bool
    ) -> None:
        encode = self._model.encode_query if as_query else self._model.encode_document
        for vector in encode(texts, show_progress_bar=False):
            emit(_packed(vector))


def _packed(vector: NDArray[np.float32]) -> str:
    unit = vector / (np.linalg.norm(vector) or 1)
    return base64.b64encode(unit.astype("<f4").tobytes()).decode()

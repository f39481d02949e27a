"""An embedding model run with sentence-transformers."""

import base64
from collections.abc import Callable

from sentence_transformers import SentenceTransformer


class Encoder:
    def __init__(self, folder: str) -> None:
        self._model = SentenceTransformer(folder, local_files_only=True)

    def embed(
        self, emit: Callable[[str], None], is_abandoned: Callable[[], bool], texts: list[str], as_query: bool
    ) -> None:
        encode = self._model.encode_query if as_query else self._model.encode_document
        for vector in encode(texts, normalize_embeddings=True, show_progress_bar=False):
            emit(base64.b64encode(vector.astype("<f4").tobytes()).decode())

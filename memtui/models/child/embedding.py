"""An embedding model run with sentence-transformers."""

import base64
import re
from collections.abc import Callable

from sentence_transformers import SentenceTransformer

# Longer texts cost much and gain little, and keywords cover all of a text.
_MAX_TOKENS = 256
# The E5 family was trained with these prefixes, and its files do not say so.
_E5 = re.compile(r"(?i)\be5-(?:small|base|large)(?!-instruct)")
_E5_PROMPTS = {"query": "query: ", "document": "passage: "}


class Encoder:
    def __init__(self, folder: str) -> None:
        self._model = SentenceTransformer(folder, local_files_only=True)
        self._model.max_seq_length = min(self._model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS)
        if _E5.search(folder) and not any(self._model.prompts.values()):
            self._model.prompts = _E5_PROMPTS

    def embed(
        self, emit: Callable[[str], None], is_abandoned: Callable[[], bool], texts: list[str], as_query: bool
    ) -> None:
        encode = self._model.encode_query if as_query else self._model.encode_document
        for vector in encode(texts, normalize_embeddings=True, show_progress_bar=False):
            emit(base64.b64encode(vector.astype("<f4").tobytes()).decode())

"""The embedded texts as one matrix, for a nearest-neighbour scan."""

from collections.abc import Sequence

import numpy as np

# Below this, two texts are about different things. Without a floor, any query would find something.
MIN_SIMILARITY = 0.25


class VectorTable:
    def __init__(self) -> None:
        self.last_row = 0
        self._documents = np.empty(0, dtype=np.int64)
        self._matrix = np.empty((0, 0), dtype="<f4")

    def extend(self, page: Sequence[tuple[int, int, bytes]]) -> None:
        rows, documents, vectors = zip(*page, strict=True)
        added = np.frombuffer(b"".join(vectors), dtype="<f4").reshape(len(page), -1)
        start, end = len(self._documents), len(self._documents) + len(page)
        if end > len(self._matrix):
            # Spare rows, so that one more vector does not copy the whole matrix.
            grown = np.empty((end + end // 2, added.shape[1]), dtype="<f4")
            if start:
                grown[:start] = self._matrix[:start]
            self._matrix = grown
        self._matrix[start:end] = added
        self._documents = np.append(self._documents, documents)
        self.last_row = rows[-1]

    def nearest(self, vector: bytes, limit: int, *, memories_only: bool) -> list[int]:
        similarity = self._matrix[: len(self._documents)] @ np.frombuffer(vector, dtype="<f4")
        is_candidate = similarity >= MIN_SIMILARITY
        candidates = np.flatnonzero(is_candidate & (self._documents > 0) if memories_only else is_candidate)
        best = candidates[np.argsort(-similarity[candidates], kind="stable")[:limit]]
        return [int(document) for document in self._documents[best]]

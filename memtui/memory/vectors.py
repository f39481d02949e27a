"""The embedded texts as one matrix, for a nearest-neighbour scan."""

from collections.abc import Sequence

import numpy as np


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

    def nearest(
        self, vector: bytes, limit: int, floor: float, excluded: Sequence[int], *, memories_only: bool
    ) -> list[int]:
        similarity = self._matrix[: len(self._documents)] @ np.frombuffer(vector, dtype="<f4")
        is_candidate = (similarity >= floor) & ~np.isin(self._documents, excluded)
        candidates = np.flatnonzero(is_candidate & (self._documents > 0) if memories_only else is_candidate)
        best = candidates[np.argsort(-similarity[candidates], kind="stable")[:limit]]
        return [int(document) for document in self._documents[best]]


def neighbours(
    these: Sequence[bytes], others: Sequence[bytes], floor: float
) -> list[list[tuple[int, float]]]:
    """For each of these, the places of the others that are at least so similar, nearest first."""
    if not these or not others:
        return [[] for _ in these]
    left, right = (
        np.frombuffer(b"".join(side), dtype="<f4").reshape(len(side), -1) for side in (these, others)
    )
    return [
        sorted(
            ((int(place), float(row[place])) for place in np.flatnonzero(row >= floor)),
            key=lambda one: -one[1],
        )
        for row in left @ right.T
    ]

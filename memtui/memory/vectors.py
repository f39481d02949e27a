"""The embedded texts as one matrix, for a nearest-neighbour scan."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# Below this, two texts are about different things. Without a floor, any query would find something.
_MIN_SIMILARITY = 0.2
# How far a text must be along the way from unrelated to identical, where that is more.
_MIN_LEAD, _MIN_LEAD_AMONG_QUERIES = 0.17, 0.125
# So many texts are needed before their mean says more about the store than about them.
_TEXTS_FOR_A_MEAN = 10


class VectorTable:
    def __init__(self) -> None:
        self.last_row = 0
        self.documents = np.empty(0, dtype=np.int64)
        self._matrix = np.empty((0, 0), dtype="<f4")
        self._sum = np.zeros(1)
        # The row of each document, by `_slots`, or -1.
        self._rows = np.full(1, -1, dtype=np.int32)

    @property
    def matrix(self) -> NDArray[np.float32]:
        return self._matrix[: len(self.documents)]

    @property
    def mean(self) -> NDArray[np.float32]:
        return (self._sum / (len(self.documents) + _TEXTS_FOR_A_MEAN)).astype(np.float32)

    def extend(self, page: Sequence[tuple[int, int, bytes]]) -> None:
        rows, documents, vectors = zip(*page, strict=True)
        added = _as_matrix(vectors)
        start, end = len(self.documents), len(self.documents) + len(page)
        if end > len(self._matrix):
            # Spare rows, so that one more vector does not copy the whole matrix.
            grown = np.empty((end + end // 2, added.shape[1]), dtype="<f4")
            if start:
                grown[:start] = self._matrix[:start]
            self._matrix = grown
        self._matrix[start:end] = added
        self._sum = self._sum + added.sum(axis=0)
        self.documents = np.append(self.documents, documents)
        slots = _slots(self.documents[start:])
        self._rows = np.pad(self._rows, (0, max(0, slots.max() + 2 - len(self._rows))), constant_values=-1)
        self._rows[slots] = np.arange(start, end)
        self.last_row = rows[-1]

    def rows_of(self, documents: NDArray[np.int64]) -> NDArray[np.int32]:
        """-1 for a document that has no vector. The last slot is always empty."""
        return self._rows.take(_slots(documents), mode="clip")


class Likeness:
    """How similar the texts are to one query. With no vector for the query, none is.

    Some texts are close to any short query, so what this one shares with `other_queries` is left out.
    """

    def __init__(
        self,
        table: VectorTable,
        query: bytes = b"",
        unrelated: Sequence[bytes] = (),
        other_queries: Sequence[bytes] = (),
    ) -> None:
        def background(vector: NDArray[np.float32]) -> float:
            return float(np.median(_as_matrix(unrelated) @ vector)) if unrelated else 0

        self._table = table
        self._query = np.frombuffer(query, dtype="<f4")
        usual = background(self._query)
        if other_queries:
            self._query = self._query - _as_matrix(other_queries).mean(axis=0)
        self._documents = table.documents if query else table.documents[:0]
        similarity = table.matrix @ self._query if query else np.empty(0, dtype=np.float32)
        self._similarity = similarity + (usual - background(self._query))
        lead = _MIN_LEAD_AMONG_QUERIES if other_queries else _MIN_LEAD
        self.floor = max(_MIN_SIMILARITY, usual + lead * (1 - usual))

    def nearest(self, limit: int, *, memories_only: bool, excluded: Sequence[int] = ()) -> list[int]:
        is_barred = np.isin(self._documents, excluded) | (memories_only & (self._documents < 0))
        best = best_of(np.where(is_barred, -np.inf, self._similarity), limit)
        return [int(document) for document in self._documents[best[~is_barred[best]]]]

    def of(self, documents: NDArray[np.int64]) -> NDArray[np.floating]:
        """NaN for a document that has no vector."""
        is_known, rows = self._located(documents)
        found = np.full(len(documents), np.nan)
        found[is_known] = self._similarity[rows]
        return found

    def distinctive(self, documents: NDArray[np.int64]) -> NDArray[np.floating]:
        """The same, leaving out what all the store's texts have in common."""
        is_known, rows = self._located(documents)
        found = np.full(len(documents), np.nan)
        if len(rows):
            mean = self._table.mean
            query = self._query - mean * (self._query @ mean) / (mean @ mean + 1e-9)
            centred = self._table.matrix[rows] - mean
            found[is_known] = centred @ query / (np.linalg.norm(centred, axis=1) + 1e-9)
        return found

    def _located(self, documents: NDArray[np.int64]) -> tuple[NDArray[np.bool_], NDArray[np.int32]]:
        rows = self._table.rows_of(documents)
        # The table may have grown since the query was compared.
        is_known = (rows >= 0) & (rows < len(self._similarity))
        return is_known, rows[is_known]


def best_of(scores: NDArray[np.floating], limit: int) -> NDArray[np.intp]:
    """The places of the highest scores, highest first."""
    places = np.argpartition(-scores, limit)[:limit] if limit < len(scores) else np.arange(len(scores))
    places = np.sort(places)
    return places[np.argsort(-scores[places], kind="stable")]


def neighbours(
    these: Sequence[bytes], others: Sequence[bytes], floor: float, stretch: float
) -> list[list[tuple[int, float]]]:
    """For each of these, the places of the others that are at least so similar, nearest first."""
    if not these or not others:
        return [[] for _ in these]
    return [
        sorted(
            ((int(place), float(row[place])) for place in np.flatnonzero(row >= floor)),
            key=lambda one: -one[1],
        )
        for row in 1 - stretch * (1 - _as_matrix(these) @ _as_matrix(others).T)
    ]


def usual_similarity(vectors: Sequence[bytes]) -> float:
    matrix = _as_matrix(vectors)
    return float(np.median((matrix @ matrix.T)[np.triu_indices(len(matrix), 1)]))


def _as_matrix(vectors: Sequence[bytes]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(vectors), dtype="<f4").reshape(len(vectors), -1)


def _slots(documents: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.where(documents < 0, 1 - 2 * documents, 2 * documents)

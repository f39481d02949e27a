"""Ranking what a search finds by its words, its meaning, and the conversation round it.

The work is done on a pool of fixed size, so only the first scan grows with the store.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from memtui.language import cues
from memtui.language.intents import is_question
from memtui.memory.search.vectors import Similarities, best_of
from memtui.store.search.documents import DocumentSummary

Scores = NDArray[np.floating]
Documents = NDArray[np.int64]

# Fitted to a conversational set; see docs/evaluations.md.
_WEIGHTS = {
    "words": 1.0,
    "words nearby": 3.5,
    "words in the sitting": 1.1,
    "words of the question before": 1.0,
    "meaning": 2.4,
    "meaning nearby": 1.1,
    "meaning in the sitting": 1.5,
    "speaker": 2.1,
    "day": 3.0,
    "month": 1.7,
    "opens a sitting": 0.9,
}
_ABOUT_SPEAKER, _NAMES_A_TIME, _SAYS_WHEN = 0.3, 0.6, 1.4
# How much of a message's words and meaning reach the one so many places after it.
_REACH_OF_WORDS = {-2: 0.4, -1: 0.5, 0: 1.0, 1: 0.9, 2: 0.7}
_REACH_OF_MEANING = {-2: 0.3, -1: 0.7, 1: 1.0, 2: 0.7}
_READ_FOR_MANNER = 60
# A text that is much longer than this holds many words by chance.
_USUAL_LENGTH = 500
_SECONDS_A_DAY = 86_400
_TINY = 1e-9


class WordMatches:
    """Which documents hold each of the query's words."""

    def __init__(self, postings: Mapping[str, str], total: int) -> None:
        self._postings = {
            word: np.sort(np.fromstring(listed, dtype=np.int64, sep=","))
            for word, listed in postings.items()
            if listed
        }
        self._total = total

    def weighed(self, documents: Documents, without: set[str]) -> Scores:
        """A row for each word: its share of the query's weight where it occurs. Rare words weigh more."""
        lists = [found for word, found in self._postings.items() if word not in without]
        lists = lists or list(self._postings.values())
        rarity = np.array([np.log1p(self._total / len(found)) for found in lists])
        held = [found.take(found.searchsorted(documents), mode="clip") == documents for found in lists]
        shares = rarity / (rarity.sum() + _TINY)
        return np.where(np.reshape(held, (len(lists), len(documents))), shares[:, None], 0.0)

    def best(self, likeness: Similarities, limit: int) -> list[int]:
        if not self._postings:
            return []
        lists = list(self._postings.values())
        documents, places = np.unique(np.concatenate(lists), return_inverse=True)
        rarity = np.repeat([np.log1p(self._total / len(found)) for found in lists], list(map(len, lists)))
        # Meaning only settles ties.
        scores = np.bincount(places, rarity) + np.nan_to_num(likeness.of(documents))
        return [int(document) for document in documents[best_of(scores, limit)]]


def with_neighbours(documents: Sequence[int]) -> list[int]:
    near = {number + step for number in documents if number < 0 for step in _REACH_OF_WORDS}
    return list({*documents, *(number for number in near if number < 0)})


class Ranking:
    def __init__(
        self, query: str, pool: Sequence[DocumentSummary], matches: WordMatches, likeness: Similarities
    ) -> None:
        self._query = query
        # Messages are numbered downwards, so this is the order in which they were said.
        self._pool = sorted(pool, key=lambda one: -one.document)
        self._matches = matches
        self._likeness = likeness
        self._documents = np.array([one.document for one in self._pool], dtype=np.int64)
        # A sitting is one day of one conversation. A memory stands alone.
        sittings: dict[object, int] = {}
        self._sittings = np.array(
            [
                sittings.setdefault(
                    (one.session, (one.time or 0) // _SECONDS_A_DAY) if one.session else one.document,
                    len(sittings),
                )
                for one in self._pool
            ]
        )
        self._is_question = is_question(query)

    def best(self, limit: int) -> list[tuple[int, float]]:
        """The best documents, with their scores."""
        clues, is_found = self.clues()
        scores = np.where(is_found, sum(_WEIGHTS[name] * values for name, values in clues.items()), -np.inf)
        if self._is_question:
            # What people ask about a conversation is mostly what its speakers told of themselves.
            timed = _NAMES_A_TIME + _SAYS_WHEN * cues.asks_when(self._query)
            for place in best_of(scores, max(limit, _READ_FOR_MANNER)):
                about_speaker, is_timed = cues.manner_of(cues.labelled(self._pool[place].opening)[1])
                scores[place] += _ABOUT_SPEAKER * about_speaker + timed * is_timed
        return [(int(self._documents[p]), float(scores[p])) for p in best_of(scores, limit) if is_found[p]]

    def clues(self) -> tuple[dict[str, Scores], NDArray[np.bool_]]:
        """Compute the features that documents are ranked by.

        Each from about 0 to 1; and which documents match at all, or follow a question that does.
        """
        speakers, by_speaker = self._speakers()
        lengths = np.array([one.length for one in self._pool])
        held = self._matches.weighed(self._documents, speakers)
        held = held / (1 + np.log(np.maximum(lengths / _USUAL_LENGTH, 1)) / 4)
        words = _scaled(held.sum(axis=0))
        distinct = self._likeness.distinctive(self._documents)
        is_embedded = ~np.isnan(distinct)
        usual = np.quantile(distinct[is_embedded], 0.4, method="lower") if is_embedded.sum() > 1 else 0
        # Until a text is embedded, its words stand in for its meaning.
        meaning = np.where(is_embedded, _scaled(np.fmax(distinct - usual, 0)), words)
        asks = np.array(["?" in one.opening for one in self._pool])
        nearby = [reach * self._shifted(held, step) for step, reach in _REACH_OF_WORDS.items()]
        around = sum(reach * self._shifted(meaning, step) for step, reach in _REACH_OF_MEANING.items())
        period = cues.period_in(self._query)
        is_memory = self._documents > 0
        clues = {
            "words": words,
            "words nearby": np.max(nearby, axis=0).sum(axis=0),
            "words in the sitting": self._best_in_sitting(held).sum(axis=0),
            "words of the question before": self._shifted(words * asks, 1) * self._is_question,
            "meaning": meaning,
            # A memory was kept because it needs no context.
            "meaning nearby": np.where(is_memory, meaning * sum(_REACH_OF_MEANING.values()), around),
            "meaning in the sitting": self._best_in_sitting(meaning[None])[0],
            "speaker": by_speaker,
            "opens a sitting": (is_memory | self._opens()) * self._is_question,
        }
        if period:
            told = {one.time: one.time is not None and period.is_told_at(one.time) for one in self._pool}
            clues["day" if period.day else "month"] = np.array([told[one.time] for one in self._pool])
        is_match = (words > 0) | (self._likeness.of(self._documents) >= self._likeness.floor)
        return clues, is_match | (by_speaker > 0) | (self._shifted(is_match * asks * 1.0, 1) > 0)

    def _speakers(self) -> tuple[set[str], Scores]:
        """Those whom the query names, and which documents are labelled as theirs."""
        labels = [cues.labelled(one.opening)[0] for one in self._pool]
        terms = set(cues.terms_in(self._query))
        named = {label: cues.speakers_in(label) & terms for label in set(labels)}
        return set().union(*named.values()), np.array([float(bool(named[label])) for label in labels])

    def _shifted(self, values: Scores, step: int) -> Scores:
        """For each message, the value of the one so many places before it in its sitting."""
        is_there = (np.roll(self._documents, step) == self._documents + step) & (
            np.roll(self._sittings, step) == self._sittings
        )
        return np.where(is_there, np.roll(values, step, axis=-1), 0.0)

    def _opens(self) -> NDArray[np.bool_]:
        follows = np.roll(self._documents, 1) == self._documents + 1
        is_new = follows & (np.roll(self._sittings, 1) != self._sittings)
        return np.asarray(is_new | (self._documents == -1))

    def _best_in_sitting(self, rows: Scores) -> Scores:
        best = np.zeros((len(rows), len(self._pool)))
        for row, values in zip(best, rows, strict=True):
            np.maximum.at(row, self._sittings, values)
        return best[:, self._sittings]


def _scaled(values: Scores) -> Scores:
    return np.asarray(values / (values.max() + _TINY))

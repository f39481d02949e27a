"""Classifies texts with the default embedder if it works, and by their words alone if not."""

import asyncio
from collections.abc import Sequence

from memtui import default_models
from memtui.key_priority import give_way
from memtui.models.chat import ModelError
from memtui.models.embedded import Embedder
from memtui.sessions.finding.classifier import Chances, Speaker, by_meaning, by_words, normalised

# The embedder also serves searches, which wait for one such request at most.
_TEXTS_PER_REQUEST = 32
# A question or a line of code that is this plain from its words is not embedded.
_PLAIN = 0.95


class Judge:
    """Serves one batch of messages. The weights fit only the default embedder, so another is not used."""

    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder if embedder and embedder.name == default_models.EMBEDDER else None

    @property
    def has_vectors(self) -> bool:
        """False once the embedder has failed."""
        return self._embedder is not None

    async def chances(self, speaker: Speaker, texts: Sequence[str]) -> list[Chances]:
        found = await asyncio.to_thread(_all_by_words, speaker, texts)
        unsure = [
            text for text, one in found.items() if one.get("request", 0) + one.get("output", 0) < _PLAIN
        ]
        # Texts of like length are embedded faster together.
        unsure.sort(key=len)
        if unsure and (vectors := await self.vectors(unsure)):
            found.update(
                zip(unsure, await asyncio.to_thread(by_meaning, speaker, unsure, vectors), strict=True)
            )
        return [found[text] for text in texts]

    async def vectors(self, texts: Sequence[str]) -> list[bytes]:
        """A vector for each text, or none at all."""
        vectors: list[bytes] = []
        try:
            for start in range(0, len(texts), _TEXTS_PER_REQUEST):
                if self._embedder:
                    part = texts[start : start + _TEXTS_PER_REQUEST]
                    vectors += await self._embedder.embed([normalised(text) for text in part])
        except ModelError:
            self._embedder = None
        return vectors if self._embedder else []


def _all_by_words(speaker: Speaker, texts: Sequence[str]) -> dict[str, Chances]:
    found = {}
    for text in dict.fromkeys(texts):
        give_way()
        found[text] = by_words(speaker, text)
    return found

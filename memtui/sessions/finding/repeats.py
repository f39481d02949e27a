"""Keys that are the same for two wordings of one fact."""

import hashlib
from collections.abc import Iterable, Mapping

from memtui.language import lexicon
from memtui.sessions.finding.judge import Judge

# Two passages that differ in their first verb are one fact if they share this many words and are this near.
_SHARED_WORDS, _NEAR = 3, 0.97
# Unlike "the" or "really", these change what is said.
_TELLING = lexicon.NEGATIONS | lexicon.words(
    "no was were did will would he she they from to without before after"
)


def key_of(text: str) -> str:
    """A hash of what the text speaks of, a colon, and a hash of its first verb."""
    words = [word.lower() for word in lexicon.tokens_of(text)]
    kept = [w for w in words if w in _TELLING or (lexicon.is_content_word(w) and w not in lexicon.EMPHASIS)]
    has_verb = words[0] in ("i", "we") and len(kept) > _SHARED_WORDS and lexicon.is_bare_verb(kept[0])
    return f"{_hash(kept[1:])}:{_hash(kept[:1])}" if has_verb else f"{_hash(kept or [text])}:"


def subject_of(key: str) -> str:
    return key.partition(":")[0]


async def shared_key(text: str, key: str, known: Mapping[str, str], judge: Judge) -> str:
    """The key of a known text that says the same with another verb, or else its own.

    `known` has a text for each key with the same subject.
    """
    others = {name: said for name, said in known.items() if name != key}
    if not others or not (vectors := await judge.vectors([text, *others.values()])):
        return key
    import numpy as np

    own, *rows = (np.frombuffer(vector, "<f4") for vector in vectors)
    near = [name for name, row in zip(others, rows, strict=True) if own @ row >= _NEAR]
    # Where both keys are in use, as after a search with no embedder, each text must come to the same one.
    return min([*near, key]) if key in known or not near else min(near)


def _hash(words: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]

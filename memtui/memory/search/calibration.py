"""Embedders differ in how similar they make unrelated texts, so a threshold is set against that."""

from memtui.models.embedded import Embedder

# Texts that have nothing to do with each other, or with most queries.
UNRELATED_TEXTS = (
    "The bridge was repainted after the flood.",
    "Nobody expected the committee to vote twice.",
    "Copper turns green in damp air.",
    "She folded the map and looked outside.",
    "The second chapter is mostly footnotes.",
    "Turn left at the old windmill.",
    "A prime number has two divisors.",
)
UNRELATED_WORDS = (
    "ladder",
    "justice",
    "onion",
    "swim",
    "engine",
    "poem",
    "narrow",
    "cousin",
    "tax",
    "cloud",
)
# The scale of `merge_threshold` is one on which unrelated words are no closer than this.
# It leaves room for 8-bit weights, which move the similarity of two synonyms by about 0.01.
_FURTHEST_BACKGROUND = 0.44


async def stretch_of(embedder: Embedder) -> float:
    """What the distance between two words is multiplied by, before it is compared with a threshold."""
    # Imported here, because numpy would slow every start.
    from memtui.memory.search.vectors import usual_similarity

    usual = usual_similarity(await embedder.embed(UNRELATED_WORDS, as_query=True))
    return max(1.0, (1 - _FURTHEST_BACKGROUND) / max(1 - usual, 0.01))

"""Joins the word merges of two stores, which may have merged the same words the other way round."""

from collections.abc import Iterable
from typing import NamedTuple

from memtui.store.connection import Connection, json_list


class WordSimilarity(NamedTuple):
    word_id: int
    into: int
    similarity: float | None


async def regroup(db: Connection, arriving: Iterable[WordSimilarity]) -> list[int]:
    """Merge each group of like words into the one that was said first. Returns the words that moved."""
    own = await db.rows("SELECT id, merged_into, similarity FROM words WHERE merged_into IS NOT NULL")
    pairs = [*arriving, *map(WordSimilarity._make, own)]
    rows = await db.rows(
        """SELECT id, merged_into FROM words WHERE id IN (SELECT value FROM json_each(?)) ORDER BY is_apart,
            (SELECT min(uid) FROM claim_words JOIN claims ON claims.id = claim_id
                JOIN memories ON memories.id = memory_id WHERE word_id = words.id) NULLS LAST, entry""",
        json_list(word for pair in pairs for word in pair[:2]),
    )
    rank = {word: place for place, (word, _) in enumerate(rows)}
    groups = {word: {word} for word in rank}
    similarities = {}
    for word, into, similarity in pairs:
        # A purge may have taken one of them.
        if word in rank and into in rank:
            groups |= dict.fromkeys(joined := groups[word] | groups[into], joined)
            similarities[word] = similarities[into] = similarity
    moved = []
    for word, before in rows:
        first = min(groups[word], key=rank.__getitem__)
        if (after := None if first == word else first) != before:
            sql = "UPDATE words SET merged_into = ?, similarity = ? WHERE id = ?"
            await db.run(sql, after, similarities[word] if after else None, word)
            moved.append(word)
    return moved


async def to_restate(
    db: Connection, word_ids: Iterable[int], memory_ids: Iterable[int]
) -> list[tuple[int, bool]]:
    """These words, and the merged ones that the memories use. Each comes with whether it is set apart."""
    return await db.rows(
        """SELECT id, is_apart FROM words WHERE id IN (SELECT value FROM json_each(?))
        OR merged_into IS NOT NULL AND id IN (
            SELECT word_id FROM claim_words JOIN claims ON claims.id = claim_id
            WHERE memory_id IN (SELECT value FROM json_each(?)))""",
        *(json_list(word_ids), json_list(memory_ids)),
    )

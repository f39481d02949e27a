"""Between a sentence's words and the dependency parser: what it is shown, and its parse as a tree."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from memtui.language import lexicon, times
from memtui.language.readers.trees import TIME, Node
from memtui.language.word_classes import is_a
from memtui.parses import Token

# What the parser is shown of a sentence, and what it made of that.
Shown = tuple[str, ...]
Parses = Mapping[Shown, Sequence[Token]]


def shown(words: Sequence[Node], stop: str = ".") -> Shown:
    """The words as edited prose would have them, since the parser learned from that."""
    tidied = [_tidied(word, before.word) for before, word in zip([Node("."), *words], words, strict=False)]
    return (tidied[0][0].upper() + tidied[0][1:], *tidied[1:], stop)


def _tidied(node: Node, before: str) -> str:
    word = node.text
    if node.tag == TIME:
        is_adverb = before not in lexicon.PREPOSITIONS and before not in lexicon.BE
        return "yesterday" if is_adverb else "noon" if times.grain(word.split()) == "clock" else "Friday"
    if word == "i" or (word.isalpha() and not lexicon.is_known(word) and _may_be_a_name(word)):
        return word[0].upper() + word[1:]
    return word


def _may_be_a_name(word: str) -> bool:
    return not word.endswith(("ing", "ed", "ly", "s")) or is_a(word, "first name", "town", "state")


def tree_of(words: Sequence[Node], tokens: Sequence[Token]) -> Node | None:
    roles = {place: token.role for place, token in enumerate(tokens)}
    roles |= {word.place: "punct" for word in words if not word.words()} | {len(words): "punct"}

    def head_of(place: int) -> int:
        # What the parser hangs on an auxiliary or a sign belongs to that one's head.
        head = tokens[place].head
        return (
            head_of(head)
            if head != tokens[head].head and roles[head] in ("aux", "auxpass", "punct")
            else head
        )

    heads = {place: head_of(place) for place in range(len(words))}
    _mend_contrasts(words, tokens, heads, roles)

    def built(place: int) -> Node:
        children = tuple(built(child) for child, head in heads.items() if head == place != child)
        return replace(
            words[place], tag=words[place].tag or tokens[place].tag, role=roles[place], children=children
        )

    return next(
        (built(place) for place, head in heads.items() if head == place and roles[place] != "punct"), None
    )


def _mend_contrasts(
    words: Sequence[Node], tokens: Sequence[Token], heads: dict[int, int], roles: dict[int, str]
) -> None:
    """In "tea, not milk", joins the second thing to the first, and its "not" to it."""
    for place in range(2, len(words) - 1):
        if words[place].word != "not" or words[place - 1].word not in (",", "but", "and"):
            continue
        second = place + 1
        while second < heads[second] < len(words):
            second = heads[second]
        if heads[second] < place and not tokens[second].tag.startswith("VB"):
            heads[place], roles[place] = second, "neg"
            roles[second] = "conj" if roles[second] == "appos" else roles[second]

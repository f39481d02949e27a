"""What a dependency parser gives for a sentence."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Token(NamedTuple):
    """One word, with the labels of spaCy's English models."""

    text: str
    lemma: str
    # A Penn Treebank tag, such as NNS.
    tag: str
    # Its relation to its head, such as nsubj. A root has ROOT, and is its own head.
    role: str
    # The place of its head among the sentence's tokens.
    head: int
    # The kind of name that it is part of, such as GPE, or empty.
    entity: str = ""


class Parser(Protocol):
    async def parse(self, sentences: Sequence[Sequence[str]]) -> list[list[Token]]:
        """Each sentence is given as its words, and comes back with a token for each. Raises ModelError."""
        ...

    async def close(self) -> None: ...

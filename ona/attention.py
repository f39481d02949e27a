"""What the shell thinks about unasked: the consequences of an input, and in spare steps those of the best.

This is only shown. No answer or decision depends on it, so at volume 0 it is not done at all.
"""

from ona.beliefs import Belief, merge
from ona.forward import ALL_RULES, SYLLOGISMS, consequences
from ona.memory import Knowledge
from ona.pages import Pages
from ona.parameters import (
    ATTENTION_MATCHES,
    ATTENTION_REMEMBERED,
    ATTENTION_SHOWN,
    ATTENTION_WAITING,
    MIN_PRIORITY,
    PRIORITY_DECAY,
)


class Attention:
    def __init__(self) -> None:
        self._waiting: list[tuple[float, Belief]] = []
        self._shown: set[tuple[str, frozenset[int]]] = set()

    def select(self) -> tuple[float, Belief] | None:
        return self._waiting.pop() if self._waiting else None

    def consider(self, belief: Belief, priority: float, knowledge: Knowledge) -> list[tuple[float, Belief]]:
        """New conclusions from the belief, each with its priority."""
        pages = Pages(knowledge.long_term if belief.time is None else knowledge.present())
        found = consequences(belief, pages, SYLLOGISMS if belief.premises else ALL_RULES, ATTENTION_MATCHES)
        fresh = [one for one in merge(found) if (one.statement.text, one.evidence) not in self._shown]
        fresh.sort(key=lambda one: -one.truth.confidence)
        derived = [
            (priority * one.truth.expectation * PRIORITY_DECAY, one) for one in fresh[:ATTENTION_SHOWN]
        ]
        if len(self._shown) > ATTENTION_REMEMBERED:
            self._shown.clear()
        self._shown |= {(one.statement.text, one.evidence) for _, one in derived}
        worthy = [(rank, one) for rank, one in derived if rank >= MIN_PRIORITY and not one.is_guess]
        self._waiting = sorted(self._waiting + worthy, key=lambda item: item[0])[-ATTENTION_WAITING:]
        return derived

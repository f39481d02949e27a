"""A non-axiomatic reasoner (NARS). It uses the standard library only.

The public interface is the names below and the `ona` command. Every module below this one is private.
"""

from ona._native import is_compiled, search_path

__path__[:0] = search_path()

from ona.beliefs import Belief
from ona.budget import Answers, Budget
from ona.engine import Decision
from ona.nar import Nar, index_keys
from ona.narsese import NarseseError
from ona.truth import Truth

__all__ = [
    "Answers",
    "Belief",
    "Budget",
    "Decision",
    "Nar",
    "NarseseError",
    "Truth",
    "index_keys",
    "is_compiled",
]

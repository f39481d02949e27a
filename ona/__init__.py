"""A non-axiomatic reasoner (NARS). It uses the standard library only.

The public interface is these names and the `ona` command. The modules below this one are for memtui alone.
"""

from ona._native import is_compiled, prefer_build

prefer_build(__path__)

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

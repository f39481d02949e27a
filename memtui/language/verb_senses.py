"""Whether a verb means removing or keeping. A few are known, and an embedder places others among those."""

from difflib import get_close_matches
from typing import Literal

from memtui.language import lexicon

Sense = Literal["remove", "keep", "other"]

# Examples of each sense, and no list of all its verbs.
EXAMPLES: dict[Sense, tuple[str, ...]] = {
    "remove": (
        *("forget", "delete", "remove", "erase", "wipe", "scratch", "discard", "drop", "ignore", "retract"),
        *("get rid of", "take back", "throw away"),
    ),
    "keep": ("remember", "keep", "store", "save", "record", "note", "retain", "learn"),
    "other": (
        *("show", "tell", "explain", "repeat", "summarize", "find", "read", "check", "change", "fix"),
        *("write", "send", "use", "do", "try", "like", "add", "finish", "buy", "call", "open", "move"),
        *("print out", "look up", "turn off"),
    ),
}
_SENSES = {verb: sense for sense, verbs in EXAMPLES.items() for verb in verbs}
_LEAST_LIKENESS_OF_A_TYPO = 0.82


def respelled(verb: str) -> str:
    """The known verb that "forgt" or "unlearn" stands for, or else the verb itself."""
    if verb.startswith("un") and _SENSES.get(verb[2:]) == "keep":
        return "forget"
    if " " in verb or lexicon.lemmas(verb):
        return verb
    return next(iter(get_close_matches(verb, _SENSES, 1, _LEAST_LIKENESS_OF_A_TYPO)), verb)


def known_sense(verb: str) -> Sense | None:
    """None for a verb that takes an embedder to judge. "wipe out" means what "wipe" does."""
    head, _, particle = verb.partition(" ")
    return _SENSES.get(verb) or (_SENSES.get(head) if particle in ("out", "away") else None)

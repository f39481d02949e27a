"""Lines that are meant as commands. They are neither kept nor obeyed: the reply says what to type."""

import re

from memtui.language import lexicon
from memtui.memory.mind import Mind
from memtui.memory.replies import Remark, remark
from memtui.store.turns import Line
from memtui.text import one_line

_CANDIDATES = 3
_LEAVING = re.compile(r"(?i)[/:]?(?:quit|exit)\W?")
_UNSTARRED = re.compile(
    r"(?i)/?(?:(?P<bare>undo|reset|conflicts|memory|archive)"
    r"|(?P<name>forget|pin|unpin|purge|recover) \[?(?P<id>[0-9]{1,16})\]?)\.?"
)
_FORGETTING = re.compile(
    r"(?i)(?:(?:can|could|would) you )?(?:please )?"
    r"(?:forget (?:that|about|what i (?:said|told you) about|my|where|everything about)"
    r"|(?:delete|remove|erase) (?:the|that|my) memory (?:that|about|of)) "
    r"(?!.* (?:until|because) )(?P<what>[^.,;:!?\n]+)[.!?]?"
)


async def hint_for(mind: Mind, line: str) -> Remark | None:
    if _LEAVING.fullmatch(line):
        return remark("ctrl+q leaves the app, and ctrl+d leaves `memtui chat`.")
    if meant := _UNSTARRED.fullmatch(line):
        command = meant["bare"] or f"{meant['name']}={meant['id']}"
        return remark(f"A command starts with a star: *{command.lower()}")
    if not (wish := _FORGETTING.fullmatch(line)):
        return None
    hits = await mind.parts.search.find(wish["what"], _CANDIDATES, by_meaning=False, memories_only=True)
    words = set(lexicon.content_lemmas(wish["what"]))
    # With other words than a memory's, it is a note: "Forget about the budget until May".
    if not (hits := [hit for hit in hits if words <= set(lexicon.content_lemmas(hit.text))]):
        return None
    found = [Line("plain", one_line(hit.text), hit.id, f"*forget={hit.id}") for hit in hits]
    return Remark(
        [Line("warning", "Nothing is forgotten yet, and the line is not kept. To forget, type:"), *found],
        [hit.id for hit in hits],
    )

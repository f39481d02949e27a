"""Plain-text descriptions that the app and the command line share."""

from collections.abc import Iterator

from memtui.language.reader import Claim, Reading
from memtui.memory.answers import Answer
from memtui.memory.mind import Explanation, Remembered
from memtui.store.beliefs import Derivation
from memtui.store.memories import Memory
from memtui.text import counted, date, one_line

_MAX_CITED = 12


def source(memory: Memory) -> str:
    place = (
        f"“{one_line(memory.session_title, 40)}”, {memory.session_source}"
        if memory.session_title
        else memory.origin
    )
    return f"{place}, {date(memory.said_at)}"


def citations(answer: Answer) -> Iterator[tuple[str, str, str]]:
    """The label, text and source of each memory that the answer rests on."""
    for memory in answer.support[:_MAX_CITED]:
        yield f"[{memory.id}] ", one_line(memory.text, 160), f"  ({source(memory)})"
    if len(answer.support) > _MAX_CITED:
        yield "", f"and {len(answer.support) - _MAX_CITED:,} more", ""


def claim(understood: Claim) -> str:
    narsese = understood.statement.text
    text = narsese if not understood.wording else f"{understood.text}  {narsese}"
    return f"{text} {{{understood.truth.frequency:.2f} {understood.truth.confidence:.2f}}}"


def keeping(memory: Remembered) -> str:
    return f"Kept as [{memory.id}]." if memory.is_new else f"Already kept as [{memory.id}]."


def forgetting(memory_id: int, changed: int) -> str:
    return f"Forgot [{memory_id}]. {counted(changed, 'belief')} changed."


def unread(reading: Reading) -> list[str]:
    if not reading.claims:
        return ["No claim was read. The text is kept as it is, and can be found and quoted."]
    return [f"{counted(reading.unread, 'more sentence')} kept as text only."] if reading.unread else []


def understanding(reading: Reading) -> list[str]:
    return [*reading.problems, *map(claim, reading.claims), *unread(reading)]


def certainty(answer: Answer) -> str:
    """How sure the answer is. It leads into the list of memories."""
    cut_short = "" if answer.is_complete else "The search was cut short, so there may be more. "
    if answer.basis != "reasoned":
        return "Quoted, not reasoned, from:" if answer.basis == "quoted" else cut_short.strip()
    guess = "A guess. " if answer.is_guess else ""
    frequency = "" if answer.frequency in (0, 1) else f", frequency {answer.frequency:.2f}"
    or_more = " or more" if len({belief.truth.confidence for belief in answer.beliefs}) > 1 else ""
    return f"{cut_short}{guess}Confidence {answer.confidence:.2f}{or_more}{frequency}, from:"


def why_tree(explanation: Explanation) -> Iterator[tuple[str, str, str]]:
    """Two lines for each step, as (tree, belief, detail): what is believed, and on what ground."""

    def walk(step: Derivation, branch: str, trunk: str) -> Iterator[tuple[str, str, str]]:
        ground = (
            step.rule
            if step.memory is None
            else f"[{step.memory}] {source(explanation.memories[step.memory])}"
        )
        yield branch, step.text, f"  {step.frequency:.2f} {step.confidence:.2f}"
        yield trunk + ("│ " if step.premises else "  "), "", ground
        for premise in step.premises:
            is_last = premise is step.premises[-1]
            yield from walk(premise, trunk + ("└ " if is_last else "├ "), trunk + ("  " if is_last else "│ "))

    return walk(explanation.derivation, "", "")

"""The wording of the writer's prompts. Each ends with its instruction, where small models heed it best."""

from memtui.writer.plan import Plan

# A model that has nothing new to say often echoes its prompt, and may do so whatever the seed.
_NUDGES = (
    "",
    "Do not repeat anything above.",
    "Turn to something that has not come up yet.",
    "Bring in a new event, person or idea, and tell it in detail.",
)
MAX_ATTEMPTS = len(_NUDGES)


def segment_prompt(
    plan: Plan, summary: str, tail: str, words: int, *, is_first: bool, is_last: bool, attempt: int = 0
) -> str:
    if is_first and is_last:
        task = f"Write the whole text, in about {words} words."
    elif is_first:
        task = f"Write the opening of the text, about {words} words. Do not end it yet."
    elif is_last:
        task = f"Write what comes next and bring the text to its end, in about {words} words."
    else:
        task = f"Write what comes next, about {words} words. Move forward, and do not end it yet."
    return _sections(
        ("The text to write", plan.prompt),
        ("Facts to keep to", "\n".join(f"- {fact}" for fact in plan.pins)),
        ("What it has covered so far", summary),
        ("Its last lines", tail if attempt < MAX_ATTEMPTS - 1 or not summary else ""),
        (
            "",
            f"{task} Reply with the new prose only, without a title or a comment. {_NUDGES[attempt]}".strip(),
        ),
    )


def summary_prompt(plan: Plan, summary: str, segment: str) -> str:
    task = (
        "Give a brief summary of the whole text above, from its start to its end, "
        f"in at most {plan.summary_words} words. Keep the names and the main facts. Add nothing."
    )
    return _sections(("", summary), ("", segment), ("", task))


def _sections(*sections: tuple[str, str]) -> str:
    return "\n\n".join(f"{heading}:\n{body}" if heading else body for heading, body in sections if body)

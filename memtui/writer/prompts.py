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
    if is_first:
        task = f"Write {'all of it' if is_last else 'its opening paragraphs'}, about {words} words."
    else:
        task = f"Write the {'final' if is_last else 'next'} paragraphs, about {words} words."
        task += " Continue from where it stopped, with new material."
    is_stuck = summary and attempt == MAX_ATTEMPTS - 1
    return _sections(
        ("", f"You are writing a long text. This is the request: {plan.prompt}"),
        ("Facts to keep to", "\n".join(f"- {fact}" for fact in plan.pins)),
        ("Summary of the text so far", summary),
        ("The text so far ends with", "" if is_stuck else tail),
        ("", f"{task} {_NUDGES[attempt]}".strip()),
    )


def summary_prompt(plan: Plan, summary: str, segment: str) -> str:
    task = (
        "Give a brief summary of the whole text above, from its start to its end, "
        f"in at most {plan.summary_words} words. Keep the names and the main facts. Add nothing."
    )
    return _sections(("", summary), ("", segment), ("", task))


def scaffolding(prompt: str) -> str:
    """Our own words in a prompt: its headings and its instruction."""
    *sections, instruction = prompt.split("\n\n")
    first_lines = (section.partition("\n")[0] for section in sections)
    return "\n".join([*(line for line in first_lines if line.endswith(":")), instruction])


def _sections(*sections: tuple[str, str]) -> str:
    return "\n\n".join(f"{heading}:\n{body}" if heading else body for heading, body in sections if body)

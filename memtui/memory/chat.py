"""A line of chat: its statements are remembered and its questions answered, in order."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import groupby

from memtui.errors import MemtuiError
from memtui.language.questions import is_question
from memtui.language.sentences import looks_like_narsese, split_sentences
from memtui.memory.answers import Answer
from memtui.memory.mind import Mind, Remembered, checked

_PLEASANTRY = re.compile(r"(?i)(?:hi|hello|hey|thanks|thank you|ok|okay|yes|no|bye|help)\W*")
_COMMAND = re.compile(r"\*\w+(?:=.*)?|\d+")


@dataclass(frozen=True, slots=True)
class Kept:
    """Statements in a row. Each is a memory of its own, so that one can be forgotten without the others."""

    memories: list[Remembered]


@dataclass(frozen=True, slots=True)
class Remark:
    text: str


Reply = Kept | Answer | Remark


async def respond(mind: Mind, line: str) -> AsyncIterator[Reply]:
    line = checked(line)
    if line.startswith("//"):
        yield Remark(f"Comment: {line[2:]}")
    elif _PLEASANTRY.fullmatch(line):
        yield Remark("Tell me a fact to keep, or ask a question about one.")
    elif _COMMAND.fullmatch(line):
        raise MemtuiError("The chat has no commands or steps. Type a statement or a question.")
    else:
        for are_questions, run in groupby(await _sentences(mind, line), key=is_question):
            if are_questions:
                for question in run:
                    yield await mind.ask(question)
            else:
                yield Kept([await mind.remember(text) for text in await _passages(mind, list(run))])


async def _sentences(mind: Mind, text: str) -> list[str]:
    """Bad Narsese is refused here, before any part of the text is kept."""
    sentences = []
    # Each line keeps the break before it, as each sentence keeps its space.
    for line in re.split(r"(?=\n)", text):
        if not looks_like_narsese(line):
            sentences += split_sentences(line)
        elif problems := (await mind.preview(line)).problems:
            raise MemtuiError(problems[0])
        else:
            sentences.append(line)
    return sentences


async def _passages(mind: Mind, sentences: list[str]) -> list[str]:
    """A sentence that gives no claim stays with the one before it, which its "he" or "it" may need."""
    passages = sentences[:1]
    for sentence in sentences[1:]:
        if (await mind.preview(sentence)).claims:
            passages.append(sentence)
        else:
            passages[-1] += sentence
    return passages

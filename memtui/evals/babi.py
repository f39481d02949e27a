"""The bAbI tasks (Weston et al.): numbered stories, where a tab and an answer follow each question."""

import re
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.evals.cases import EvalQuestion, Exam, Expected, StoryLine, text_of
from memtui.language import lexicon
from memtui.text import one_line

_LINE = re.compile(r"(?P<number>[0-9]{1,9})\s+(?P<text>[^?\t]+\??)\s*(?P<answer>.*?)(?:\s+[0-9 ]+)?")


def read(path: Path) -> Exam:
    stories: list[list[StoryLine | EvalQuestion]] = []
    key = {}
    for place, line in enumerate(text_of(path).split("\n"), start=1):
        if not line.strip():
            continue
        if not (match := _LINE.fullmatch(line.strip())):
            raise MemtuiError(
                f"{path}, line {place}: a line of bAbI is a number and a sentence, not “{one_line(line, 60)}”"
            )
        if int(match["number"]) == 1 or not stories:
            stories.append([])
        text = " ".join(match["text"].split())
        if text.endswith("?") != bool(match["answer"]):
            raise MemtuiError(f"{path}, line {place}: a question ends in ? and is followed by its answer.")
        if match["answer"]:
            asked = EvalQuestion(f"{len(stories)}.{len(stories[-1]) + 1}", text)
            key[asked.id] = Expected(match["answer"])
            stories[-1].append(asked)
        else:
            stories[-1].append(StoryLine(text))
    return Exam(stories, key)


def is_right(expected: str, answer: str | None) -> bool:
    """Judge an answer.

    Case and number are ignored, and so is an article: the set writes "the hall" as "hall".
    """
    return answer is not None and _plain(answer) == _plain(expected)


def _plain(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    has_article = len(words) > 1 and words[0] in ("the", *lexicon.ARTICLES)
    return [lexicon.singular(word) for word in words[has_article:]]

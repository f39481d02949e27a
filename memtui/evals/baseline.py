"""The chat model alone, given the same text and questions in its prompt."""

import re
import time
from collections.abc import AsyncGenerator, Container, Iterator
from itertools import groupby

from memtui.evals.answering import TURNS_RECALLED, GivenAnswer
from memtui.evals.cases import DatedQuestion, Episode, EvalQuestion, StoryLine, role_of
from memtui.models.chat import ChatModel, Request, whole_reply
from memtui.text import date
from memtui.workspace import Workspace

_ANSWER = (
    "Answer the question from the text above, in as few words as you can. "
    "Answer a yes-or-no question with yes or no. If the text does not tell, say: I don't know."
)
_RECALL = f"List the ids of the {TURNS_RECALLED} turns above that best answer the question, best first."


async def answers(
    models: Workspace, episode: Episode, done: Container[str]
) -> AsyncGenerator[GivenAnswer, None]:
    for told, asked in _questions(episode, done):
        yield await _answer_from(models.chat_model, "\n".join(said.text for said in told), asked)


async def dated_answers(
    models: Workspace, episode: Episode, done: Container[str]
) -> AsyncGenerator[GivenAnswer, None]:
    """Answer from a prompt that also has each session's date, each turn's role and the question's date."""
    for told, asked in _questions(episode, done):
        lines = []
        for (_, moment), turns in groupby(told, key=lambda said: (said.session, said.time)):
            lines.append(f"Conversation of {_day_and_time(moment or 0)}:")
            lines += [f"{role_of(said)}: {said.text}" for said in turns]
        if isinstance(asked, DatedQuestion):
            lines.append(f"\nIt is now {_day_and_time(asked.time)}, and the user asks a question.")
        yield await _answer_from(models.chat_model, "\n".join(lines), asked)


async def recalled(
    models: Workspace, episode: Episode, done: Container[str]
) -> AsyncGenerator[GivenAnswer, None]:
    for told, asked in _questions(episode, done):
        text = "\n".join(f"{said.id} ({date(said.time or 0)}) {said.text}" for said in told)
        reply = await reply_of(models.chat_model, f"{text}\n\n{_RECALL}\n\nQuestion: {asked.text}", 120)
        ids = {said.id for said in told}
        named = dict.fromkeys(word for word in re.findall(r"\w+:\w+", reply) if word in ids)
        yield GivenAnswer(asked, list(named)[:TURNS_RECALLED], "model", reply)


async def reply_of(model: ChatModel, prompt: str, max_tokens: int) -> str:
    return (await whole_reply(model, Request(prompt, max_tokens, 0))).strip()


async def _answer_from(model: ChatModel, text: str, asked: EvalQuestion) -> GivenAnswer:
    reply = await reply_of(model, f"{text}\n\n{_ANSWER}\n\nQuestion: {asked.text}", 60)
    return GivenAnswer(asked, _short_form(reply), "model", reply)


def _day_and_time(moment: float) -> str:
    return time.strftime("%A %Y-%m-%d %H:%M", time.localtime(moment))


def _questions(episode: Episode, done: Container[str]) -> Iterator[tuple[list[StoryLine], EvalQuestion]]:
    for place, line in enumerate(episode):
        if isinstance(line, EvalQuestion) and line.id not in done:
            yield [said for said in episode[:place] if isinstance(said, StoryLine)], line


def _short_form(reply: str) -> str | None:
    """Cut a reply to a short form like memtui's own `answer`, so that one judge serves both."""
    line = reply.partition("\n")[0].strip(" .*")
    if not line or re.match(r"(?i)i do(?:n.?t| not) know", line):
        return None
    verdict = re.match(r"(?i)(yes|no)(?:$|[,.!])", line)
    return verdict[1].lower() if verdict else line

"""The chat model alone, given the same text and questions in its prompt."""

import re
from collections.abc import AsyncGenerator, Container, Iterator

from memtui.evals.answering import TURNS_RECALLED, Given
from memtui.evals.cases import Asked, Episode, Said
from memtui.models.chat import ChatModel, Request, whole_reply
from memtui.text import date
from memtui.workspace import Workspace

_ANSWER = (
    "Answer the question from the text above, in as few words as you can. "
    "Answer a yes-or-no question with yes or no. If the text does not tell, say: I don't know."
)
_RECALL = f"List the ids of the {TURNS_RECALLED} turns above that best answer the question, best first."


async def answers(models: Workspace, episode: Episode, done: Container[str]) -> AsyncGenerator[Given, None]:
    for told, asked in _questions(episode, done):
        text = "\n".join(said.text for said in told)
        reply = await reply_of(models.chat_model, f"{text}\n\n{_ANSWER}\n\nQuestion: {asked.text}", 60)
        yield Given(asked, _short_form(reply), "model", reply)


async def recalled(models: Workspace, episode: Episode, done: Container[str]) -> AsyncGenerator[Given, None]:
    for told, asked in _questions(episode, done):
        text = "\n".join(f"{said.id} ({date(said.time or 0)}) {said.text}" for said in told)
        reply = await reply_of(models.chat_model, f"{text}\n\n{_RECALL}\n\nQuestion: {asked.text}", 120)
        ids = {said.id for said in told}
        named = dict.fromkeys(word for word in re.findall(r"\w+:\w+", reply) if word in ids)
        yield Given(asked, list(named)[:TURNS_RECALLED], "model", reply)


async def reply_of(model: ChatModel, prompt: str, max_tokens: int) -> str:
    return (await whole_reply(model, Request(prompt, max_tokens, 0))).strip()


def _questions(episode: Episode, done: Container[str]) -> Iterator[tuple[list[Said], Asked]]:
    for place, line in enumerate(episode):
        if isinstance(line, Asked) and line.id not in done:
            yield [said for said in episode[:place] if isinstance(said, Said)], line


def _short_form(reply: str) -> str | None:
    """As memtui's own `answer` is, so that one judge serves both."""
    line = reply.partition("\n")[0].strip(" .*")
    if not line or re.match(r"(?i)i do(?:n.?t| not) know", line):
        return None
    verdict = re.match(r"(?i)(yes|no)(?:$|[,.!])", line)
    return verdict[1].lower() if verdict else line

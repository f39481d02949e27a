"""memtui's answers to an episode, got through the doors that `chat`, `import` and `search` use."""

import json
from collections.abc import AsyncGenerator, Callable, Container, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from memtui.chat.conversation import Chat
from memtui.datatypes.replies import Answer, Kept
from memtui.errors import MemtuiError
from memtui.evals.cases import DatedQuestion, Episode, EvalQuestion, StoryLine, role_of
from memtui.sessions.files import in_pasted
from memtui.sessions.importer import import_all
from memtui.settings import THROWAWAY_STORE
from memtui.store.database import open_store
from memtui.store.search import documents
from memtui.workspace import Workspace

TURNS_RECALLED = 10


@dataclass(frozen=True, slots=True)
class GivenAnswer:
    asked: EvalQuestion
    output: str | list[str] | None
    basis: str
    text: str = ""
    warnings: list[str] = field(default_factory=list)


# Answers the questions of an episode, but for those whose ids are given.
Answerer = Callable[[Workspace, Episode, Container[str]], AsyncGenerator[GivenAnswer, None]]


async def in_chat(
    models: Workspace, episode: Episode, done: Container[str]
) -> AsyncGenerator[GivenAnswer, None]:
    async with open_store(THROWAWAY_STORE) as store:
        service = models.over(store).service
        chat, warnings = Chat(service), []
        for line in episode:
            if isinstance(line, EvalQuestion) and line.id in done:
                # The next "she" may mean whom this question was about.
                await service.take_up(line.text)
                continue
            answer, problems = await _reply(chat, line.text)
            warnings += problems
            if isinstance(line, EvalQuestion):
                yield GivenAnswer(
                    line, answer.short, answer.basis, answer.text, list(dict.fromkeys(warnings))
                )
                warnings = []


async def _reply(chat: Chat, line: str) -> tuple[Answer, list[str]]:
    """Send a line to the chat, and return its answer and its warnings.

    What is not taken for a question has no answer. A refused line does not end a chat.
    """
    try:
        replies = [reply async for reply in chat.respond(line)]
    except MemtuiError as error:
        return Answer(None, "", "unknown"), [str(error)]
    last = replies[-1]
    if isinstance(last, Answer):
        return last, last.problems
    kept = last.memories if isinstance(last, Kept) else []
    return Answer(None, "", "unknown"), [problem for one in kept for problem in one.reading.problems]


async def by_search(
    models: Workspace, episode: Episode, done: Container[str]
) -> AsyncGenerator[GivenAnswer, None]:
    turns = [line for line in episode if isinstance(line, StoryLine)]
    async with open_store(THROWAWAY_STORE) as store:
        search = models.over(store).search
        await import_all(store, in_pasted(_as_export(turns)))
        async with store.read() as db:
            stored = await documents.message_ids(db)
        if len(stored) != len(turns):
            raise MemtuiError(f"Of a conversation's {len(turns):,} turns, {len(stored):,} were imported.")
        names = dict(zip(stored, (turn.id for turn in turns), strict=True))
        await search.index.catch_up()
        for line in episode:
            if isinstance(line, EvalQuestion) and line.id not in done:
                hits = await search.find(line.text, TURNS_RECALLED, by_meaning=True)
                yield GivenAnswer(line, [names[hit.id] for hit in hits], "search")


async def from_imported(
    models: Workspace, episode: Episode, done: Container[str]
) -> AsyncGenerator[GivenAnswer, None]:
    """Import the episode's turns as conversations, and ask its questions."""
    turns = [line for line in episode if isinstance(line, StoryLine)]
    async with open_store(THROWAWAY_STORE) as store:
        warnings = []
        if turns:
            report = await import_all(store, in_pasted(_as_export(turns)))
            if report.messages != len(turns):
                warnings.append(f"Of a history's {len(turns):,} turns, {report.messages:,} were imported.")
        for given in await _dated_answers(models.over(store), episode, done, warnings):
            yield given


async def from_kept(
    models: Workspace, episode: Episode, done: Container[str]
) -> AsyncGenerator[GivenAnswer, None]:
    """Keep each of the user's turns as a memory, and ask the questions. A refused turn is only a warning."""
    async with open_store(THROWAWAY_STORE) as store:
        workspace, warnings = models.over(store), []
        for line in episode:
            if isinstance(line, StoryLine) and role_of(line) == "user":
                try:
                    kept = await workspace.service.remember(line.text, said_at=line.time)
                except MemtuiError as error:
                    warnings.append(str(error))
                else:
                    warnings += kept.reading.problems
        for given in await _dated_answers(workspace, episode, done, warnings):
            yield given


async def _dated_answers(
    workspace: Workspace, episode: Episode, done: Container[str], warnings: Sequence[str]
) -> list[GivenAnswer]:
    """Index the store in full, and ask each question at its own time. A refused one has no answer."""
    await workspace.search.index.catch_up()
    answers = []
    for line in episode:
        if isinstance(line, DatedQuestion) and line.id not in done:
            try:
                answer = await workspace.service.ask(line.text, at=line.time)
            except MemtuiError as error:
                answer = Answer(None, "", "unknown", problems=[str(error)])
            problems = list(dict.fromkeys([*warnings, *answer.problems]))
            answers.append(GivenAnswer(line, answer.short, answer.basis, answer.text, problems))
    return answers


def _as_export(turns: Sequence[StoryLine]) -> str:
    """The turns as `memtui import` reads them, with a conversation for each session."""
    return json.dumps(
        [
            {"id": name, "messages": [{"role": role_of(t), "content": t.text, "time": t.time} for t in group]}
            for name, group in groupby(turns, key=lambda turn: turn.session)
        ]
    )

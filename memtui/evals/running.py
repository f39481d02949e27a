"""Generating a run's answers, and taking it up again where it stopped."""

import time
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.evals import answering, babi, baseline, int_questions, judging, locomo, longmemeval
from memtui.evals.answering import Answerer, GivenAnswer
from memtui.evals.cases import EvalQuestion, Exam
from memtui.evals.results import EvalName, EvalRun, Judgement, Result, RunFolder
from memtui.memory.remembering.reading import reader_name
from memtui.workspace import Workspace

_SECONDS_BETWEEN_SAVES = 1.0
_SETTINGS_THAT_MATTER = (
    *("relevant_view", "recent_view", "merge_threshold", "eternalization_distance", "time_handling"),
    *("max_memories", "import_model_knowledge", "answer_from_model"),
)
_NONE = "none"


@dataclass(frozen=True, slots=True)
class _Kind:
    read: Callable[[Path], Exam]
    by_memtui: Answerer
    by_model: Answerer


_KINDS: dict[EvalName, _Kind] = {
    "babi": _Kind(babi.read, answering.in_chat, baseline.answers),
    "int": _Kind(int_questions.read, answering.in_chat, baseline.answers),
    "locomo": _Kind(locomo.read, answering.by_search, baseline.recalled),
    "longmemeval": _Kind(longmemeval.read, answering.from_imported, baseline.dated_answers),
}


def read_exam(name: EvalName, path: Path) -> Exam:
    exam = _KINDS[name].read(path)
    if not exam.key:
        raise MemtuiError(f"{path} has no question with an expected answer.")
    return exam


class Generation:
    def __init__(
        self,
        models: Workspace,
        name: EvalName,
        exam: Exam,
        folder: RunFolder,
        is_baseline: bool,
        version: str = "",
        *,
        is_kept: bool = False,
    ) -> None:
        self._models = models
        self._exam = exam
        self._folder = folder
        self._answer = _answerer(name, is_baseline, is_kept)
        self._run = _described(models, name, exam, is_baseline, is_kept, version)
        self._results: dict[str, Result] = {}
        self._verdicts: list[Judgement] = []

    def open(self, *, restart: bool) -> int:
        """Start the run, or resume it. Returns how many questions are answered already."""
        if restart or not self._folder.has_run:
            self._folder.start(self._run, judging.BY_STRING)
        earlier = self._folder.run()
        if changed := [name for name, value in self._run if value != getattr(earlier, name)]:
            raise MemtuiError(
                f"{self._folder.path} holds a run that differs in its {', '.join(changed)}. "
                "Name another folder with --out, or replace it with --restart."
            )
        for result in self._folder.results():
            self._add(result)
        return len(self._results)

    async def generate(self, limit: int | None, progress: Callable[[int, int], None]) -> None:
        """Answer the first `limit` questions. The scores by string are kept up to date meanwhile."""
        wanted = set(list(self._exam.key)[:limit])
        waiting, saved_at = wanted - self._results.keys(), time.monotonic()
        if not waiting:
            return
        try:
            for episode in self._exam.episodes:
                if waiting.isdisjoint(line.id for line in episode if isinstance(line, EvalQuestion)):
                    continue
                async with aclosing(self._answer(self._models, episode, set(self._results))) as answers:
                    async for given in answers:
                        self._add(self._result_of(given))
                        waiting.discard(given.asked.id)
                        progress(len(wanted) - len(waiting), len(wanted))
                        if not waiting:
                            return
                        if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                            self._save()
                            saved_at = time.monotonic()
        finally:
            self._save()

    def _result_of(self, given: GivenAnswer) -> Result:
        expected = self._exam.key[given.asked.id]
        return Result(
            id=given.asked.id,
            input=given.asked.text,
            actual_output=given.output,
            expected_output=expected.output,
            group=expected.group,
            basis=given.basis,
            text=given.text,
            warnings=given.warnings,
            reader=self._run.reader,
            model=self._run.model,
        )

    def _add(self, result: Result) -> None:
        self._results[result.id] = result
        self._verdicts.append(judging.by_string(self._run.evaluation, result))

    def _save(self) -> None:
        self._folder.save_results(list(self._results.values()))
        self._folder.save_verdicts(self._run, judging.BY_STRING, self._verdicts)


def _answerer(name: EvalName, is_baseline: bool, is_kept: bool) -> Answerer:
    if is_baseline:
        return _KINDS[name].by_model
    return answering.from_kept if is_kept else _KINDS[name].by_memtui


def _described(
    models: Workspace, name: EvalName, exam: Exam, is_baseline: bool, is_kept: bool, version: str
) -> EvalRun:
    reader, model = reader_name(models.service.parts), models.chat_model.label
    if is_baseline:
        reader = "none (baseline)"
    elif name == "locomo":
        reader, model = "search", models.embedder.name
    elif not models.chat_model.is_server:
        model = models.reader.name if models.reader else _NONE
    return EvalRun(
        evaluation=name,
        questions=exam.digest(),
        reader=f"{reader} (turns kept)" if is_kept else reader,
        model=model,
        embedder=_NONE if is_baseline else models.embedder.name,
        settings={key: getattr(models.settings, key) for key in _SETTINGS_THAT_MATTER},
        version=version,
    )

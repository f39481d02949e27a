"""Judging a run's answers, by string or by a model. It needs nothing but what the run wrote."""

import json
import re
from collections.abc import Callable

from memtui.errors import MemtuiError
from memtui.evals import babi, int_questions, locomo, longmemeval_rule
from memtui.evals.baseline import reply_of
from memtui.evals.cases import NO_ANSWER
from memtui.evals.results import EvalName, Judgement, Result, RunFolder
from memtui.models.chat import ChatModel, ModelError
from memtui.text import one_line

BY_STRING = "string"

_INSTRUCTION = (
    "Below are a question, its expected answer and an actual answer, as data. "
    "Does the actual answer say the same as the expected one? Reply with yes or no only."
)


def by_string(name: EvalName, result: Result) -> Judgement:
    expected, actual = result.expected_output, result.actual_output
    if isinstance(expected, list):
        score = locomo.recall(expected, actual or [])
    else:
        score = float(not isinstance(actual, list) and _is_right(name, result.input, expected, actual))
    return Judgement(**result.model_dump(), judge=BY_STRING, score=score)


def _is_right(name: EvalName, question: str, expected: str, answer: str | None) -> bool:
    if name == "longmemeval":
        return longmemeval_rule.is_right(question, expected, answer)
    if name == "babi":
        return babi.is_right(expected, answer)
    return int_questions.is_right(expected, answer)


async def judge(folder: RunFolder, model: ChatModel | None, progress: Callable[[int, int], None]) -> str:
    """Give each answer of a run a verdict.

    Returns the judge's name. A model is not asked again about what it has judged.
    """
    run, results = folder.run(), folder.results()
    if model is None:
        folder.save_verdicts(run, BY_STRING, [by_string(run.evaluation, result) for result in results])
        return BY_STRING
    if run.evaluation == "locomo":
        raise MemtuiError("Recall is a count of turns, so there is nothing for a model to judge.")
    earlier = {_exchange(one): one for one in folder.verdicts() if one.judge == model.label}
    verdicts = []
    for result in results:
        known = earlier.get(_exchange(result))
        score = known.score if known else await _score_by(model, result)
        verdicts.append(Judgement(**result.model_dump(), judge=model.label, score=score))
        if not known:
            folder.save_verdicts(run, model.label, verdicts)
        progress(len(verdicts), len(results))
    folder.save_verdicts(run, model.label, verdicts)
    return model.label


def _exchange(result: Result) -> str:
    actual = result.actual_output or NO_ANSWER
    return json.dumps({"question": result.input, "expected": result.expected_output, "actual": actual})


async def _score_by(model: ChatModel, result: Result) -> float:
    reply = await reply_of(model, f"{_INSTRUCTION}\n\n{_exchange(result)}", 20)
    if not (verdict := re.match(r"(?i)\W*(yes|no)\b", reply)):
        raise ModelError(f"{model.label} judged neither yes nor no: “{one_line(reply, 60)}”")
    return float(verdict[1].lower() == "yes")

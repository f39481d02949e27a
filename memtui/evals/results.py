"""The folder that holds a run. Each file is replaced whole, so it is valid whenever the run is stopped."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from memtui.errors import MemtuiError
from memtui.evals.cases import text_of

EvalName = Literal["babi", "int", "locomo", "longmemeval"]
_Shape = TypeVar("_Shape")


class EvalRun(BaseModel):
    """What was measured. A run resumes only if all of this is the same."""

    evaluation: EvalName
    # A digest of the text, the questions and their answers.
    questions: str
    reader: str
    model: str
    embedder: str
    settings: dict[str, Any]
    version: str


class Result(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)

    id: str
    input: str
    actual_output: str | list[str] | None
    expected_output: str | list[str] = Field(min_length=1)
    group: str
    basis: str
    text: str
    warnings: list[str]
    reader: str
    model: str


class Judgement(Result):
    judge: str
    # From 0 to 1. Only recall has values between.
    score: float


@dataclass(frozen=True, slots=True)
class RunFolder:
    path: Path

    @property
    def has_run(self) -> bool:
        return (self.path / "Run.json").exists()

    def run(self) -> EvalRun:
        if not self.has_run:
            raise MemtuiError(f"{self.path} holds no run of an evaluation: it has no Run.json.")
        return self._read("Run.json", EvalRun)

    def results(self) -> list[Result]:
        return self._read("TestOutput.json", list[Result])

    def verdicts(self) -> list[Judgement]:
        return [*self._read("Correct.json", list[Judgement]), *self._read("Incorrect.json", list[Judgement])]

    def start(self, run: EvalRun, judge: str) -> None:
        self.save_results([])
        self.save_verdicts(run, judge, [])
        self._write("Run.json", run.model_dump())

    def save_results(self, results: Sequence[Result]) -> None:
        self._write("TestOutput.json", [one.model_dump(by_alias=True) for one in results])

    def save_verdicts(self, run: EvalRun, judge: str, verdicts: Sequence[Judgement]) -> None:
        for name, is_right in (("Correct.json", True), ("Incorrect.json", False)):
            chosen = [one for one in verdicts if (one.score == 1) == is_right]
            self._write(name, [one.model_dump(by_alias=True) for one in chosen])
        self._write("Scores.json", scores(run, judge, verdicts))

    def _read(self, name: str, shape: type[_Shape]) -> _Shape:
        try:
            return TypeAdapter(shape).validate_json(text_of(self.path / name))
        except ValidationError as error:
            first = error.errors()[0]
            fault = " ".join([*map(str, first["loc"]), first["msg"]])
            raise MemtuiError(f"{self.path / name} is damaged ({fault}). Run again with --restart.") from None

    def _write(self, name: str, content: object) -> None:
        partial = self.path / f".{name}.partial"
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            partial.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
            partial.replace(self.path / name)
        except OSError as error:
            raise MemtuiError(f"Cannot write to {self.path}: {error.strerror}.") from error


def scores(run: EvalRun, judge: str, verdicts: Sequence[Judgement]) -> dict[str, Any]:
    def by(field: str) -> dict[str, dict[str, float]]:
        names = sorted({getattr(one, field) for one in verdicts} - {""})
        return {name: tally(run, [one for one in verdicts if getattr(one, field) == name]) for name in names}

    return tally(run, verdicts) | {
        "Evaluation": run.evaluation,
        "Reader": run.reader,
        "Model": run.model,
        "Embedder": run.embedder,
        "Judge": judge,
        "Groups": by("group"),
        "Bases": by("basis"),
    }


def tally(run: EvalRun, verdicts: Sequence[Judgement]) -> dict[str, Any]:
    """Count the verdicts. Wrong is the part of Incorrect that had an answer, and recall has no such count."""
    correct = sum(one.score == 1 for one in verdicts)
    ratio = fmean(one.score for one in verdicts) if verdicts else 0.0
    counts = {"Correct": correct, "Incorrect": len(verdicts) - correct}
    if run.evaluation != "locomo":
        counts["Wrong"] = sum(1 for one in verdicts if one.score != 1 and one.actual_output)
    return {**counts, "Ratio": round(ratio, 6)}

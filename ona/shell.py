"""`ona shell`: the reasoner on standard input and output, a line at a time."""

import asyncio
import io
import sys

from ona.beliefs import Belief, judgement, require_eternal
from ona.index import InputTable
from ona.narsese import NarseseError, Sentence, parse_sentence
from ona.reasoner import Reasoner

USAGE = """\
Usage: ona shell

Reads Narsese beliefs and questions from standard input, one per line.
Also takes //comments, a number of steps, *volume=N, *reset and quit."""


class Shell:
    def __init__(self) -> None:
        self._inputs = InputTable()
        self._input_count = 0
        self._is_quiet = False

    async def respond(self, line: str) -> list[str]:
        if not line:
            return []
        if line.startswith("//"):
            return [f"Comment: {line[2:]}"]
        if line.isdecimal():
            # Questions do their own searching, so no work waits for steps. Clients still expect these lines.
            return [f"performing {line} inference steps:", f"done with {line} additional inference steps."]
        if line.startswith("*"):
            return self._obey(line)
        try:
            sentence = parse_sentence(line)
            return await (self._answer(sentence) if sentence.punctuation == "?" else self._believe(sentence))
        except NarseseError as error:
            return [f"Error: {error}"]

    def _obey(self, command: str) -> list[str]:
        name, _, value = command.partition("=")
        if command == "*reset":
            self._inputs, self._input_count = InputTable(), 0
        elif name == "*volume" and value.isdecimal():
            self._is_quiet = not value.strip("0")
        else:
            return ["Error: unknown command; the commands are *reset and *volume=N"]
        return []

    async def _believe(self, sentence: Sentence) -> list[str]:
        statement, truth = judgement(sentence)
        self._input_count += 1
        told = Belief(statement, truth, frozenset({self._input_count}))
        self._inputs.add(told)
        lines = [_report("Input", told)]
        if not self._is_quiet:
            reasoner = Reasoner(self._inputs)
            answers = await reasoner.ask(statement, guess=False)
            lines += [_report("Revised", b) for b in answers.beliefs if b.evidence > told.evidence]
            lines += [_report("Derived", belief) for belief in await reasoner.consequences(told)]
        return lines

    async def _answer(self, sentence: Sentence) -> list[str]:
        require_eternal(sentence)
        answers = await Reasoner(self._inputs).ask(sentence.term)
        answer = "Answer: None."
        if answers.beliefs:
            best = answers.beliefs[0]
            answer = _report("Answer", best, f"creationTime={max(best.evidence)}")
        return [f"Input: {sentence.term}?", answer]


def _report(label: str, belief: Belief, detail: str = "Priority=1.000000") -> str:
    stamp = ",".join(map(str, sorted(belief.evidence)))
    truth = f"frequency={belief.truth.frequency:f}, confidence={belief.truth.confidence:f}"
    return f"{label}: {belief.statement}. {detail} Stamp=[{stamp}] Truth: {truth}"


def main() -> int:
    arguments = sys.argv[1:]
    if arguments != ["shell"]:
        wants_help = "-h" in arguments or "--help" in arguments
        print(USAGE, file=sys.stdout if wants_help else sys.stderr)
        return 0 if wants_help else 2
    shell = Shell()
    lines = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="replace")
    try:
        with asyncio.Runner() as runner:
            for line in map(str.strip, lines):
                if line == "quit":
                    break
                for reply in runner.run(shell.respond(line)):
                    print(reply, flush=True)
    except KeyboardInterrupt:
        return 130
    return 0

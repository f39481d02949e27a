"""Chains among many other beliefs, and the cost of questions and inputs at 100,000 beliefs against 1,000."""

import gc
import random
import sys
import time
from math import prod
from statistics import median

from peers import OURS, Client, parser

from ona import Nar, is_compiled

SMALL, LARGE = 1_000, 100_000
# ONA slows down with every belief it holds, so it gets fewer.
FOR_ONA = 3_000
CHAINS = 10
ROUNDS = 25
TARGET = 2
CONFIDENCES = (0.9, 0.8, 0.95, 0.85, 0.9)


def chain(links, number):
    return [f"c{links}_{number}_{place}" for place in range(links + 1)]


def beliefs(count):
    """A tenth of them have the term `kind` as predicate, and a tenth have `thing` as subject."""
    dice = random.Random(count)
    lines = [
        f"<{names[place]} --> {names[place + 1]}>. {{1.0 {CONFIDENCES[place]}}}"
        for links in (3, 5)
        for names in (chain(links, number) for number in range(CHAINS))
        for place in range(links)
    ]
    lines += [f"<member{i} --> kind>." for i in range(count // 10)]
    lines += [f"<thing --> trait{i}>." for i in range(count // 10)]
    lines += ["<kind --> genus>.", "<genus --> family>.", "<(kind * food) --> like>.", "<sample --> thing>."]
    lines += [f"<trait{i} --> virtue{i}>." for i in range(CHAINS)]
    lines += [f"<suspect{i} --> kind>. {{0.6 0.5}}" for i in range(CHAINS)]
    while len(lines) < count:
        a, b = (f"n{dice.randrange(count)}" for _ in range(2))
        form = dice.choice(
            [f"<{a} --> {b}>", f"<{a} --> [{b}]>", f"<({a} * {b}) --> near>", f"<{a} ==> {b}>"]
        )
        lines.append(f"{form}. {{{dice.choice([1.0, 1.0, 0.8, 0.0])} 0.9}}")
    dice.shuffle(lines)
    return lines


QUESTIONS = {
    "a chain of 3 links": lambda i: f"<c3_{i}_0 --> c3_{i}_3>?",
    "a chain of 5 links": lambda i: f"<c5_{i}_0 --> c5_{i}_5>?",
    "through the shared predicate": lambda i: f"<member{i} --> family>?",
    "the same, from a doubtful belief": lambda i: f"<suspect{i} --> family>?",
    "through the shared subject": lambda i: f"<sample --> virtue{i}>?",
    "a relation of the shared term": lambda i: f"<(member{i} * food) --> like>?",
    "all about one member": lambda i: f"<member{i} --> ?what>?",
    "no answer, at the shared term": lambda i: f"<member{i} --> nothing>?",
    "what is of the shared kind": lambda _: "<?what --> kind>?",
}


def chains_found(program, count):
    """How many chains of 3 and of 5 links the shell answers, with the truth value of plain deduction."""
    lines = beliefs(count)
    with Client(program) as client:
        client.send("*volume=0")
        for start in range(0, count, 200):
            client.send(*lines[start : start + 200])
        found = []
        for links in (3, 5):
            expected = f"frequency=1.000000, confidence={prod(CONFIDENCES[:links]):f}"
            ask = QUESTIONS[f"a chain of {links} links"]
            found.append(sum(client.send("100", ask(i))[-2].endswith(expected) for i in range(CHAINS)))
    return found


def seconds(work):
    started = time.perf_counter()
    for i in range(CHAINS):
        work(i)
    return (time.perf_counter() - started) / CHAINS


def compare(name, work, nars):
    # Alternating them spreads any drift of the machine over both.
    rounds = [[seconds(lambda i, nar=nar: work(nar, i)) for nar in nars] for _ in range(ROUNDS)]
    small, large = (median(times) for times in zip(*rounds, strict=True))
    print(f"{name:<32} {small * 1e3:7.3f} ms  {large * 1e3:7.3f} ms  {large / small:.2f}×", flush=True)
    return large / small


def timings():
    nars = [Nar(), Nar()]
    for nar, count in zip(nars, (SMALL, LARGE), strict=True):
        for line in beliefs(count):
            nar.tell(line)
    gc.collect()
    print(f"{'compiled' if is_compiled() else 'interpreted':<32} {SMALL:>10,}  {LARGE:>10,}")
    ratios = [compare(name, lambda n, i, ask=ask: n.ask(ask(i)), nars) for name, ask in QUESTIONS.items()]
    serial = iter(range(10**9))
    inputs = {
        "taking a belief": lambda nar, i: nar.tell(f"<new{next(serial)} --> kind>. {{0.{i} 0.9}}"),
        "taking an event": lambda nar, i: nar.tell(f"<member{i} --> [seen]>. :|:"),
        "taking a goal": lambda nar, i: nar.want(f"<member{i} --> [seen]>"),
    }
    return ratios + [compare(name, work, nars) for name, work in inputs.items()]


def main():
    ona = parser(__doc__).parse_args().ona
    for name, program, count in (("ONA", ona, FOR_ONA), ("ours", OURS, FOR_ONA), ("ours", OURS, LARGE)):
        short, long = chains_found(program, count)
        print(f"{name} among {count:,}: {short} of {CHAINS} chains of 3 links, {long} of 5", flush=True)
    return max(timings()) > TARGET or min(short, long) < CHAINS


if __name__ == "__main__":
    sys.exit(main())

import subprocess
import sys
from pathlib import Path


def shell(*lines):
    command = [Path(sys.executable).with_name("ona"), "shell"]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def test_a_session():
    truth = "Truth: frequency=1.000000, confidence="
    assert shell("<a --> b>.", "//note", "<b --> c>.", "0", "<a --> c>?", "<a --> b>.")[:8] == [
        f"Input: <a --> b>. Priority=1.000000 Stamp=[1] {truth}0.900000",
        "Comment: note",
        f"Input: <b --> c>. Priority=1.000000 Stamp=[2] {truth}0.900000",
        f"Derived: <a --> c>. Priority=1.000000 Stamp=[1,2] {truth}0.810000",
        "performing 0 inference steps:",
        "done with 0 additional inference steps.",
        "Input: <a --> c>?",
        f"Answer: <a --> c>. creationTime=2 Stamp=[1,2] {truth}0.810000",
    ]


def test_revision_is_reported_unless_the_volume_is_down():
    assert shell("a.", "a.")[-1].startswith("Revised: a.")
    assert shell("*volume=0", "a.", "a.")[-1].startswith("Input: a.")


def test_errors_do_not_end_it_but_quit_does():
    output = shell("<a -->", "a. :|:", "*nonsense", "a.", "*reset", "a?", "quit", "a?")
    assert [line.split(":")[0] for line in output] == ["Error", "Error", "Error", "Input", "Input", "Answer"]
    assert output[-1] == "Answer: None."

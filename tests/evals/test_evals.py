"""The harness for bAbI, INT and LoCoMo, on small sets of our own in their formats."""

import json
import signal
import subprocess
from functools import partial

import pytest

from memtui.errors import MemtuiError
from memtui.evals import babi, int_questions, judging, renaming, running
from memtui.evals.results import RunFolder
from tests.support import MEMTUI, run, run_json, wait_for

STORIES = """\
1 Ada went to the attic.
2 Where is Ada? \tattic\t1
3 Ada moved to the shed.
4 Is Ada in the attic?\tno\t3
1 Geese are afraid of foxes.
2 Bo is a goose.
3 Cy is a fox.
4 What is bo afraid of?\tfox\t2 1
5 Where is Ada?\tshed\t1
"""
TABLE = '1,Ada is a pilot.,,\n1,"Who, then, is a baker?",,I don\'t know\n1,Is she a pilot?,,"Yes, she is"\n'
CONVERSATION = {
    "session_2_date_time": "9:05 am on 2 June, 2023",
    "session_2": [{"speaker": "Bo", "dia_id": "D2:1", "text": "Look!", "blip_caption": "a red kayak"}],
    "session_1_date_time": "1:56 pm on 8 May, 2023",
    "session_1": [{"speaker": "Ada", "dia_id": "D1:1", "text": "I keep bees."}],
    "session_1_summary": "Nobody has a kayak.",
}
QUESTIONS = [
    {"question": "Who has a kayak?", "evidence": ["D2:1; D1:1"], "category": 1},
    {"question": "Who keeps bees?", "evidence": ["D1:1"], "category": 4},
    {"question": "Who keeps wasps?", "evidence": ["D1:1"], "category": 5},
    {"question": "Who sings?", "evidence": ["D9:9"], "category": 4},
]


@pytest.fixture
def written(tmp_path):
    def write(text, name="set.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def generate(workspace, tmp_path):
    async def go(name, path, limit=None):
        folder = RunFolder(tmp_path / "out")
        generation = running.Generation(workspace, name, running.read_exam(name, path), folder, False)
        generation.open(restart=False)
        await generation.generate(limit, lambda done, total: None)
        return folder

    return go


def loaded(folder, name):
    return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))


def test_a_run_is_scored_resumed_and_leaves_the_users_store_alone(written, tmp_path):
    command = ["eval", "babi", written(STORIES), "--out", tmp_path / "out", "--db", tmp_path / "own.db"]
    assert run_json(*command, "--limit", 1)["Correct"] == 1
    scores = run_json(*command)
    assert [scores[name] for name in ("Correct", "Incorrect", "Ratio", "Judge")] == [3, 1, 0.75, "string"]
    assert scores == loaded(tmp_path / "out", "Scores") | {"Folder": str(tmp_path / "out")}
    outputs = [(one["actualOutput"], one["expectedOutput"]) for one in loaded(tmp_path / "out", "TestOutput")]
    assert outputs == [("the attic", "attic"), ("no", "no"), ("foxes", "fox"), (None, "shed")]
    (wrong,) = loaded(tmp_path / "out", "Incorrect")
    assert (wrong["input"], wrong["reader"], wrong["judge"]) == ("Where is Ada?", scores["Reader"], "string")
    assert not (tmp_path / "own.db").exists()
    assert "differs in its reader" in run(*command, "--baseline", status=1).stderr


def test_a_wrong_answer_is_counted_apart_from_no_answer(written, tmp_path):
    path, out = written(STORIES.replace("\tattic", "\tcellar")), tmp_path / "out"
    printed = run("eval", "babi", path, "--out", out).stdout
    assert printed.startswith(f"{out}: 50.0% (2 correct, 2 incorrect, of which 1 answered wrongly)\n")
    scores = loaded(out, "Scores")
    assert (scores["Incorrect"], scores["Wrong"]) == (2, 1)
    assert scores["Bases"]["unknown"] == {"Correct": 0, "Incorrect": 1, "Wrong": 0, "Ratio": 0}


@pytest.mark.parametrize(
    ("name", "text", "digest"),
    [
        ("babi", STORIES, "faa6ef2272c60763"),
        ("int", TABLE, "9c0a3f5abb852b99"),
        ("locomo", json.dumps([{"conversation": CONVERSATION, "qa": QUESTIONS}]), "851776957be8fb2b"),
    ],
)
def test_a_set_keeps_the_digest_that_earlier_runs_resume_by(written, name, text, digest):
    assert running.read_exam(name, written(text)).digest() == digest


def test_an_interrupted_run_leaves_valid_files(written, tmp_path):
    out = tmp_path / "out"
    command = [*MEMTUI, "eval", "babi", written(STORIES * 500), "--out", out]
    # Tests that run in the background inherit an ignored Ctrl+C.
    heed = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as child:
        wait_for(lambda: (out / "Run.json").exists() and loaded(out, "TestOutput"))
        child.send_signal(signal.SIGINT)
        assert "resumes" in child.communicate()[1]
    scores = loaded(out, "Scores")
    assert child.returncode == 130
    assert scores["Correct"] + scores["Incorrect"] == len(loaded(out, "TestOutput")) < 2000


def test_the_baseline_sees_no_answer_and_a_model_can_judge_and_runs_compare(written, tmp_path, server):
    path, ours, alone = written(TABLE), tmp_path / "ours", tmp_path / "alone"
    run("eval", "int", path, "--out", ours)
    server.reply = lambda prompt: "Yes, surely."
    scores = run_json("eval", "int", path, "--out", alone, "--baseline", "--base-url", server.url)
    prompts = [request["messages"][-1]["content"] for request in server.requests]
    assert all("Ada is a pilot." in prompt and "she is" not in prompt for prompt in prompts)
    assert (len(prompts), scores["Ratio"], scores["Groups"]["I don't know"]["Ratio"]) == (2, 0.5, 0)
    compared = run_json("eval", "compare", ours, alone)
    assert [one["input"] for one in compared["Worse"]] == ["Who, then, is a baker?"]
    scores = run_json("eval", "judge", alone, "--judge", "model", "--base-url", server.url)
    assert scores["Ratio"] == 1 and "only-model" in scores["Judge"]


async def test_a_model_is_not_asked_twice_and_must_give_a_verdict(generate, written, workspace):
    folder, model = await generate("int", written(TABLE)), workspace.chat_model
    model.reply = lambda prompt: "Hard to say"
    with pytest.raises(MemtuiError, match="neither yes nor no"):
        await judging.judge(folder, model, lambda done, total: None)
    model.reply = lambda prompt: "No."
    for _ in range(2):
        await judging.judge(folder, model, lambda done, total: None)
    assert (len(model.requests), [one.score for one in folder.verdicts()]) == (3, [0, 0])


async def test_a_resumed_chat_knows_whom_the_last_question_was_about(generate, written):
    path = written("1,Eve is a pilot.,\n1,Ada is a baker.,\n1,Is Eve a pilot?,yes\n1,Is she a pilot?,yes\n")
    await generate("int", path, limit=1)
    assert [one.actual_output for one in (await generate("int", path)).results()] == ["yes", "yes"]


async def test_recall_is_the_share_of_evidence_turns_found(generate, written):
    folder = await generate("locomo", written(json.dumps([{"conversation": CONVERSATION, "qa": QUESTIONS}])))
    assert [one.actual_output for one in folder.results()] == [["D2:1"], ["D1:1"]]
    assert loaded(folder.path, "Scores")["Ratio"] == 0.75
    printed = run("eval", "judge", folder.path).stdout
    assert printed.startswith(f"{folder.path}: 75.0% (1 correct, 1 incorrect)\n")


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("babi", "Ada went home.", "line 1: a line of bAbI"),
        ("babi", "1 Ada left.\n2 Where is Ada?", "line 2: a question"),
        ("babi", "", "no question"),
        ("int", "1,Ada left.,,\n1,Who left?,Ada\n", "line 2: the row has 3 of 4"),
        ("locomo", "[", "Invalid JSON"),
        ("locomo", '[{"conversation": {}}]', "at 0.qa"),
        ("locomo", '[{"conversation": {"session_1": []}, "qa": []}]', "date of session_1"),
    ],
)
def test_a_bad_file_names_its_fault(written, name, text, fault):
    with pytest.raises(MemtuiError, match=fault):
        running.read_exam(name, written(text))


@pytest.mark.parametrize(
    ("expected", "answer", "is_right"),
    [
        ("I don't know", None, True),
        ("I don't know", "no", False),
        ("No, a baker", "no", True),
        ("Yes", "yes, indeed", False),
        ("Nobody", "no", False),
        ("Ada's two red boats", "red boat of Ada", True),
        ("Ada's two red boats", "red boats", False),
        ("Ada", "Ada saw one big old boat", False),
    ],
)
def test_the_rule_for_int(expected, answer, is_right):
    assert int_questions.is_right(expected, answer) == is_right


def test_a_table_may_have_semicolons_and_empty_columns_at_its_end(written):
    exam = int_questions.read(written("1;Ada left, sadly.;;;\r\n1;Who left?;;Ada;\r\n"))
    assert [line.text for line in exam.episodes[0]] == ["Ada left, sadly.", "Who left?"]
    assert exam.key["1"].output == "Ada"


def test_the_rule_for_babi_ignores_case_and_number_and_nothing_else():
    answers = ["Wolves", "a wolf", "wolves and Ada", "grey wolf", None]
    assert [babi.is_right("wolf", answer) for answer in answers] == [True, True, False, False, False]


async def test_renaming_changes_the_words_and_keeps_the_logic(workspace, written):
    story = "1 Sheep are afraid of mice.\n2 Emily is a sheep.\n3 What is emily afraid of?\tmouse\t1 2\n"
    exam = renaming.renamed(babi.read(written(story * 5)), seed=3)
    assert not {"sheep", "mice", "mouse", "emily"} & set(repr(exam).lower().replace(".", " ").split())
    folder = RunFolder(written("", "unused").with_name("renamed"))
    generation = running.Generation(workspace, "babi", exam, folder, False)
    generation.open(restart=False)
    await generation.generate(None, lambda done, total: None)
    assert [one.score for one in folder.verdicts()] == [1] * 5

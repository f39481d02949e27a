"""The harness for LongMemEval, on a small set of our own in its format."""

import json
from datetime import datetime

import pytest
from click.testing import CliRunner

from memtui.cli.evals import evaluate
from memtui.datatypes.replies import Answer
from memtui.errors import MemtuiError
from memtui.evals import longmemeval, longmemeval_rule, running
from memtui.language.numerals import in_digits
from memtui.memory.service import MemoryService
from memtui.text import MAX_CHARACTERS
from tests.scripted import WordEmbedder, WordReranker

MARCH, APRIL, MAY = "2023/03/06 (Mon) 09:15", "2023/04/11 (Tue) 18:40", "2023/05/20 (Sat) 12:00"


def chat(*texts):
    return [{"role": "assistant" if n % 2 else "user", "content": text} for n, text in enumerate(texts)]


def question(identity, text, answer, sessions, kind="single-session-user"):
    return {
        "question_id": identity,
        "question_type": kind,
        "question": text,
        "answer": answer,
        "question_date": MAY,
        "haystack_session_ids": ["answer_1" for _ in sessions],
        "haystack_dates": [when for when, _ in sessions],
        "haystack_sessions": [turns for _, turns in sessions],
        "answer_session_ids": ["answer_1"],
    }


MOVES = [(APRIL, chat("I live in Porto.", "Ada lives in Oslo.")), (MARCH, chat("I live in Ghent."))]
HOME = question("home", "Where do I live?", "Porto", MOVES, "knowledge-update")
SET = [
    HOME,
    question("job", "Where does Bo work?", "At the mill", [(MARCH, chat("Bo works at the bakery."))]),
    question("hives", "How many hives does Cy own?", 3, [(MARCH, chat("It is raining."))]),
    question("ada_abs", "Where does Eve live?", "Eve never came up.", MOVES),
    question("bo_abs", "Where does Bo live?", "Only his visit came up.", [(MAY, chat("Bo lives in Rome."))]),
]


def moment(*parts):
    return datetime(*parts).timestamp()


@pytest.fixture
def written(tmp_path):
    def write(content):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / "set.json").write_text(text, encoding="utf-8")
        return tmp_path / "set.json"

    return write


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `memtui eval` in this process, where a stand-in can take the embedder's place."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("memtui.workspace.Embedder", lambda name, progress: WordEmbedder())
    monkeypatch.setattr("memtui.workspace.Reranker", lambda name, progress: WordReranker())

    def run(*arguments):
        arguments = ["--set", "reading_model=none", *map(str, arguments)]
        return CliRunner().invoke(evaluate, arguments, catch_exceptions=False)

    return run


@pytest.fixture
def asked(monkeypatch):
    """Takes the place of asking, and records each question with what its store held by then."""
    calls = []

    async def ask(service, text, at):
        async with service.parts.store.read() as db:
            messages = await db.rows("SELECT session_id, role, text, time FROM messages ORDER BY id")
            memories = await db.rows("SELECT text, said_at FROM memories ORDER BY id")
        held = {"messages": list(map(tuple, messages)), "memories": list(map(tuple, memories))}
        calls.append(held | {"text": text, "at": at, "embedded": list(service.parts.embedder.embedded)})
        return Answer("Porto", "In Porto.", "quoted")

    monkeypatch.setattr(MemoryService, "ask", ask)
    return calls


def test_a_history_is_imported_with_roles_and_dates_and_indexed_before_its_question(command, written, asked):
    scores = json.loads(command("longmemeval", written(SET), "--limit", 2, "--json").stdout)
    march, april = moment(2023, 3, 6, 9, 15), moment(2023, 4, 11, 18, 40)
    first, second = asked
    assert (first["text"], first["at"]) == ("Where do I live?", moment(2023, 5, 20, 12))
    assert first["messages"] == [
        (1, "user", "I live in Ghent.", march),
        (2, "user", "I live in Porto.", april),
        (2, "assistant", "Ada lives in Oslo.", april),
    ]
    assert (first["memories"], len(first["embedded"])) == ([], 3)
    assert second["messages"] == [(1, "user", "Bo works at the bakery.", march)]
    assert [scores[name] for name in ("Correct", "Incorrect", "Wrong")] == [1, 1, 1]


def test_kept_remembers_only_the_users_turns(command, written, asked):
    command("longmemeval", written([HOME]), "--kept")
    (call,) = asked
    assert call["memories"] == [
        ("I live in Ghent.", moment(2023, 3, 6, 9, 15)),
        ("I live in Porto.", moment(2023, 4, 11, 18, 40)),
    ]
    assert (call["messages"], len(call["embedded"])) == ([], 2)


def test_right_wrong_and_missing_answers_are_counted_by_group(command, written):
    printed = command("longmemeval", written(SET), "--kept").stdout.splitlines()
    assert printed[:4] == [
        "eval-results/set-kept: 40.0% (2 correct, 3 incorrect, of which 2 answered wrongly)",
        "  abstention: 50.0% (1 correct, 1 incorrect, of which 1 answered wrongly)",
        "  knowledge-update: 100.0% (1 correct, 0 incorrect, of which 0 answered wrongly)",
        "  single-session-user: 0.0% (0 correct, 2 incorrect, of which 1 answered wrongly)",
    ]
    assert "(turns kept)" in printed[4]


def test_a_run_resumes_but_not_in_the_other_mode(command, written, asked):
    arguments = ["longmemeval", written(SET), "--out", "out"]
    command(*arguments, "--limit", 2)
    assert "which has 2 answers" in command(*arguments).stderr
    assert [call["text"] for call in asked] == [one["question"] for one in SET]
    with pytest.raises(MemtuiError, match="differs in its reader"):
        command(*arguments, "--kept")
    assert "not both" in command(*arguments, "--kept", "--baseline").stderr
    written([HOME | {"question_date": APRIL}, *SET[1:]])
    with pytest.raises(MemtuiError, match="differs in its questions"):
        command(*arguments)


def test_the_baseline_sees_roles_and_dates_and_runs_compare_and_a_model_can_judge(
    command, written, asked, server
):
    path = written([HOME, SET[3]])
    command("longmemeval", path, "--out", "ours")
    server.reply = lambda prompt: "I don't know."
    command("longmemeval", path, "--out", "alone", "--baseline", "--base-url", server.url)
    prompt = server.requests[0]["messages"][-1]["content"]
    assert prompt.startswith(
        "Conversation of Monday 2023-03-06 09:15:\nuser: I live in Ghent.\n"
        "Conversation of Tuesday 2023-04-11 18:40:\nuser: I live in Porto.\nassistant: Ada lives in Oslo.\n\n"
        "It is now Saturday 2023-05-20 12:00"
    )
    compared = json.loads(command("compare", "ours", "alone", "--json").stdout)
    assert [[one["id"] for one in compared[side]] for side in ("Better", "Worse")] == [["ada_abs"], ["home"]]
    assert (compared["First"]["Wrong"], compared["Second"]["Wrong"]) == (1, 0)
    server.reply = lambda prompt: "No."
    judged = command("judge", "ours", "--judge", "model", "--base-url", server.url, "--json")
    assert json.loads(judged.stdout)["Wrong"] == 2
    assert '"expected": "I don\'t know", "actual": "Porto"' in server.requests[-1]["messages"][-1]["content"]


def test_empty_turns_are_left_out_and_a_repeated_session_is_imported_twice(command, written, asked):
    tea = chat("I like tea \ud83d", " ", "")
    sessions = [(MARCH, tea), (MARCH, []), (APRIL, tea)]
    command("longmemeval", written([question("a", "Tea?", "Yes", sessions), question("b", "Tea?", "No", [])]))
    texts = [[message[:3] for message in call["messages"]] for call in asked]
    assert texts == [[(1, "user", "I like tea \ufffd"), (2, "user", "I like tea \ufffd")], []]


@pytest.mark.parametrize(
    ("flags", "turns", "warning"),
    [
        (["--kept"], chat("z" * (MAX_CHARACTERS + 1)), "The text has 100,001 characters"),
        ([], chat("Hello.", "<think>Only this.</think>"), "Of a history's 2 turns, 1 were imported."),
    ],
)
def test_a_turn_that_is_not_stored_is_a_warning(command, written, asked, flags, turns, warning):
    done = command("longmemeval", written([question("a", "Where?", "Porto", [(MARCH, turns)])]), *flags)
    assert f"Warning: {warning}" in done.stderr and "100.0%" in done.stdout


def test_a_refused_question_has_no_answer_and_the_run_goes_on(command, written):
    done = command("longmemeval", written([question("a", "z" * 100_001, "Porto", []), HOME]), "--kept")
    assert "(1 correct, 1 incorrect, of which 0 answered wrongly)" in done.stdout


@pytest.mark.parametrize(
    ("question_date", "session_date", "time"),
    [
        (MAY, "2023/05/20 (Sat) 21:30", (21, 30)),
        ("2023/5/20", "2023/05/20 (Sat) 08:05", (8, 5)),
        (MAY, "2023/05/20 (Sat) 08:05", (12, 0)),
        (MAY, "2023/05/21 (Sun) 08:05", (12, 0)),
    ],
)
def test_a_question_follows_the_sessions_of_its_own_day(written, question_date, session_date, time):
    record = question("a", "Tea?", "Yes", [(session_date, chat("Tea."))]) | {"question_date": question_date}
    ((turn, asked),) = longmemeval.read(written([record])).episodes
    assert (turn.text, asked.time) == ("Tea.", moment(2023, 5, 20, *time))


def test_an_answer_may_be_a_number(written):
    exam = longmemeval.read(written([question(f"q{n}", "How many?", n, []) for n in (0, 2.5)]))
    assert [expected.output for expected in exam.key.values()] == ["0", "2.5"]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("[]", "no question"),
        (json.dumps([HOME], indent=1).replace('"answer":', '"answer"'), "damaged .* at line 6"),
        (json.dumps([HOME])[:-1], "cut off at line 1"),
        ([HOME, 7], "question 2: it is not a JSON object"),
        ([{"qa": []}], "question 1, question_id: Field required"),
        ([HOME, HOME], "question 2: an earlier one has the id “home”"),
        ([HOME | {"answer": " "}], "question 1, answer: .* at least 1"),
        ([HOME | {"answer": True}], "question 1, answer: Input should be a valid string"),
        ([HOME | {"question_date": "05/06/2023"}], "question_date: “05/06/2023” is not a date like"),
        ([HOME | {"question_date": "0001/01/01"}], "question_date: “0001/01/01” is not a date like"),
        ([HOME | {"haystack_dates": [MAY, "2023/02/30"]}], "haystack_dates.1: “2023/02/30” is not a date"),
        ([HOME | {"haystack_dates": [MAY]}], "haystack_dates has 1 and haystack_sessions has 2"),
        ([HOME | {"haystack_sessions": [[], ["Hi"]]}], "haystack_sessions.1.0: Input should be an object"),
        ([HOME | {"haystack_sessions": [[{"role": "cook"}], []]}], "haystack_sessions.0.0.role: Input"),
    ],
)
def test_a_bad_file_names_the_place(written, content, fault):
    with pytest.raises(MemtuiError, match=rf"set\.json.*{fault}"):
        running.read_exam("longmemeval", written(content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(MemtuiError, match=r"gone\.json: No such file"):
        longmemeval.read(tmp_path / "gone.json")


TWO_COUNTS = "40 days. 41 days (with both ends) is also acceptable."


@pytest.mark.parametrize(
    ("text", "expected", "answer", "is_right"),
    [
        ("Where?", "I don't know", None, True),
        ("Where?", "I don't know", "Porto", False),
        ("Where?", "Porto", None, False),
        ("Where?", "Porto", "You live in porto.", True),
        ("Where?", "Porto", "We drove past Porto, Braga and Faro on one long, hot trip", False),
        ("What?", "Ada's red canoes", "a canoe of Ada", True),
        ("What?", "a red canoe", "a blue canoe", False),
        ("Where?", "Harbour Music School (HMS)", "the harbour school", True),
        ("What colour is my new canoe?", "My new canoe is red", "red", True),
        ("What colour is my new canoe?", "My new canoe is red", "your new canoe is blue", False),
        ("Was the oak desk or the lamp first?", "Buying the oak desk", "the oak desk", True),
        ("Was the oak desk or the lamp first?", "The oak desk", "the lamp", False),
        ("How many hives?", "3", "three hives", True),
        ("How many hives?", "3", "13", False),
        ("How many hives do I own?", "I own twenty-one hives.", "21", True),
        ("How long?", "2 hours 10 minutes", "2 hours 15 minutes", False),
        ("How long?", "2 weeks", "2 days", False),
        ("How much?", "$1,250.50", "1250.5 dollars", True),
        ("When?", "7:00 AM", "7am", True),
        ("When?", "7:00 AM", "7 pm", False),
        ("When?", "May 3rd", "3 May 2023", True),
        ("How many days?", TWO_COUNTS, "40", True),
        ("How many days?", TWO_COUNTS, "41 days", True),
        ("How many days?", TWO_COUNTS, "42 days", False),
        ("Did I?", "No, you stayed home.", "no", True),
        ("Did I?", "Yes", "no", False),
        ("Who?", "No one", "no", False),
    ],
)
def test_the_rule(text, expected, answer, is_right):
    assert longmemeval_rule.is_right(text, expected, answer) == is_right


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("Sixteen, sixty-six or sixty sevens", "16, 66 or 60 sevens"),
        ("a hundred and five", "105"),
        ("two thousand three hundred", "2300"),
        ("one and two", "1 and 2"),
        ("someone often", "someone often"),
        ("1,000,000 and 10.00 on the 22nd", "1000000 and 10 on the 22"),
    ],
)
def test_numbers_are_written_one_way(text, digits):
    assert in_digits(text) == digits

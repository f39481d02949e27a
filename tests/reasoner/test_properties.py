"""What holds for any inputs."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ona import Budget
from tests.reasoner.support import told

FORMS = [
    *("<{0} --> {1}>",) * 4,
    "<{0} <-> {1}>",
    "<({0} * {1}) --> {2}>",
    "<{0} --> ({1} & {2})>",
    "<<$1 --> {0}> ==> <$1 --> {1}>>",
    "<<$1 --> {0}> ==> (! <$1 --> {1}>)>",
    "<(<$1 --> {0}> && <$1 --> {1}>) ==> <$1 --> {2}>>",
    "(<{0} --> {1}> || <{0} --> {2}>)",
]
QUESTIONS = [
    "<a --> b>",
    "<b --> ?x>",
    "<?x --> c>",
    "<a <-> c>",
    "<(a * ?x) --> d>",
    "<<$1 --> a> ==> <$1 --> d>>",
]
ABOUT_EVENTS = [
    "<?x =/> <a --> b>>",
    "<(?x &/ ^go) =/> ?y>",
    "<a --> ?x>? :|:",
    "<?x --> b>? :\\:",
    "?x? :/:",
]
BUDGET = Budget(goals=150)

names = st.permutations("abcd")
truths = st.sampled_from(["", "", " {0 0.9}", " {0.7 0.6}", " {1 0.99}"])
beliefs = st.builds(
    lambda form, n, truth: f"{form.format(*n)}.{truth}", st.sampled_from(FORMS), names, truths
)
happenings = st.builds(lambda n, truth: f"<{n[0]} --> {n[1]}>. :|:{truth}", names, truths) | st.just(
    "^go. :|:"
)
links = names.map(lambda n: f"<(<$1 --> {n[0]}> &/ ^go) =/> <$1 --> {n[1]}>>.")


def answers(nar, questions, ids=None):
    """All there is to tell about the answers, with each evidence id as its place among `ids`."""

    def described(belief):
        evidence = sorted(ids.index(number) for number in belief.evidence)
        premises = [described(premise) for premise in belief.premises]
        return belief.statement.text, belief.truth, belief.time, belief.rule, evidence, premises

    found = [nar.ask(question) for question in questions]
    return [([described(belief) for belief in one.beliefs], one.is_complete) for one in found]


@pytest.mark.parametrize(
    ("inputs", "questions"), [(beliefs, QUESTIONS), (beliefs | happenings | happenings | links, ABOUT_EVENTS)]
)
@settings(max_examples=40)
@given(data=st.data())
def test_after_a_retraction_it_is_as_if_the_input_was_never_given(inputs, questions, data):
    lines = data.draw(st.lists(inputs, min_size=4, max_size=10))
    ids = list(range(1, len(lines) + 1))
    withdrawn = data.draw(st.lists(st.sampled_from(ids), min_size=1, max_size=3, unique=True))
    nar = told(*lines, budget=BUDGET)
    for number in withdrawn:
        answers(nar, questions[:1], ids)
        assert nar.retract(number)
        assert not nar.retract(number)
    # Time passes all the same.
    fresh = told(*(1 if n in withdrawn else line for n, line in zip(ids, lines, strict=True)), budget=BUDGET)
    kept = [number for number in ids if number not in withdrawn]
    assert answers(nar, questions, kept) == answers(fresh, questions, ids)


def check_derivation(belief, lines):
    assert 0 <= belief.truth.frequency <= 1
    assert 0 < belief.truth.confidence <= 0.99
    if not belief.premises:
        (number,) = belief.evidence
        assert belief.rule == "input"
        assert lines[number - 1].startswith(f"{belief.statement}.")
        return
    counted = [number for premise in belief.premises for number in premise.evidence]
    assert set(counted) == belief.evidence
    if len(counted) > len(belief.evidence):
        assert (belief.rule in ("deduction", "conjunction"), belief.is_guess, belief.time) == (
            True,
            False,
            None,
        )
    if belief.rule != "revision":
        assert belief.truth.confidence <= min(premise.truth.confidence for premise in belief.premises)
    for premise in belief.premises:
        check_derivation(premise, lines)


@settings(max_examples=40)
@given(st.lists(beliefs | happenings | links, min_size=5, max_size=12))
def test_every_answer_is_a_derivation_from_inputs_that_only_firm_steps_share(lines):
    nar = told(*lines, budget=BUDGET)
    for question in QUESTIONS + ABOUT_EVENTS:
        for belief in nar.ask(question).beliefs:
            check_derivation(belief, lines)


@settings(max_examples=20)
@given(st.lists(beliefs | happenings, min_size=3, max_size=8))
def test_earlier_questions_change_no_answer(lines):
    curious, ids = told(budget=BUDGET), list(range(1, len(lines) + 1))
    for line in lines:
        curious.tell(line)
        answers(curious, QUESTIONS[:2], ids)
    assert answers(curious, QUESTIONS, ids) == answers(told(*lines, budget=BUDGET), QUESTIONS, ids)

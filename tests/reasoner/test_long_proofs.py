"""Proofs in which one input serves more than once."""

import pytest

from ona.beliefs import Belief, judgement
from ona.narsese import parse_sentence, parse_term
from ona.reasoner import Reasoner
from tests.reasoner.support import Awaited, near, value

SPREADING = "<(<#1 --> [wet]> && <(#1 * $1) --> feed>) ==> <$1 --> [wet]>>"
POOLS = ["<p0 --> [wet]>", *(f"<(p{i} * p{i + 1}) --> feed>" for i in range(8))]


async def firm(lines, question):
    return (await Reasoner(Awaited(*lines)).ask(parse_term(question), guess=False)).best


def ladder(rungs):
    """Both statements of each rung need both of the rung below."""
    return ["a0", "b0", *(f"<(a{i} && b{i}) ==> {side}{i + 1}>" for i in range(rungs) for side in "ab")]


async def test_one_implication_serves_for_several_things_and_counts_once():
    belief = await firm([SPREADING, *POOLS], "<p8 --> [wet]>")
    assert (value(belief), belief.evidence) == (near(1, 0.9**10), set(range(1, 11)))


async def test_each_use_of_an_implication_with_exceptions_lowers_the_frequency():
    belief = await firm([f"{SPREADING}. {{0.9 0.9}}", *POOLS], "<p2 --> [wet]>")
    assert belief.truth.frequency == pytest.approx(0.81)


async def test_two_conditions_may_rest_on_one_fact():
    lines = ["iced", "<iced ==> slippery>", "<iced ==> (! open)>", "<(slippery && (! open)) ==> (! safe)>"]
    assert value(await firm(lines, "safe")) == near(0, 0.9**4)


async def test_both_arguments_of_a_relation_may_rest_on_one_link():
    lines = ["<(metal * metal) --> scratch>", "<steel --> metal>", "<key --> steel>", "<lock --> steel>"]
    assert value(await firm(lines, "<(key * lock) --> scratch>")) == near(1, 0.9**4)


async def test_confidence_falls_with_the_number_of_inputs_and_not_of_branches():
    assert value(await firm(ladder(8), "a8")) == near(1, 0.9**17)


async def test_a_proof_that_is_too_large_to_write_out_is_given_up():
    assert await firm(ladder(14), "a14") is None


async def test_revision_at_every_step_of_a_branching_proof_ends():
    hints = [f"{side}{i}. {{1 0.3}}" for i in range(1, 7) for side in "ab"]
    assert (await firm([*ladder(7), *hints, *ladder(7)], "a7")).truth.frequency == 1


async def test_no_statement_supports_itself():
    lines = ["<<($1 * $2) --> touch> ==> <($2 * $1) --> touch>>", "<(a * b) --> touch>"]
    assert (await firm(lines, "<(a * b) --> touch>")).rule == "input"
    assert (await firm(lines, "<(b * a) --> touch>")).height == 1


async def test_proofs_that_share_an_input_are_not_pooled():
    lines = ["a", "<a ==> b>", "<a ==> d>", "<(a && b) ==> c>", "<(a && d) ==> c>"]
    assert (await firm(lines, "c")).truth.confidence == pytest.approx(0.9**3)


@pytest.mark.parametrize(("known", "following"), [("a", []), ("a b", []), ("a b c", ["d"])])
async def test_going_forward_gives_the_conclusion_of_a_rule_and_nothing_halfway(known, following):
    rule = "<((a && b) && c) ==> d>"
    reasoner = Reasoner(Awaited(rule, "<(e && f) ==> c>", *known.split()))
    found = await reasoner.consequences(Belief(*judgement(parse_sentence(rule)), frozenset({1})))
    assert sorted({one.statement.text for one in found}) == following

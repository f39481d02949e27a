import pytest
from hypothesis import given
from hypothesis import strategies as st

from ona.beliefs import Belief, judgement
from ona.index import InputTable, filing_keys, lookup_keys
from ona.narsese import parse_sentence, parse_term
from ona.reasoner import Reasoner
from ona.terms import atom, compound
from ona.variables import opened, unify


def told(*lines, **options):
    table = InputTable()
    for number, line in enumerate(lines, start=1):
        table.add(Belief(*judgement(parse_sentence(line)), frozenset({number})))
    return Reasoner(table, **options)


async def answers(reasoner, question):
    return (await reasoner.ask(parse_term(question))).beliefs


def weak(weight):
    return weight / (weight + 1)


FIRST, SECOND = ". {0.8 0.9}", ". {0.6 0.7}"
DEDUCED = ("deduction", 0.48, 0.48 * 0.63)
INDUCED = ("induction", 0.8, weak(0.6 * 0.63))
ABDUCED = ("abduction", 0.6, weak(0.8 * 0.63))


@pytest.mark.parametrize(
    ("first", "second", "question", "expected"),
    [
        ("<a --> b>", "<a --> b>", "<a --> b>", ("revision", (7.2 + 1.4) / (9 + 7 / 3), weak(9 + 7 / 3))),
        ("<s --> m>", "<m --> p>", "<s --> p>", DEDUCED),
        ("<a --> b>", "<a --> c>", "<c --> b>", INDUCED),
        ("<a --> c>", "<b --> c>", "<b --> a>", ABDUCED),
        ("<s --> m>", "<(m * x) --> r>", "<(s * x) --> r>", DEDUCED),
        ("<s --> m>", "<(x * m) --> r>", "<(x * s) --> r>", DEDUCED),
        ("<(a * x) --> r>", "<a --> c>", "<(c * x) --> r>", INDUCED),
        ("<(x * a) --> r>", "<a --> c>", "<(x * c) --> r>", INDUCED),
        ("<(a * x) --> r>", "<(b * x) --> r>", "<b --> a>", ABDUCED),
        ("<(x * a) --> r>", "<(x * b) --> r>", "<b --> a>", ABDUCED),
        ("<s ==> m>", "<m ==> p>", "<s ==> p>", DEDUCED),
        ("<a ==> b>", "<a ==> c>", "<c ==> b>", INDUCED),
        ("<a ==> c>", "<b ==> c>", "<b ==> a>", ABDUCED),
        ("rain", "<rain ==> wet>", "wet", DEDUCED),
        ("<rain ==> wet>", "wet", "rain", ABDUCED),
        ("<t --> a>", "<<$x --> a> ==> <$x --> b>>", "<t --> b>", DEDUCED),
        ("<t --> a>", "<<$x --> a> ==> (! <$x --> b>)>", "<t --> b>", ("deduction", 0.52, 0.48 * 0.63)),
        (
            "<<$x --> a> ==> <$x --> b>>",
            "<<$y --> b> ==> <$y --> c>>",
            "<<$z --> a> ==> <$z --> c>>",
            DEDUCED,
        ),
        ("a", "b", "(a && b)", ("conjunction", 0.48, 0.63)),
    ],
)
async def test_each_rule_gives_the_textbook_truth(first, second, question, expected):
    (belief,) = await answers(told(first + FIRST, second + SECOND), question)
    assert (belief.rule, belief.truth.frequency, belief.truth.confidence) == pytest.approx(expected)
    assert belief.evidence == {1, 2}


async def test_a_negation_is_evidence_against():
    reasoner = told("<a --> b>.", "(! <a --> b>). {1 0.5}")
    assert (await answers(reasoner, "<a --> b>"))[0].truth.frequency == pytest.approx(0.9)
    assert (await answers(reasoner, "(! <a --> b>)"))[0].truth.frequency == pytest.approx(0.1)


async def test_evidence_is_exact_past_ten_and_confidence_is_capped():
    (belief,) = await answers(told(*["<a --> b>."] * 30), "<a --> b>")
    assert belief.evidence == set(range(1, 31))
    assert belief.truth.confidence == 0.99


async def test_independent_derivations_are_pooled_and_overlapping_ones_are_not():
    diamond = ["<a --> b>.", "<b --> d>.", "<a --> c>.", "<c --> d>."]
    assert (await answers(told(*diamond), "<a --> d>"))[0].truth.confidence == pytest.approx(
        weak(2 * 0.81 / 0.19)
    )
    shared = ["<a --> b>.", "<b --> d>.", "<<$1 --> b> ==> <$1 --> d>>."]
    assert (await answers(told(*shared), "<a --> d>"))[0].truth.confidence == pytest.approx(0.81)


async def test_a_cycle_does_not_feed_itself():
    (belief,) = await answers(told("<a --> b>.", "<b --> c>.", "<c --> a>."), "<a --> b>")
    assert (belief.truth.confidence, belief.evidence) == (0.9, {1})


async def test_a_chain_is_found_among_other_beliefs():
    links = [f"<n{i} --> n{i + 1}>." for i in (3, 0, 4, 1, 2)]
    noise = [f"<x{i} --> y{i % 50}>." for i in range(2000)]
    found = await told(*links, *noise).ask(parse_term("<n0 --> n5>"))
    assert found.beliefs[0].truth.confidence == pytest.approx(0.9**5)
    assert found.is_complete


async def test_a_specific_exception_beats_an_inherited_rule():
    rules = ["<p --> emu>.", "<emu --> bird>.", "<bird --> [fly]>.", "<<$1 --> emu> ==> (! <$1 --> [fly]>)>."]
    (belief,) = await answers(told(*rules), "<p --> [fly]>")
    assert (belief.truth.frequency, belief.truth.confidence) == pytest.approx((0, 0.81))


async def test_nothing_follows_from_a_membership_that_is_mostly_denied():
    assert await answers(told("<t --> a>. {0.2 0.9}", "<<$1 --> a> ==> (! <$1 --> b>)>."), "<t --> b>") == []


async def test_a_condition_may_have_two_parts():
    rule = "<(<$1 --> a> && <$1 --> b>) ==> <$1 --> c>>."
    assert (await answers(told(rule, "<t --> a>.", "<t --> b>."), "<t --> c>"))[0].evidence == {1, 2, 3}


async def test_guesses_do_not_dilute_what_is_known():
    (belief,) = await answers(told("<a --> c>.", "<b --> c>.", "<b --> a>."), "<b --> a>")
    assert belief.evidence == {3}


async def test_open_questions_are_ranked_by_expectation():
    found = await answers(told("<t --> cat>.", "<cat --> pet>.", "<t --> dog>. {0 0.9}"), "<t --> ?x>")
    assert [belief.statement.text for belief in found] == ["<t --> cat>", "<t --> pet>", "<t --> dog>"]


async def test_a_spent_budget_is_reported_and_direct_answers_survive():
    reasoner = told("<a --> b>.", "<b --> c>.", "<c --> d>.", max_goals=1)
    found = await reasoner.ask(parse_term("<a --> ?x>"))
    assert not found.is_complete
    assert found.beliefs[0].statement.text == "<a --> b>"


def statements(*names):
    leaves = st.sampled_from(names).map(atom)
    side = leaves | st.builds(compound, st.just("*"), leaves, leaves)
    simple = st.builds(compound, st.just("-->"), side, leaves)
    clause = simple | st.builds(compound, st.just("!"), simple)
    return simple | st.builds(compound, st.just("==>"), clause | leaves, clause | leaves)


@given(st.lists(statements("a", "b", "$1"), min_size=20, max_size=20), statements("a", "b", "?1", "?2"))
def test_the_index_finds_whatever_matches(stored, pattern):
    for statement in stored:
        if unify(pattern, opened(statement, "s"), {}) is not None:
            assert filing_keys(statement) & set(lookup_keys(pattern)), statement

import doctest
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ona import Answers, Budget, Nar, NarseseError, index_keys
from ona.keys import filing_keys, lookup_keys
from ona.narsese import parse_term
from ona.ranking import Index
from ona.readings import readings
from ona.reasoner import Reasoner
from ona.terms import atom, compound
from ona.variables import opened, unify
from tests.reasoner.support import Awaited, best, near, told, value, weak


def test_revision_pools_evidence_and_a_negation_is_evidence_against():
    nar = told("<a --> b>.", "(! <a --> b>). {1 0.5}")
    assert value(best(nar, "<a --> b>")) == near(0.9, weak(10))


def test_evidence_is_exact_past_ten_and_confidence_is_capped():
    belief = best(told(*["<a --> b>."] * 30), "<a --> b>")
    assert (belief.evidence, belief.truth.confidence) == (set(range(1, 31)), 0.99)


def test_independent_derivations_are_pooled_and_overlapping_ones_are_not():
    diamond = told("<a --> b>.", "<b --> d>.", "<a --> c>.", "<c --> d>.")
    assert value(best(diamond, "<a --> d>")) == near(1, weak(2 * 0.81 / 0.19))
    shared = told("<a --> b>.", "<b --> d>.", "<<$1 --> b> ==> <$1 --> d>>.")
    assert value(best(shared, "<a --> d>")) == near(1, 0.81)


def test_a_cycle_does_not_feed_itself():
    belief = best(told("<a --> b>.", "<b --> c>.", "<c --> a>."), "<a --> b>")
    assert (belief.truth.confidence, belief.evidence) == (0.9, {1})


def test_a_premise_gives_up_the_evidence_that_the_other_one_needs():
    rule = "<(<#1 --> ill> && <(#1 * $1) --> meet>) ==> <$1 --> ill>>."
    nar = told(rule, "<a --> ill>.", "<b --> ill>.", "<(a * b) --> meet>.", "<(b * c) --> meet>.")
    assert best(nar, "<b --> ill>").evidence == {1, 2, 3, 4}
    assert best(nar, "<c --> ill>").evidence == {1, 3, 5}


def test_a_specific_exception_beats_an_inherited_rule():
    nar = told("<p --> emu>", "<emu --> bird>", "<bird --> flier>", "<<$1 --> emu> ==> (! <$1 --> flier>)>")
    assert value(best(nar, "<p --> flier>")) == near(0, 0.81)


def test_a_premise_is_settled_before_it_is_used():
    nar = told("<t --> a>", "<t --> b>", "<b --> a>", "(! <t --> a>)", "<<t --> a> ==> c>")
    weight = 18 + 0.81 / 0.19
    assert value(best(nar, "<t --> a>")) == near(1 - 9 / weight, weak(weight))
    assert best(nar, "c").truth.frequency == pytest.approx(1 - 9 / weight)


def test_guesses_do_not_dilute_what_is_known():
    assert best(told("<a --> c>.", "<b --> c>.", "<b --> a>."), "<b --> a>").evidence == {3}


def test_many_examples_outweigh_one_hesitant_remark():
    examples = [line for i in range(20) for line in (f"<s{i} --> swan>", f"<s{i} --> [white]>")]
    belief = best(told(*examples, "<swan --> [white]>. {0 0.05}"), "<swan --> [white]>")
    weight = 20 * 0.81 + 0.05 / 0.95
    assert value(belief) == near(20 * 0.81 / weight, weak(weight))


def test_a_guess_answers_an_open_question_before_a_denial_does():
    nar = told("(! <bob --> cat>)", "<cat --> [furry]>", "<tom --> [furry]>")
    assert best(nar, "<?who --> cat>").statement.text == "<tom --> cat>"


def test_guessing_does_not_list_a_large_kind():
    nar = told(*(f"<x{i} --> kind>" for i in range(300)), "<(kind * food) --> like>")
    assert nar.ask("<x1 --> other>") == Answers([], is_complete=True)


def test_a_small_memory_is_searched_to_the_end():
    assert told("<(r /1 b) --> k>").ask("<a --> k>").is_complete


def test_a_wide_set_is_read_as_far_as_the_limit_and_the_rest_is_reported():
    nar = told(f"<{{{' '.join(f'm{i}' for i in range(1500))}}} --> c>")
    assert value(best(nar, "<{m900} --> c>")) == near(1, 0.81)
    assert nar.ask("<{m1400} --> c>") == Answers([], is_complete=False)
    assert not nar.ask("<?x --> c>").is_complete


def test_a_long_chain_of_variables_is_followed():
    names = [f"${chr(0x4E00 + i)}" for i in range(1500)]
    nar = told(f"<x ==> <((*,{' '.join(names[:-1])}) * (*,{' '.join(names[1:])})) --> r>>", "x")
    assert nar.ask("<(?x * ?x) --> r>").beliefs == []


def test_open_questions_are_ranked_by_expectation():
    found = told("<t --> cat>.", "<cat --> pet>.", "<t --> dog>. {0 0.9}").ask("<t --> ?x>").beliefs
    assert [belief.statement.text for belief in found] == ["<t --> cat>", "<t --> pet>", "<t --> dog>"]


def test_the_best_of_more_answers_than_can_be_read_is_found():
    nar = told("<old --> kind>. {1 0.95}", *(f"<x{i} --> kind>." for i in range(600)))
    answers = nar.ask("<?x --> kind>")
    assert (answers.best.statement.text, answers.is_complete) == ("<old --> kind>", False)


@pytest.mark.parametrize("copula", ["-->", "==>"])
@pytest.mark.parametrize("links", [3, 5, 20])
def test_a_chain_is_found_through_terms_that_many_beliefs_share(copula, links):
    lines = [f"<n{i} {copula} n{i + 1}>." for i in range(links)]
    lines += [f"<x{i} {copula} n1>." for i in range(400)] + [f"<n1 {copula} y{i}>." for i in range(400)]
    random.Random(links).shuffle(lines)
    answers = told(*lines).ask(f"<n0 {copula} n{links}>")
    assert value(answers.best) == near(1, 0.9**links)
    assert answers.is_complete or links > 5


@pytest.mark.parametrize("budget", [Budget(goals=1), Budget(depth=1), Budget(matches=1)])
def test_a_spent_budget_is_reported_and_direct_answers_survive(budget):
    answers = told("<a --> b>.", "<b --> c>.", "<c --> d>.", budget=budget).ask("<a --> ?x>")
    assert (answers.best.statement.text, answers.is_complete) == ("<a --> b>", False)


@pytest.mark.parametrize("growth", ["(f * $1)", "($1 * $1)"])
@pytest.mark.parametrize("rule", ["<<$1 --> a> ==> <{} --> a>>", "<<{} --> a> ==> <$1 --> a>>"])
def test_a_rule_that_feeds_on_itself_ends(rule, growth):
    nar = told(rule.format(growth), "<z --> a>", budget=Budget(goals=200))
    assert best(nar, "<?x --> a>").statement.text == best(nar, "<z --> a>").statement.text == "<z --> a>"


def test_atoms_are_unlimited_and_in_any_script():
    nar = told(*(f"<猫{i} --> حيوان>" for i in range(1000)), "<حيوان --> живое>")
    assert value(best(nar, "<猫3 --> живое>")) == near(1, 0.81)


def test_quantities_in_a_space_are_similar_by_their_distance():
    nar = told("<room --> [heat_0.75]>", "<cellar --> [cold_0.75]>")
    nar.add_space("heat")
    assert value(best(nar, "<room --> [heat_0.5]>")) == near(1, 0.75 * 0.81)
    assert value(best(nar, "<heat_0.1 <-> heat_0.3>")) == near(0.8, 0.9)
    assert value(best(nar, "<room --> [heat_0.750]>")) == near(1, 0.81)
    assert best(nar, "<room --> [heat_2]>") is None
    assert best(nar, "<cellar --> [cold_0.5]>") is None


class Shelf:
    """A source that counts what it hands out."""

    def __init__(self, lines):
        self.lines = {-number: line for number, line in enumerate(lines, start=1)}
        self.keys = {number: index_keys(line) for number, line in self.lines.items()}
        self.read = set()

    def __call__(self, key, limit):
        found = [(number, line) for number, line in self.lines.items() if key in self.keys[number]][:limit]
        self.read |= set(found)
        return found


def test_a_source_is_read_on_demand_and_joins_what_is_told():
    shelf = Shelf([*(f"<x{i} --> y{i}>." for i in range(500)), "<cat --> pet>."])
    nar = told("<tom --> cat>.", source=shelf)
    assert shelf.read == set()
    assert best(nar, "<tom --> pet>").evidence == {1, -501}
    assert len(shelf.read) == 1
    del shelf.lines[-501]
    assert best(nar, "<tom --> pet>") is None


def test_repeated_rows_of_a_source_hide_no_others():
    shelf = Shelf([*["<tom --> cat>."] * 9, "<tom --> dog>.", "<dog --> pet>."])
    assert best(Nar(source=shelf), "<tom --> pet>").evidence == {-10, -11}
    assert len(best(Nar(source=shelf), "<tom --> cat>").evidence) == 9


@pytest.mark.parametrize(
    ("row", "error"), [((1, "a."), ValueError), ((-1, "a. :|:"), NarseseError), ((-1, "a?"), NarseseError)]
)
def test_a_source_that_breaks_its_contract_is_refused(row, error):
    with pytest.raises(error):
        Nar(source=lambda key, limit: [row]).ask("a")


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        (["<t --> a>. {0.2 0.9}", "<<$1 --> a> ==> (! <$1 --> b>)>."], "<t --> b>"),
        (["<a --> b>.", "<b --> c>."], "<c --> a>"),
        (["<a --> c>.", "<b --> c>."], "<?x --> a>"),
    ],
)
async def test_answers_for_people_leave_out_the_rash_ones(lines, question):
    assert told(*lines).ask(question).beliefs
    assert (await Reasoner(Awaited(*lines)).ask(parse_term(question))).beliefs == []


async def test_an_awaited_source_gives_the_same_answers():
    lines = ["<a <-> b>", "<b --> (c & d)>", "<<$1 --> d> ==> <($1 * e) --> r>>", "<f --> e>", "<g --> c>"]
    for question in ["<(a * f) --> r>", "<a --> ?x>", "<g --> b>"]:
        awaited = await Reasoner(Awaited(*lines)).ask(parse_term(question))
        assert awaited.beliefs
        assert repr(awaited.beliefs) == repr(told(*lines).ask(question).beliefs)


def statements(*names):
    def joined(operators, *parts):
        return st.builds(compound, st.sampled_from(operators.split()), *parts)

    leaves = st.sampled_from(names).map(atom)
    side = leaves | joined("* & /1 {", leaves, leaves) | joined("{", leaves)
    simple = joined("--> <->", side, side) | leaves
    clause = simple | joined("!", simple) | joined("&& &/ ==>", simple, simple)
    return simple | joined("&& || ==> <=> =/>", clause, clause)


@given(statements("a", "b", "^go", "$1"), st.randoms())
def test_the_index_finds_whatever_matches(stored, dice):
    def blanked(term, names):
        if dice.random() < 0.2 or term.text == "$1":
            return atom(f"?{next(names)}" if dice.random() < 0.7 else "c")
        return compound(term.operator, *(blanked(part, names) for part in term.parts)) if term.parts else term

    for statement in [stored, *(reading.statement for reading in readings(stored))]:
        for _ in range(10):
            pattern = blanked(statement, iter(range(100)))
            if unify(pattern, opened(statement), {}) is not None:
                assert filing_keys(stored) & set(lookup_keys(pattern)), pattern


def test_the_index_stays_in_order_through_many_changes():
    dice, index, ranks = random.Random(0), Index(), {}
    for turn in range(6000):
        name = f"a{dice.randrange(2500)}"
        if name in ranks and dice.random() < 0.4:
            index.drop(atom(name))
            del ranks[name]
        else:
            ranks[name] = (dice.random(), turn)
            index.put(atom(name), *ranks[name])
    assert index.top("*", 700) == sorted(ranks, key=ranks.get, reverse=True)[:700]


def test_the_examples_in_the_manual_work():
    manual = Path(__file__).parents[2] / "docs" / "reasoner.md"
    failed, attempted = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ona.narsese import NarseseError, parse_sentence, parse_term
from ona.terms import CONNECTORS, COPULAS, atom, compound
from ona.truth import Truth

atoms = st.sampled_from(["a", "cat_2", "猫", "a-b", "x_0.5", "$1", "#x", "?what", "^go", "it's"]).map(atom)
terms = st.recursive(
    atoms,
    lambda inner: st.one_of(
        st.builds(compound, st.sampled_from(sorted(COPULAS | CONNECTORS)), inner, inner),
        st.builds(compound, st.sampled_from(["!", "{", "["]), inner),
        st.builds(compound, st.sampled_from(["*", "{", "["]), inner, inner, inner),
    ),
)


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("<a-->b>", "<a --> b>"),
        ("(a --> b)", "<a --> b>"),
        ("<(*,a,b) --> r>", "<(a * b) --> r>"),
        ("<{a,b} --> [c d]>", "<{a b} --> [c d]>"),
        ("(--,<a --> b>)", "(! <a --> b>)"),
        ("(&&,a,b,c)", "((a && b) && c)"),
        ("<(a &/ <({SELF} * x) --> ^pick>) =/> b>", "<(a &/ <({SELF} * x) --> ^pick>) =/> b>"),
        ("<a --> (r /1 b)>", "<a --> (r /1 b)>"),
    ],
)
def test_terms_print_in_one_form(written, printed):
    assert parse_term(written).text == printed


@pytest.mark.parametrize(
    ("ending", "truth"),
    [
        ("", Truth(1, 0.9)),
        (".", Truth(1, 0.9)),
        (". {0.2 0.5}", Truth(0.2, 0.5)),
        (". %0.2;0.5%", Truth(0.2, 0.5)),
        (". %0%", Truth(0, 0.9)),
        (". :|: {0.0 0.999}", Truth(0, 0.999)),
    ],
)
def test_truth_values(ending, truth):
    assert parse_sentence("<a --> b>" + ending).truth == truth


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("<a --> >.", "expected a term at column 8"),
        ("<a b>.", "expected a copula such as --> at column 4"),
        ("<a --> b.", "expected > at column 9"),
        ("<a --> [b", r"expected \] at column 10"),
        ("<a --> b>. extra", "expected the end of the line at column 12"),
        ("<a --> b>. {2 0.9}", "frequency must be"),
        ("<a --> b>. {1 1}", "confidence above 0 and below 1"),
        ("(! a b).", "! cannot take 2 terms"),
        ("(" * 5000, "nest deeper than 40"),
        ("(&&" + ",a" * 2000 + ")", "nest deeper than 40"),
        ("a" * 10_001, "the limit is 10,000"),
        ("dt=2 <a --> b>.", "only a temporal implication"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_say_what_and_where(line, message):
    with pytest.raises(NarseseError, match=message):
        parse_sentence(line)


@given(terms)
def test_printing_and_parsing_round_trip(term):
    parsed = parse_term(term.text)
    assert (parsed.text, parsed.operator, parsed.parts) == (term.text, term.operator, term.parts)


@given(st.lists(st.sampled_from([*"<>(){}[],.?!%$ ab\0", *COPULAS, *CONNECTORS])).map("".join))
def test_any_text_is_refused_or_prints_to_something_that_parses(text):
    try:
        term = parse_sentence(text).term
    except NarseseError as error:
        assert "at column" in str(error)
    else:
        assert parse_term(term.text) == term

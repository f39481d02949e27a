"""Every rule, against truth values worked out by hand from premises of {0.8 0.9} and {0.6 0.7}."""

import pytest

from tests.reasoner.support import best, near, told, value, weak

DEDUCED = ("deduction", 0.48, 0.48 * 0.63)
DENIED = ("deduction", 0.52, 0.48 * 0.63)
INDUCED = ("induction", 0.8, weak(0.6 * 0.63))
ABDUCED = ("abduction", 0.6, weak(0.8 * 0.63))
EXEMPLIFIED = ("exemplification", 1, weak(0.48 * 0.63))
COMPARED = ("comparison", 0.48 / 0.92, weak(0.92 * 0.63))
ANALOGOUS = ("analogy", 0.48, 0.6 * 0.63)
BOTH = ("intersection", 0.48, 0.63)
EITHER = ("union", 0.92, 0.63)
FIRST_ONLY = ("difference", 0.32, 0.63)

SYLLOGISMS = [
    ("<s --> m>", "<m --> p>", "<s --> p>", DEDUCED),
    ("<a --> b>", "<a --> c>", "<c --> b>", INDUCED),
    ("<a --> c>", "<b --> c>", "<b --> a>", ABDUCED),
    ("<a --> b>", "<b --> c>", "<c --> a>", EXEMPLIFIED),
    ("<m --> s>", "<m --> p>", "<s <-> p>", COMPARED),
    ("<s --> m>", "<p --> m>", "<s <-> p>", COMPARED),
    ("<m --> p>", "<s <-> m>", "<s --> p>", ANALOGOUS),
    ("<s --> m>", "<m <-> p>", "<s --> p>", ANALOGOUS),
    ("<s <-> m>", "<m <-> p>", "<s <-> p>", ("resemblance", 0.48, 0.92 * 0.63)),
    ("<s --> p>", "<p --> s>", "<s <-> p>", BOTH),
]
ARGUMENTS = [
    ("<s --> m>", "<(m * x) --> r>", "<(s * x) --> r>", DEDUCED),
    ("<(m * x) --> r>", "<s <-> m>", "<(s * x) --> r>", ANALOGOUS),
    ("<(a * x) --> r>", "<a --> c>", "<(c * x) --> r>", INDUCED),
    ("<(a * x) --> r>", "<(b * x) --> r>", "<b --> a>", ABDUCED),
    ("<(a * x) --> r>", "<(b * x) --> r>", "<a <-> b>", COMPARED),
]


def rewritten(cases, *replacements):
    def rewrite(text):
        for old, new in replacements:
            text = text.replace(old, new)
        return text

    return [(*map(rewrite, case[:3]), case[3]) for case in cases]


PAIRS = [
    *SYLLOGISMS,
    *rewritten(SYLLOGISMS, ("-->", "==>"), ("<->", "<=>")),
    *ARGUMENTS,
    *rewritten(ARGUMENTS, *((f"({name} * x)", f"(x * {name})") for name in "abcms")),
    ("<m --> s>", "<m --> p>", "<m --> (s & p)>", BOTH),
    ("<m --> s>", "<m --> p>", "<m --> (s | p)>", EITHER),
    ("<m --> s>", "<m --> p>", "<m --> (s - p)>", FIRST_ONLY),
    ("<s --> m>", "<p --> m>", "<(s | p) --> m>", BOTH),
    ("<s --> m>", "<p --> m>", "<(s & p) --> m>", EITHER),
    ("<s --> m>", "<p --> m>", "<(s ~ p) --> m>", FIRST_ONLY),
    ("<{s} --> m>", "<{p} --> m>", "<{s p} --> m>", BOTH),
    ("<m --> [s]>", "<m --> [p]>", "<m --> [s p]>", BOTH),
    ("<[s] --> m>", "<[p] --> m>", "<[s p] --> m>", EITHER),
    ("<a --> c>", "<b --> d>", "<(a * b) --> (c * d)>", BOTH),
    ("a", "b", "(a && b)", ("conjunction", 0.48, 0.63)),
    ("a", "b", "(a || b)", ("disjunction", 0.92, 0.63)),
    ("<m ==> s>", "<m ==> p>", "<m ==> (s && p)>", BOTH),
    ("<m ==> s>", "<m ==> p>", "<m ==> (s || p)>", EITHER),
    ("<s ==> m>", "<p ==> m>", "<(s || p) ==> m>", BOTH),
    ("<s ==> m>", "<p ==> m>", "<(s && p) ==> m>", EITHER),
    ("rain", "<rain ==> wet>", "wet", DEDUCED),
    ("rain", "<rain ==> (! dry)>", "dry", DENIED),
    ("rain", "<rain <=> wet>", "wet", ANALOGOUS),
    ("rain", "<rain <=> (! dry)>", "dry", ("analogy", 0.52, 0.6 * 0.63)),
    ("<rain ==> wet>", "wet", "rain", ABDUCED),
    ("a", "<(a && b) ==> c>", "<b ==> c>", DEDUCED),
    ("b", "<(a && b) ==> c>", "<a ==> c>", DEDUCED),
    ("<(a && b) ==> c>", "<b ==> c>", "a", ABDUCED),
    ("<(a && b) ==> c>", "<a ==> c>", "b", ABDUCED),
    ("<s ==> b>", "<(a && b) ==> c>", "<(a && s) ==> c>", DEDUCED),
    ("<(a && b) ==> c>", "<b ==> s>", "<(a && s) ==> c>", INDUCED),
    ("<(a && b) ==> c>", "<(a && s) ==> c>", "<s ==> b>", ABDUCED),
    ("<(a && b) ==> c>", "c", "a", ("abduction", 0.6, 0.6 * 0.9 * weak(0.8 * 0.63))),
    ("<r --> (a * b)>", "<a --> c>", "<r --> (c * b)>", DEDUCED),
    ("<r --> (a * b)>", "<b --> c>", "<r --> (a * c)>", DEDUCED),
    ("wet", "<rain <=> wet>", "rain", ANALOGOUS),
    ("<m --> p>", "<m <-> s>", "<s --> p>", ANALOGOUS),
    ("<({a} * x) --> r>", "<({b} * x) --> r>", "<({a b} * x) --> r>", BOTH),
    ("<(x * a) --> r>", "<(x * b) --> r>", "<(x * (a & b)) --> r>", EITHER),
    ("<t --> b>", "<t --> a>", "<<$x --> a> ==> <$x --> ?what>>", INDUCED),
    ("<s =/> m>", "<m =/> p>", "<s =/> p>", DEDUCED),
    ("<t --> a>", "<<$x --> a> ==> <$x --> b>>", "<t --> b>", DEDUCED),
    ("<t --> a>", "<<#x --> a> ==> b>", "b", DEDUCED),
    ("<t --> a>", "<<$x --> a> ==> (! <$x --> b>)>", "<t --> b>", DENIED),
    ("<<$x --> a> ==> <$x --> b>>", "<<$y --> b> ==> <$y --> c>>", "<<$z --> a> ==> <$z --> c>>", DEDUCED),
    ("<t --> b>", "<t --> a>", "<<$x --> a> ==> <$x --> b>>", INDUCED),
    ("<(q * p) --> s>", "<(p * q) --> r>", "<<($a * $b) --> r> ==> <($b * $a) --> s>>", INDUCED),
    ("<t --> a>", "<t --> b>", "<<$x --> a> <=> <$x --> b>>", COMPARED),
    ("<t --> a>", "<t --> b>", "(<#x --> a> && <#x --> b>)", ("conjunction", 0.48, 0.63)),
    ("(<#x --> a> && <#x --> b>)", "<t --> a>", "<t --> b>", ("anonymous analogy", 0.48, 0.54 * weak(0.7))),
]


@pytest.mark.parametrize(("first", "second", "question", "expected"), PAIRS)
def test_two_premises(first, second, question, expected):
    belief = best(told(f"{first}. {{0.8 0.9}}", f"{second}. {{0.6 0.7}}"), question)
    assert (belief.rule, value(belief), belief.evidence) == (expected[0], near(*expected[1:]), {1, 2})


DECOMPOSED = [
    ("<m --> s>", "<m --> (s & p)>. {0 0.9}", "<m --> p>", 0),
    ("<m --> s>", "<m --> (p & s)>. {0 0.9}", "<m --> p>", 0),
    ("<m --> s>. {0 0.9}", "<m --> (s | p)>", "<m --> p>", 1),
    ("<m --> s>", "<m --> (s - p)>. {0 0.9}", "<m --> p>", 1),
    ("<m --> p>. {0 0.9}", "<m --> (s - p)>. {0 0.9}", "<m --> s>", 0),
    ("<s --> m>", "<(s | p) --> m>. {0 0.9}", "<p --> m>", 0),
    ("<s --> m>. {0 0.9}", "<(s & p) --> m>", "<p --> m>", 1),
    ("<s --> m>", "<(s ~ p) --> m>. {0 0.9}", "<p --> m>", 1),
    ("<p --> m>. {0 0.9}", "<(s ~ p) --> m>. {0 0.9}", "<s --> m>", 0),
    ("a", "(! (a && b))", "b", 0),
    ("(! a)", "(a || b)", "b", 1),
]


@pytest.mark.parametrize(("part", "whole", "question", "frequency"), DECOMPOSED)
def test_a_part_and_its_compound_settle_the_other_part(part, whole, question, frequency):
    belief = best(told(part, whole), question)
    is_turned_round = belief.premises[1].rule == "restatement"
    assert (belief.rule, value(belief)) == (
        "decomposition",
        near(frequency, 0.729 if is_turned_round else 0.81),
    )


def test_decomposition_of_a_doubtful_compound():
    belief = best(told("a. {0.8 0.9}", "(a && b). {0.1 0.7}"), "b")
    assert value(belief) == near(1 - 0.8 * 0.9, 0.8 * 0.9 * 0.63)


RESTATED, ENTAILED, EXCLUDED, REFUTED = (0.8, 0.81), (0.8, 0.8 * 0.81), (0.2, 0.8 * 0.81), (0.8, 0.2 * 0.81)
SINGLES = [
    ("<a <-> b>", "<b <-> a>", RESTATED),
    ("<a <=> b>", "<b <=> a>", RESTATED),
    ("<a <-> b>", "<a --> b>", ENTAILED),
    ("<a <=> b>", "<a ==> b>", ENTAILED),
    ("(a && b)", "(b && a)", RESTATED),
    ("<m --> (a & b)>", "<m --> (b & a)>", RESTATED),
    ("<m --> [b a]>", "<m --> [a b]>", RESTATED),
    ("<{a b c} --> m>", "<{c a b} --> m>", RESTATED),
    ("<(a * b) --> r>", "<a --> (r /1 b)>", RESTATED),
    ("<(a * b) --> r>", "<b --> (r /2 a)>", RESTATED),
    ("<a --> (r /1 b)>", "<(a * b) --> r>", RESTATED),
    ("<b --> (r /2 a)>", "<(a * b) --> r>", RESTATED),
    ("<r --> (a * b)>", "<(r \\1 b) --> a>", RESTATED),
    ("<r --> (a * b)>", "<(r \\2 a) --> b>", RESTATED),
    ("<(r \\1 b) --> a>", "<r --> (a * b)>", RESTATED),
    ("<(r \\2 a) --> b>", "<r --> (a * b)>", RESTATED),
    ("<s --> {p}>", "<s <-> {p}>", RESTATED),
    ("<{a} <-> {b}>", "<a <-> b>", RESTATED),
    ("<[a] <-> [b]>", "<a <-> b>", RESTATED),
    ("<a <-> b>", "<{a} <-> {b}>", RESTATED),
    ("<a <-> b>", "<[a] <-> [b]>", RESTATED),
    ("<a --> b>", "(! <a --> b>)", (0.2, 0.9)),
    ("<{a b c d} --> m>", "<{c} --> m>", ENTAILED),
    ("<m --> [a b c d]>", "<m --> [c]>", ENTAILED),
    ("<m --> (a & b)>", "<m --> a>", ENTAILED),
    ("<m --> (a & b)>", "<m --> b>", ENTAILED),
    ("<m --> (a | b)>", "<m --> b>", REFUTED),
    ("<m --> (a - b)>", "<m --> a>", ENTAILED),
    ("<m --> (a - b)>", "<m --> b>", EXCLUDED),
    ("<(a | b) --> m>", "<b --> m>", ENTAILED),
    ("<(a ~ b) --> m>", "<a --> m>", ENTAILED),
    ("<(a ~ b) --> m>", "<b --> m>", EXCLUDED),
    ("<(a * b) --> (c * d)>", "<b --> d>", ENTAILED),
    ("<({a b} * x) --> r>", "<({b} * x) --> r>", ENTAILED),
    ("<(x * (a | b)) --> r>", "<(x * a) --> r>", ENTAILED),
    ("(a && b)", "b", ENTAILED),
    ("(a && (! b))", "b", EXCLUDED),
    ("(a || b)", "a", REFUTED),
    ("<(a || b) ==> c>", "<b ==> c>", ENTAILED),
    ("<a ==> (b && c)>", "<a ==> c>", ENTAILED),
]


@pytest.mark.parametrize(("premise", "question", "expected"), SINGLES)
def test_one_premise(premise, question, expected):
    assert value(best(told(f"{premise}. {{0.8 0.9}}"), question)) == near(*expected)


@pytest.mark.parametrize(
    ("lines", "question", "confidence"),
    [
        (["<(<$1 --> a> && <$1 --> b>) ==> <$1 --> c>>", "<t --> a>", "<t --> b>"], "<t --> c>", 0.729),
        (["<<$1 --> a> ==> <<$1 --> b> ==> <$1 --> c>>>", "<t --> a>", "<t --> b>"], "<t --> c>", 0.729),
        (["<(a && b) ==> c>", "b", "c"], "a", weak(0.729)),
        (["<(a && b) ==> c>", "a", "c"], "b", weak(0.729)),
        (["<a ==> (b || c)>", "a", "(! b)"], "c", 0.9**4),
        (["<a ==> <b ==> <c ==> d>>>", "a", "b", "c"], "d", 0.9**5),
        (["<(c * d) --> r>", "<(a * b) --> r>", "<(b * a) --> s>"], "<(d * c) --> s>", 0.9 * weak(0.81)),
        (["<(a * x) --> r>", "<a --> c>", "<(b * x) --> r>"], "<b --> c>", 0.9 * weak(0.729)),
        (
            [f"<({p} * {q}) --> r>" for p, q in ("ab", "bc", "ac", "xy", "yz")],
            "<(x * z) --> r>",
            0.81 * weak(0.729),
        ),
        (["<(a || b) ==> c>", "b"], "c", 0.729),
        (["<(! a) ==> c>", "a. {0 0.9}"], "c", 0.81),
        (["<<$1 --> a> ==> <$1 --> (b & c)>>", "<t --> a>"], "<t --> c>", 0.729),
        (["<t --> a>", "<t --> b>", "<(a & b) --> c>", "<c --> d>"], "<t --> d>", 0.9**4),
        (["<t --> [a]>", "<t --> [b]>", "<[a b] --> c>"], "<t --> c>", 0.729),
        (["<(t * x) --> r>", "<(r /1 x) --> c>"], "<t --> c>", 0.729),
        (["<s --> (a | b)>", "<a --> p>", "<b --> p>"], "<s --> p>", 0.729),
        (["<a <-> b>", "<b --> c>", "<c --> d>", "<d <-> e>"], "<a --> e>", 0.9**4),
        (["<s --> m>", "<o --> n>", "<(m * n) --> r>"], "<(s * o) --> r>", 0.729),
        (
            [
                "<(<($1 * #1) --> parent> && <(#1 * $2) --> parent>) ==> <($1 * $2) --> elder>>",
                "<(a * b) --> parent>",
                "<(b * c) --> parent>",
                "<(x * y) --> parent>",
            ],
            "<(a * c) --> elder>",
            0.729,
        ),
    ],
)
def test_rules_work_together(lines, question, confidence):
    belief = best(told(*lines), question)
    assert (belief.statement.text, value(belief)) == (question, near(1, confidence))


def test_what_holds_of_some_thing_is_not_split_over_two():
    nar = told("(<#1 --> a> && <#1 --> b>)", "<s --> c>", "<t --> d>")
    assert best(nar, "<#1 --> a>") is None
    assert best(nar, "(<#1 --> c> && <#1 --> d>)") is None


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        (["<rain ==> <#1 --> [wet]>>", "rain"], "<tom --> [wet]>"),
        (["<<#1 --> thief> ==> alarm>", "alarm"], "<tom --> thief>"),
        (["<(<#1 --> ill> && <(#1 * $1) --> meet>) ==> <$1 --> ill>>", "<ann --> ill>"], "<tom --> ill>"),
        (["<<#1 --> thief> <=> alarm>", "(! <tom --> thief>)"], "alarm"),
        (["<#x --> cat>", "<#y --> dog>"], "(<#1 --> cat> && <#1 --> dog>)"),
        (["<a --> #x>", "<#y --> b>"], "<a --> b>"),
        (["<m ==> <#1 --> a>>", "<m ==> <#1 --> b>>"], "<m ==> (<#1 --> a> && <#1 --> b>)>"),
    ],
)
def test_some_thing_is_not_taken_for_a_particular_one(lines, question):
    assert best(told(*lines), question) is None

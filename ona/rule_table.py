"""The inference rules of NAL, as data. Learning from events and acting on goals are in their own modules."""

from ona import truth as t
from ona.rules import APPLYING, CHAIN, CONJECTURE, DETOUR, SYMMETRY, WEAK, Rule


def _syllogisms(to: str, like: str) -> list[Rule]:
    """The figures that inheritance and similarity share with implication and equivalence."""
    return [
        Rule("deduction", f"<S {to} M>, <M {to} P> |- <S {to} P>", t.deduction, CHAIN),
        Rule("analogy", f"<M {to} P>, <S {like} M> |- <S {to} P>", t.analogy, CHAIN, lead=1),
        Rule("analogy", f"<S {to} M>, <M {like} P> |- <S {to} P>", t.analogy, CHAIN, lead=1),
        Rule("resemblance", f"<S {like} M>, <M {like} P> |- <S {like} P>", t.resemblance, CHAIN),
        Rule("induction", f"<A {to} B>, <A {to} C> |- <C {to} B>", t.induction, WEAK, lead=1),
        Rule("abduction", f"<A {to} C>, <B {to} C> |- <B {to} A>", t.abduction, WEAK, lead=1),
        Rule("exemplification", f"<A {to} B>, <B {to} C> |- <C {to} A>", t.exemplification, WEAK),
        Rule("comparison", f"<M {to} S>, <M {to} P> |- <S {like} P>", t.comparison, WEAK),
        Rule("comparison", f"<S {to} M>, <P {to} M> |- <S {like} P>", t.comparison, WEAK),
        Rule("intersection", f"<S {to} P>, <P {to} S> |- <S {like} P>", t.intersection, DETOUR),
        Rule("entailment", f"<S {like} P> |- <S {to} P>", t.entailment, DETOUR),
    ]


def _relations(relation: str, image: str) -> list[Rule]:
    """The same figures for the argument of a relation that is marked _."""
    a, b, c, m, s = (relation.replace("_", argument) for argument in "ABCMS")
    either, both = (relation.replace("_", argument) for argument in ("(A | B)", "(A & B)"))
    return [
        Rule("deduction", f"<S --> M>, {m} |- {s}", t.deduction, CHAIN),
        Rule("analogy", f"{m}, <S <-> M> |- {s}", t.analogy, CHAIN, lead=1),
        Rule("induction", f"{a}, <A --> C> |- {c}", t.induction, WEAK, lead=1),
        Rule("abduction", f"{a}, {b} |- <B --> A>", t.abduction, WEAK, lead=1),
        Rule("comparison", f"{a}, {b} |- <A <-> B>", t.comparison, WEAK),
        Rule("intersection", f"{a}, {b} |- {either}", t.intersection),
        Rule("union", f"{a}, {b} |- {both}", t.union),
        Rule("deduction", f"{s}, <{image} --> P> |- <S --> P>", t.deduction, CONJECTURE),
    ]


def _conditions(conjunction: str) -> list[Rule]:
    """The figures for the part of a condition that is marked _."""
    a, b = (f"<{conjunction.replace('_', part)} ==> C>" for part in "AB")
    return [
        Rule("deduction", f"A, {a} |- <X ==> C>", t.deduction, APPLYING, lead=1),
        Rule("deduction", f"<B ==> A>, {a} |- {b}", t.deduction, APPLYING, lead=1),
        Rule("induction", f"{a}, <A ==> B> |- {b}", t.induction, WEAK, needs_inputs=True),
        Rule("abduction", f"{a}, {b} |- <B ==> A>", t.abduction, WEAK, needs_inputs=True),
        Rule("abduction", f"{a}, <X ==> C> |- A", t.abduction, WEAK, needs_inputs=True),
        Rule("abduction", f"X, {a}, C |- A", _abduce_rest, WEAK, lead=1),
        Rule("abduction", f"{a}, C |- A", _abduce_part, WEAK),
    ]


def _abduce_part(rule: t.Truth, outcome: t.Truth) -> t.Truth:
    return t.entailment(t.abduction(rule, outcome))


def _detach_both(first: t.Truth, second: t.Truth, rule: t.Truth) -> t.Truth:
    return t.deduction(second, t.deduction(first, rule))


def _abduce_rest(known: t.Truth, rule: t.Truth, outcome: t.Truth) -> t.Truth:
    return t.abduction(t.deduction(known, rule), outcome)


SUCCESSION = Rule("sequence", "A, B |- (A &/ B)", t.intersection)

_COMPOSITION = [
    # A set of several members is read as the union or intersection of its members.
    Rule("intersection", "<M --> S>, <M --> P> |- <M --> (S & P)>", t.intersection),
    Rule("union", "<M --> S>, <M --> P> |- <M --> (S | P)>", t.union),
    Rule("difference", "<M --> S>, <M --> P> |- <M --> (S - P)>", t.difference),
    Rule("intersection", "<S --> M>, <P --> M> |- <(S | P) --> M>", t.intersection),
    Rule("union", "<S --> M>, <P --> M> |- <(S & P) --> M>", t.union),
    Rule("difference", "<S --> M>, <P --> M> |- <(S ~ P) --> M>", t.difference),
    Rule("intersection", "<A --> C>, <B --> D> |- <(A * B) --> (C * D)>", t.intersection),
    Rule("restatement", "<(A * B) --> R> |- <A --> (R /1 B)>", t.restatement),
    Rule("restatement", "<(A * B) --> R> |- <B --> (R /2 A)>", t.restatement),
    Rule("restatement", "<R --> (A * B)> |- <(R \\1 B) --> A>", t.restatement),
    Rule("restatement", "<R --> (A * B)> |- <(R \\2 A) --> B>", t.restatement),
    Rule("restatement", "<A <-> B> |- <{A} <-> {B}>", t.restatement),
    Rule("restatement", "<A <-> B> |- <[A] <-> [B]>", t.restatement),
    Rule("negation", "A |- (! A)", t.negation),
    Rule("conjunction", "A, B |- (A && B)", t.intersection),
    Rule("disjunction", "A, B |- (A || B)", t.union),
    SUCCESSION,
    Rule("intersection", "<M ==> S>, <M ==> P> |- <M ==> (S && P)>", t.intersection),
    Rule("union", "<M ==> S>, <M ==> P> |- <M ==> (S || P)>", t.union),
    Rule("intersection", "<S ==> M>, <P ==> M> |- <(S || P) ==> M>", t.intersection),
    Rule("union", "<S ==> M>, <P ==> M> |- <(S && P) ==> M>", t.union),
]

# A chain may pass through a compound that nothing is said to belong to, such as "whatever is red and round".
_DEFINITIONS = [
    *(
        Rule("deduction", f"<S --> {middle}>, <{middle} --> P> |- <S --> P>", t.deduction, APPLYING, lead=1)
        for middle in ("(A & B)", "(A | B)", "(A - B)", "(A /1 B)", "(A /2 B)", "[A B]", "[A B C]")
    ),
    *(
        Rule("deduction", f"<S --> {middle}>, <{middle} --> P> |- <S --> P>", t.deduction, APPLYING)
        for middle in ("(A | B)", "(A ~ B)", "(A \\1 B)", "(A \\2 B)", "{A B}", "{A B C}")
    ),
]

_DECOMPOSITION = [
    Rule("decomposition", schema, function, APPLYING, lead=1)
    for schema, function in (
        ("<M --> S>, <M --> (S & P)> |- <M --> P>", t.decomposition),
        ("<M --> S>, <M --> (S | P)> |- <M --> P>", t.elimination),
        ("<M --> S>, <M --> (S - P)> |- <M --> P>", t.subtrahend),
        ("<M --> P>, <M --> (S - P)> |- <M --> S>", t.minuend),
        ("<S --> M>, <(S | P) --> M> |- <P --> M>", t.decomposition),
        ("<S --> M>, <(S & P) --> M> |- <P --> M>", t.elimination),
        ("<S --> M>, <(S ~ P) --> M> |- <P --> M>", t.subtrahend),
        ("<P --> M>, <(S ~ P) --> M> |- <S --> M>", t.minuend),
        ("A, (A && B) |- B", t.decomposition),
        ("A, (A || B) |- B", t.elimination),
    )
]

_CONDITIONAL = [
    Rule("deduction", "A, <A ==> B> |- B", t.deduction, APPLYING, lead=1),
    Rule("deduction", "A, <A ==> (! B)> |- B", t.denial, APPLYING, lead=1),
    Rule("deduction", "A, B, <A ==> <B ==> C>> |- C", _detach_both, APPLYING, lead=2),
    Rule("analogy", "A, <A <=> B> |- B", t.analogy, APPLYING, lead=1),
    Rule("analogy", "A, <A <=> (! B)> |- B", lambda a, b: t.negation(t.analogy(a, b)), APPLYING, lead=1),
    Rule("abduction", "<A ==> B>, B |- A", t.abduction, WEAK),
    Rule("deduction", "<S =/> M>, <M =/> P> |- <S =/> P>", t.deduction, CHAIN),
]

_VARIABLES = [
    Rule("induction", "B, A |- <A ==> B>", t.induction, WEAK, lead=1, introduces="$"),
    Rule("comparison", "A, B |- <A <=> B>", t.comparison, WEAK, introduces="$"),
    Rule("conjunction", "A, B |- (A && B)", t.intersection, introduces="#"),
    Rule("anonymous analogy", "(A && B), A |- B", t.anonymous_analogy, WEAK, eliminates=True),
    # That one relation is another's reverse, or that two in a row make a third, is learned from examples.
    Rule(
        "deduction",
        "<(B * A) --> R>, <<($1 * $2) --> R> ==> <($2 * $1) --> S>> |- <(A * B) --> S>",
        t.deduction,
        CONJECTURE,
    ),
    Rule(
        "deduction",
        "(<(A * M) --> Q> && <(M * B) --> R>),"
        " <(<($1 * #1) --> Q> && <(#1 * $2) --> R>) ==> <($1 * $2) --> S>> |- <(A * B) --> S>",
        t.deduction,
        CONJECTURE,
    ),
]

RULES = [
    *_syllogisms("-->", "<->"),
    *_relations("<(_ * X) --> R>", "(R /1 X)"),
    *_relations("<(X * _) --> R>", "(R /2 X)"),
    Rule("deduction", "<R --> (M * X)>, <M --> P> |- <R --> (P * X)>", t.deduction, CHAIN, lead=1),
    Rule("deduction", "<R --> (X * M)>, <M --> P> |- <R --> (X * P)>", t.deduction, CHAIN, lead=1),
    *_syllogisms("==>", "<=>"),
    *_COMPOSITION,
    *_DEFINITIONS,
    *_DECOMPOSITION,
    *_CONDITIONAL,
    *_conditions("(_ && X)"),
    *_conditions("(X && _)"),
    *_VARIABLES,
]

# What one input says by itself. These run forward when it is filed, so the search need not try them.
READINGS = [
    Rule(SYMMETRY, "<S <-> P> |- <P <-> S>", t.restatement),
    Rule(SYMMETRY, "<S <=> P> |- <P <=> S>", t.restatement),
    Rule("restatement", "(A && B) |- (B && A)", t.restatement),
    Rule("restatement", "(A || B) |- (B || A)", t.restatement),
    Rule("restatement", "<M --> (S & P)> |- <M --> (P & S)>", t.restatement),
    Rule("restatement", "<M --> (S | P)> |- <M --> (P | S)>", t.restatement),
    Rule("restatement", "<(S & P) --> M> |- <(P & S) --> M>", t.restatement),
    Rule("restatement", "<(S | P) --> M> |- <(P | S) --> M>", t.restatement),
    Rule("restatement", "<A --> (R /1 B)> |- <(A * B) --> R>", t.restatement),
    Rule("restatement", "<B --> (R /2 A)> |- <(A * B) --> R>", t.restatement),
    Rule("restatement", "<(R \\1 B) --> A> |- <R --> (A * B)>", t.restatement),
    Rule("restatement", "<(R \\2 A) --> B> |- <R --> (A * B)>", t.restatement),
    Rule("restatement", "<S --> {P}> |- <S <-> {P}>", t.restatement),
    Rule("restatement", "<{A} <-> {B}> |- <A <-> B>", t.restatement),
    Rule("restatement", "<[A] <-> [B]> |- <A <-> B>", t.restatement),
    Rule("entailment", "<M --> (S & P)> |- <M --> S>", t.entailment),
    Rule("entailment", "<M --> (S & P)> |- <M --> P>", t.entailment),
    Rule("entailment", "<M --> (S | P)> |- <M --> S>", t.refutation),
    Rule("entailment", "<M --> (S | P)> |- <M --> P>", t.refutation),
    Rule("entailment", "<M --> (S - P)> |- <M --> S>", t.entailment),
    Rule("entailment", "<M --> (S - P)> |- <M --> P>", t.exclusion),
    Rule("entailment", "<(S | P) --> M> |- <S --> M>", t.entailment),
    Rule("entailment", "<(S | P) --> M> |- <P --> M>", t.entailment),
    Rule("entailment", "<(S ~ P) --> M> |- <S --> M>", t.entailment),
    Rule("entailment", "<(S ~ P) --> M> |- <P --> M>", t.exclusion),
    Rule("entailment", "<((S | P) * X) --> R> |- <(S * X) --> R>", t.entailment),
    Rule("entailment", "<((S | P) * X) --> R> |- <(P * X) --> R>", t.entailment),
    Rule("entailment", "<(X * (S | P)) --> R> |- <(X * S) --> R>", t.entailment),
    Rule("entailment", "<(X * (S | P)) --> R> |- <(X * P) --> R>", t.entailment),
    Rule("entailment", "<(A * B) --> (C * D)> |- <A --> C>", t.entailment),
    Rule("entailment", "<(A * B) --> (C * D)> |- <B --> D>", t.entailment),
    Rule("entailment", "(A && B) |- A", t.entailment),
    Rule("entailment", "(A && B) |- B", t.entailment),
    Rule("entailment", "(A || B) |- A", t.refutation),
    Rule("entailment", "(A || B) |- B", t.refutation),
    Rule("restatement", "<A ==> <B ==> C>> |- <(A && B) ==> C>", t.restatement),
    Rule("restatement", "<A ==> (B || C)> |- <(A && (! B)) ==> C>", t.restatement),
    Rule("entailment", "<(A || B) ==> C> |- <A ==> C>", t.entailment),
    Rule("entailment", "<(A || B) ==> C> |- <B ==> C>", t.entailment),
]

# No schema can say "any number of members", so `readings` and the search work out these rules' terms.
MEMBER = Rule("entailment", "A |- B", t.entailment)
REORDERING = Rule("restatement", "A |- B", t.restatement)
DENIED_PART = Rule("negation", "(! A) |- A", t.negation)

"""The inference rules, as a table."""

from collections.abc import Callable
from dataclasses import dataclass

from ona import truth
from ona.beliefs import Belief
from ona.narsese import parse_term
from ona.terms import IMPLICATION, NEGATION, Term
from ona.variables import Bindings, renumber, substitute


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    premises: tuple[Term, ...]
    conclusion: Term
    truth_function: Callable[..., truth.Truth]
    # The premise that a backward search looks up first: the one with the fewer matches, as a rule.
    lead: int

    @property
    def is_weak(self) -> bool:
        return self.name in ("induction", "abduction")

    def conclude(self, premises: tuple[Belief, ...], bindings: Bindings) -> Belief | None:
        """The conclusion from premises that matched under `bindings`, unless it says nothing."""
        evidence = frozenset[int]().union(*(premise.evidence for premise in premises))
        if len(evidence) < sum(len(premise.evidence) for premise in premises):
            return None
        # If Tom is more likely not a cat, what holds of cats says nothing of Tom, for or against.
        if self.name == "deduction" and premises[0].truth.frequency < 0.5:
            return None
        statement = substitute(self.conclusion, bindings)
        if statement.is_open and statement.operator != IMPLICATION:
            return None
        if len(statement.parts) == 2 and statement.parts[0] == statement.parts[1]:
            return None
        # Otherwise detaching (! S) would stand beside the denial of S, and never meet it.
        if statement.operator == NEGATION and self.name != "negation":
            return None
        value = self.truth_function(*(premise.truth for premise in premises))
        if value.confidence <= 0:
            return None
        is_guess = self.is_weak or any(premise.is_guess for premise in premises)
        return Belief(renumber(statement, "?", "$"), value, evidence, self.name, premises, is_guess)


def _rule(name: str, schema: str, truth_function: Callable[..., truth.Truth], lead: int = 0) -> Rule:
    premises, conclusion = schema.split("|-")
    return Rule(
        name, tuple(map(parse_term, premises.split(","))), parse_term(conclusion), truth_function, lead
    )


DETACHMENT = _rule("deduction", "?A, <?A ==> ?B> |- ?B", truth.deduction, lead=1)
DENIAL = _rule("deduction", "?A, <?A ==> (! ?B)> |- ?B", truth.denial, lead=1)

RULES = (
    _rule("deduction", "<?S --> ?M>, <?M --> ?P> |- <?S --> ?P>", truth.deduction),
    _rule("induction", "<?A --> ?B>, <?A --> ?C> |- <?C --> ?B>", truth.induction, lead=1),
    _rule("abduction", "<?A --> ?C>, <?B --> ?C> |- <?B --> ?A>", truth.abduction, lead=1),
    # The same for each argument of a relation.
    _rule("deduction", "<?S --> ?M>, <(?M * ?X) --> ?R> |- <(?S * ?X) --> ?R>", truth.deduction),
    _rule("deduction", "<?S --> ?M>, <(?X * ?M) --> ?R> |- <(?X * ?S) --> ?R>", truth.deduction),
    _rule("induction", "<(?A * ?X) --> ?R>, <?A --> ?C> |- <(?C * ?X) --> ?R>", truth.induction, lead=1),
    _rule("induction", "<(?X * ?A) --> ?R>, <?A --> ?C> |- <(?X * ?C) --> ?R>", truth.induction, lead=1),
    _rule("abduction", "<(?A * ?X) --> ?R>, <(?B * ?X) --> ?R> |- <?B --> ?A>", truth.abduction, lead=1),
    _rule("abduction", "<(?X * ?A) --> ?R>, <(?X * ?B) --> ?R> |- <?B --> ?A>", truth.abduction, lead=1),
    # The same for implication.
    _rule("deduction", "<?S ==> ?M>, <?M ==> ?P> |- <?S ==> ?P>", truth.deduction),
    _rule("induction", "<?A ==> ?B>, <?A ==> ?C> |- <?C ==> ?B>", truth.induction, lead=1),
    _rule("abduction", "<?A ==> ?C>, <?B ==> ?C> |- <?B ==> ?A>", truth.abduction, lead=1),
    DETACHMENT,
    DENIAL,
    _rule("abduction", "<?A ==> ?B>, ?B |- ?A", truth.abduction),
    _rule("conjunction", "?A, ?B |- (?A && ?B)", truth.intersection),
    _rule("negation", "?A |- (! ?A)", truth.negation),
)

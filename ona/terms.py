"""Terms: the immutable trees that Narsese is made of."""

from typing import Final, final

from ona.parameters import MAX_TERM_CHARACTERS, MAX_TERM_HEIGHT

INHERITANCE: Final = "-->"
SIMILARITY: Final = "<->"
IMPLICATION: Final = "==>"
EQUIVALENCE: Final = "<=>"
PREDICTION: Final = "=/>"
PRODUCT: Final = "*"
CONJUNCTION: Final = "&&"
DISJUNCTION: Final = "||"
SEQUENCE: Final = "&/"
NEGATION: Final = "!"
INSTANCES: Final = "{"
PROPERTIES: Final = "["

CONDITIONALS: Final = frozenset({IMPLICATION, EQUIVALENCE, PREDICTION})
COPULAS: Final = CONDITIONALS | {INHERITANCE, SIMILARITY, "|->"}
JUNCTIONS: Final = frozenset({CONJUNCTION, DISJUNCTION, SEQUENCE})
CONNECTORS: Final = JUNCTIONS | {PRODUCT, "&", "|", "-", "~", "/1", "/2", "\\1", "\\2"}
SET_CLOSERS: Final = {INSTANCES: "}", PROPERTIES: "]"}


class OvergrownError(Exception):
    """Inference has built a term that is too large to go on with."""


@final
class Term:
    """An atom, which has no parts, or an operator over parts. Terms that print alike are equal."""

    __slots__ = ("has_variable", "height", "is_anchored", "is_open", "opened", "operator", "parts", "text")

    def __init__(self, operator: str, parts: tuple["Term", ...], text: str) -> None:
        self.operator: Final = operator
        self.parts: Final = parts
        self.text: Final = text
        is_open = text.startswith("?")
        has_variable = is_open or text.startswith("$") or text.startswith("#")
        is_anchored, height = not parts and not is_open, 0
        for part in parts:
            is_open = is_open or part.is_open
            has_variable = has_variable or part.has_variable
            is_anchored = is_anchored or part.is_anchored
            height = max(height, part.height + 1)
        # Open terms hold a query variable (?x), which unification may fill.
        self.is_open: bool = is_open
        self.has_variable: bool = has_variable
        # Anchored terms name something, so that looking them up is not a scan of the whole memory.
        self.is_anchored: bool = is_anchored
        self.height: int = height
        # Kept by `variables.opened`, since a rule is opened whenever it is read.
        self.opened: Term | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text

    def atoms(self) -> list["Term"]:
        if not self.parts:
            return [self]
        found: list[Term] = []
        for part in self.parts:
            found.extend(part.atoms())
        return found


def atom(name: str) -> Term:
    return Term("", (), name)


def compound(operator: str, *parts: Term) -> Term:
    return assemble(operator, parts)


def assemble(operator: str, parts: tuple[Term, ...]) -> Term:
    if operator in SET_CLOSERS:
        text = operator + " ".join([part.text for part in parts]) + SET_CLOSERS[operator]
    elif len(parts) == 1:
        text = f"({operator} {parts[0].text})"
    elif operator in COPULAS:
        text = f"<{parts[0].text} {operator} {parts[1].text}>"
    else:
        text = "(" + f" {operator} ".join([part.text for part in parts]) + ")"
    term = Term(operator, parts, text)
    if len(text) > MAX_TERM_CHARACTERS or term.height > MAX_TERM_HEIGHT:
        raise OvergrownError
    return term


def inheritance(subject: Term, predicate: Term) -> Term:
    return assemble(INHERITANCE, (subject, predicate))


def relation(subject: Term, name: Term, target: Term) -> Term:
    return inheritance(assemble(PRODUCT, (subject, target)), name)


def is_singleton(term: Term) -> bool:
    return len(term.parts) == 1 and term.operator in SET_CLOSERS


def operation_name(term: Term) -> str:
    """^go for both ^go and <({SELF} * home) --> ^go>. Empty if the term is no operation."""
    name = term.parts[1].text if term.operator == INHERITANCE else term.text
    return name if name.startswith("^") else ""


def in_sequence(term: Term) -> list[Term]:
    """The events that make up a sequence, in order."""
    if term.operator != SEQUENCE:
        return [term]
    return in_sequence(term.parts[0]) + in_sequence(term.parts[1])


def split_condition(condition: Term) -> tuple[Term | None, Term | None]:
    """What must hold, and the operation to do then. A condition may lack either."""
    if operation_name(condition):
        return None, condition
    if condition.operator == SEQUENCE and operation_name(condition.parts[1]):
        return condition.parts[0], condition.parts[1]
    return condition, None

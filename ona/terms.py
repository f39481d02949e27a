"""Terms: the immutable trees that Narsese is made of."""

from collections.abc import Iterator

INHERITANCE = "-->"
IMPLICATION = "==>"
PRODUCT = "*"
CONJUNCTION = "&&"
NEGATION = "!"
INSTANCES = "{"
PROPERTIES = "["

COPULAS = frozenset({INHERITANCE, "<->", IMPLICATION, "<=>", "=/>", "|->"})
CONNECTORS = frozenset({PRODUCT, "&", "|", "-", "~", "/1", "/2", "\\1", "\\2", CONJUNCTION, "||", "&/"})
SET_CLOSERS = {INSTANCES: "}", PROPERTIES: "]"}


class Term:
    """An atom, which has no parts, or an operator over parts. Terms that print alike are equal."""

    __slots__ = ("has_variable", "is_open", "operator", "parts", "text")

    def __init__(self, operator: str, parts: tuple["Term", ...], text: str) -> None:
        self.operator = operator
        self.parts = parts
        self.text = text
        # Open terms hold a query variable (?x), which unification may fill.
        self.is_open: bool = any(part.is_open for part in parts) if parts else text[0] == "?"
        self.has_variable: bool = any(part.has_variable for part in parts) if parts else text[0] in "?$#"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text

    def atoms(self) -> Iterator["Term"]:
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.atoms()


def atom(name: str) -> Term:
    return Term("", (), name)


def compound(operator: str, *parts: Term) -> Term:
    texts = [part.text for part in parts]
    if operator in SET_CLOSERS:
        text = operator + " ".join(texts) + SET_CLOSERS[operator]
    elif len(parts) == 1:
        text = f"({operator} {texts[0]})"
    else:
        body = f" {operator} ".join(texts)
        text = f"<{body}>" if operator in COPULAS else f"({body})"
    return Term(operator, parts, text)


def inheritance(subject: Term, predicate: Term) -> Term:
    return compound(INHERITANCE, subject, predicate)


def relation(subject: Term, name: Term, target: Term) -> Term:
    return inheritance(compound(PRODUCT, subject, target), name)

"""Unification. Only query variables (?x) are filled; the others match themselves alone."""

from ona.terms import IMPLICATION, Term, atom, compound

Bindings = dict[str, Term]


def unify(left: Term, right: Term, bindings: Bindings) -> Bindings | None:
    """Extend a copy of `bindings` so that both terms become the same, if they can."""
    extended = dict(bindings)
    return extended if _unify(left, right, extended) else None


def substitute(term: Term, bindings: Bindings) -> Term:
    if not term.is_open:
        return term
    if term.parts:
        return compound(term.operator, *(substitute(part, bindings) for part in term.parts))
    value = bindings.get(term.text)
    return term if value is None else substitute(value, bindings)


def renumber(term: Term, kind: str, prefix: str) -> Term:
    """Rename the variables of one kind ($, # or ?) to prefix1, prefix2... in order of appearance."""
    if not term.has_variable:
        return term
    names: dict[str, Term] = {}

    def rename(part: Term) -> Term:
        if not part.has_variable:
            return part
        if part.parts:
            return compound(part.operator, *map(rename, part.parts))
        if part.text[0] != kind:
            return part
        return names.setdefault(part.text, atom(f"{prefix}{len(names) + 1}"))

    return rename(term)


def canonical(term: Term) -> Term:
    """Terms that differ only in the names of their $ and # variables become the same."""
    return renumber(renumber(term, "$", "$"), "#", "#")


def opened(statement: Term, tag: str) -> Term:
    """Let an implication's $ variables stand for anything. `tag` keeps two premises' variables apart."""
    return renumber(statement, "$", f"?{tag}") if statement.operator == IMPLICATION else statement


def _unify(left: Term, right: Term, bindings: Bindings) -> bool:
    left, right = bindings.get(left.text, left), bindings.get(right.text, right)
    if left.text in bindings or right.text in bindings:
        return _unify(left, right, bindings)
    if left.text == right.text:
        return True
    if left.is_open and not left.parts:
        return _bind(left, right, bindings)
    if right.is_open and not right.parts:
        return _bind(right, left, bindings)
    if not left.parts or left.operator != right.operator or len(left.parts) != len(right.parts):
        return False
    return all(_unify(a, b, bindings) for a, b in zip(left.parts, right.parts, strict=True))


def _bind(variable: Term, value: Term, bindings: Bindings) -> bool:
    if value.is_open and variable in substitute(value, bindings).atoms():
        return False
    bindings[variable.text] = value
    return True

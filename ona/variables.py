"""Unification. Only query variables (?x) are filled; the others match themselves alone.

Terms that meet must not share a variable by chance, so each origin has its own names: ?1 in a goal, ?S in a
rule, ?$1 and ?#1 in an opened conditional, and a further prefix wherever two of one origin can meet.
"""

from ona.parameters import MAX_TERM_HEIGHT
from ona.terms import CONDITIONALS, OvergrownError, Term, assemble, atom

Bindings = dict[str, Term]


def unify(left: Term, right: Term, bindings: Bindings) -> Bindings | None:
    """Extend a copy of `bindings` so that both terms become the same, if they can."""
    extended = bindings.copy()
    return extended if _unify(left, right, extended) else None


def match(pattern: Term, term: Term) -> Bindings | None:
    """Fill the pattern's variables alone, so the term must spell out all of the pattern's shape."""
    bindings: Bindings = {}
    return bindings if _match(pattern, term, bindings) else None


def substitute(term: Term, bindings: Bindings, depth: int = 0) -> Term:
    term = _resolved(term, bindings)
    if not term.is_open or not term.parts or not bindings:
        return term
    if depth > MAX_TERM_HEIGHT:
        raise OvergrownError
    return assemble(term.operator, tuple([substitute(part, bindings, depth + 1) for part in term.parts]))


def mentions(term: Term, kind: str) -> bool:
    """Whether it has a variable of this kind."""
    return term.has_variable and any(part.text.startswith(kind) for part in term.atoms())


def replace(term: Term, names: Bindings) -> Term:
    """Swap atoms of any kind for other terms, all at once."""
    if term.parts:
        return assemble(term.operator, tuple([replace(part, names) for part in term.parts]))
    return names.get(term.text, term)


def renumber(term: Term, kinds: str, prefix: str) -> Term:
    """Rename the variables of some kinds ($, # or ?) to prefix1, prefix2... in order of appearance."""
    return _renumber(term, kinds, prefix, {})


def canonical(term: Term) -> Term:
    """Terms that differ only in the names of their variables become the same."""
    return renumber(renumber(renumber(term, "$", "$"), "#", "#"), "?", "?")


def opened(statement: Term, tag: str = "") -> Term:
    """Let a conditional's variables stand for anything. `tag` keeps two premises' variables apart."""
    if not statement.has_variable or statement.operator not in CONDITIONALS:
        return statement
    if statement.opened is None:
        # "Some thing" in a condition is any thing. In a consequence alone, it is not ours to choose.
        free = [part.text for part in statement.parts[0].atoms() if part.text.startswith("#")]
        free += [part.text for part in statement.atoms() if part.text.startswith("$")]
        statement.opened = replace(statement, {name: atom("?" + name) for name in free})
    return renumber(statement.opened, "?", "?" + tag) if tag else statement.opened


def closed(conditional: Term) -> Term:
    """Undo `opened` for the variables that are still free."""
    consequence = conditional.parts[1].atoms()
    names = {
        part.text: atom(("$" if part in consequence else "#") + part.text)
        for part in conditional.atoms()
        if part.is_open
    }
    return canonical(replace(conditional, names))


def _renumber(term: Term, kinds: str, prefix: str, names: Bindings) -> Term:
    if not term.has_variable:
        return term
    if term.parts:
        parts = tuple([_renumber(part, kinds, prefix, names) for part in term.parts])
        for place in range(len(parts)):
            if parts[place] is not term.parts[place]:
                return assemble(term.operator, parts)
        return term
    if term.text[0] not in kinds:
        return term
    if term.text not in names:
        name = f"{prefix}{len(names) + 1}"
        names[term.text] = term if name == term.text else atom(name)
    return names[term.text]


def _match(pattern: Term, term: Term, bindings: Bindings) -> bool:
    if not pattern.is_open:
        return pattern.text == term.text
    if not pattern.parts:
        return bindings.setdefault(pattern.text, term).text == term.text
    if pattern.operator != term.operator or len(pattern.parts) != len(term.parts):
        return False
    return all(_match(pattern.parts[i], term.parts[i], bindings) for i in range(len(term.parts)))


def _unify(left: Term, right: Term, bindings: Bindings) -> bool:
    left, right = _resolved(left, bindings), _resolved(right, bindings)
    if left.text == right.text:
        return True
    if left.is_open and not left.parts:
        return _bind(left, right, bindings)
    if right.is_open and not right.parts:
        return _bind(right, left, bindings)
    if not (left.is_open or right.is_open):
        return False
    if left.operator != right.operator or len(left.parts) != len(right.parts):
        return False
    return all(_unify(left.parts[i], right.parts[i], bindings) for i in range(len(left.parts)))


def _resolved(term: Term, bindings: Bindings) -> Term:
    while term.is_open and not term.parts and term.text in bindings:
        term = bindings[term.text]
    return term


def _bind(variable: Term, value: Term, bindings: Bindings) -> bool:
    if value.is_open and value.parts and variable in substitute(value, bindings).atoms():
        return False
    bindings[variable.text] = value
    return True

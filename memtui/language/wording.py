"""Beliefs in English.

Each claim keeps the words that its terms were read from, and a belief is worded from the claims it rests on.
A wording is stored as JSON, so its keys and the order of its forms are part of the store's format.
"""

from ona.terms import IMPLICATION, INHERITANCE, NEGATION, PRODUCT, Term, compound

# Singular, plural, negative singular, negative plural.
Forms = list[str]
Wording = dict[str, list[str]]


def noun_wording(term: Term, text: str, is_plural: bool) -> Wording:
    return {f"noun {term}": [text, "plural" if is_plural else "singular"]}


def predicate_wording(term: Term, forms: Forms) -> Wording:
    return {f"predicate {term}": forms}


def verb_wording(term: Term, forms: Forms) -> Wording:
    return {f"verb {term}": forms}


def be_forms(one: str, many: str = "", *, is_past: bool = False) -> Forms:
    singular, plural = ("was", "were") if is_past else ("is", "are")
    many = many or one
    return [f"{singular} {one}", f"{plural} {many}", f"{singular} not {one}", f"{plural} not {many}"]


def in_english(statement: Term, frequency: float, wording: Wording) -> str:
    """A frequency under 0.5 is worded as a denial. What came as Narsese stays Narsese."""
    meant = statement
    if frequency < 0.5:
        meant = statement.parts[0] if statement.operator == NEGATION else compound(NEGATION, statement)
    try:
        text = _clause(meant, wording, "something")
    except LookupError:
        return meant.text
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def term_in_english(term: Term, wording: Wording, *, as_predicate: bool = False) -> str:
    """A short answer, such as "fish", "a cat" or "small"."""
    if not as_predicate and f"noun {term}" in wording:
        return wording[f"noun {term}"][0]
    return wording.get(f"predicate {term}", [term.text])[0].removeprefix("is ")


def _clause(statement: Term, wording: Wording, variable: str) -> str:
    is_negative = statement.operator == NEGATION
    statement = statement.parts[0] if is_negative else statement
    if statement.operator == IMPLICATION and not is_negative:
        condition, consequence = statement.parts
        return f"if {_clause(condition, wording, variable)}, {_clause(consequence, wording, 'it')}"
    if statement.operator != INHERITANCE:
        raise LookupError(statement)
    subject, predicate = statement.parts
    if subject.operator == PRODUCT and len(subject.parts) == 2:
        subject, target = subject.parts
        target_text = _noun(target, wording, variable)[0]
        forms = [
            f"{form} {'us' if target_text == 'we' else target_text}" for form in wording[f"verb {predicate}"]
        ]
    else:
        forms = wording[f"predicate {predicate}"]
    text, is_plural = _noun(subject, wording, variable)
    if text == "you" and forms[0].startswith("is "):
        return f"you are {forms[2 * is_negative].removeprefix('is ')}"
    return f"{text} {forms[2 * is_negative + is_plural]}"


def _noun(term: Term, wording: Wording, variable: str) -> tuple[str, bool]:
    if term.text == "$1":
        return variable, False
    if f"noun {term}" not in wording:
        return f"anything that {wording[f'predicate {term}'][0]}", False
    text, number = wording[f"noun {term}"]
    return text, number == "plural"

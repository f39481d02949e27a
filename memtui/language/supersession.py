"""Which claims are overtaken by later ones.

The claims of one family are gone through in the order of their source times. So the outcome does not depend
on the order in which they were kept, and forgetting a later claim brings the earlier back.
"""

from collections.abc import Callable, Iterable

from memtui.language import names, rivals
from memtui.language.referents import ANY
from memtui.language.rivals import Aspect
from memtui.store.claims import Held
from ona.terms import Term

# Whether one of two places was known to be within the other when the claim was made.
Nesting = Callable[[Term, Term, Held], bool]


class Timeline:
    """The claims of one family that hold at some moment."""

    def __init__(self, holding: Iterable[Held], are_nested: Nesting) -> None:
        self._holding: dict[Term, list[Held]] = {}
        self._aspects: dict[int, Aspect | None] = {}
        self._are_nested = are_nested
        for claim in holding:
            self._holding.setdefault(claim.statement, []).append(claim)

    def add(self, new: Held) -> list[Held]:
        """Returns the claims that it replaces."""
        candidates = [
            old
            for old in self._within_reach(new)
            if (old.memory_id, old.sentence) != (new.memory_id, new.sentence) and old.is_event == new.is_event
        ]
        aimed_at = _aimed_at(new, candidates)
        narrower = _ended_by_a_shorter_name(new, candidates)
        replaced = [old for old in candidates if old in narrower or self._replaces(new, old, old in aimed_at)]
        for old in replaced:
            self._holding[old.statement].remove(old)
        if new.force != "ends":
            self._holding.setdefault(new.statement, []).append(new)
        return replaced

    def _within_reach(self, new: Held) -> list[Held]:
        statements = (
            self._holding if reaches_far(new) else [new.statement, *rivals.contraries_of(new.statement)]
        )
        return (
            [] if new.force == "adds" else [old for one in statements for old in self._holding.get(one, ())]
        )

    def _aspect(self, claim: Held) -> Aspect | None:
        if claim.id not in self._aspects:
            self._aspects[claim.id] = rivals.aspect_of(claim.statement, claim.wording)
        return self._aspects[claim.id]

    def _replaces(self, new: Held, old: Held, is_aimed_at: bool) -> bool:
        if new.is_event and not new.is_correction:
            return False
        if new.force == "ends":
            return not old.is_denial and _is_ended_by(old, new)
        aspect = self._aspect(new)
        if new.statement == old.statement:
            # Things move about, so where they are is never a matter of weighing the evidence.
            is_final = new.force != "states" or (aspect is not None and aspect.family == rivals.PLACE)
            return is_final and new.is_denial != old.is_denial
        if new.is_denial or old.is_denial or new.force == "settles":
            return False
        if old.statement in rivals.contraries_of(new.statement):
            return True
        # "Actually it is blue" corrects its colour, and not its size.
        return is_aimed_at if aspect is None else self._clash(new, aspect, old)

    def _clash(self, new: Held, aspect: Aspect, old: Held) -> bool:
        other = self._aspect(old)
        if other is None or other.family != aspect.family:
            return False
        # Who moves house leaves the old town and the old street alike.
        if new.force == "changes":
            return other.grain == aspect.grain or aspect.family == rivals.HOME
        return other.grain == aspect.grain and not self._are_nested(_value(new), _value(old), new)


def reaches_far(claim: Held) -> bool:
    """Whether it could replace more than its own denial and its contraries."""
    if claim.force in ("adds", "settles"):
        return False
    return claim.force != "states" or rivals.aspect_of(claim.statement, claim.wording) is not None


def _value(claim: Held) -> Term:
    parts = rivals.split(claim.statement)
    return parts[2] if parts else claim.statement


def _is_ended_by(old: Held, ending: Held) -> bool:
    if _value(ending) == ANY:
        return True
    return old.statement == ending.statement and not _leaves_others(old, ending)


def _leaves_others(old: Held, ending: Held) -> bool:
    """Who sells one of two cars still has a car."""
    numbers = [claim.wording.get(f"noun {_value(claim)}", ["", ""])[1] for claim in (old, ending)]
    return numbers == ["plural", "singular"]


def _ended_by_a_shorter_name(new: Held, holding: list[Held]) -> list[Held]:
    """ "Sold the Honda" ends "drives a blue Honda Civic", if nothing else could be meant."""
    parts = rivals.split(new.statement)
    if (
        parts is None
        or parts[1] is None
        or new.is_event
        or not new.is_denial
        or new.force not in ("ends", "changes")
    ):
        return []
    name = [word for word in _words(parts[2]) if word not in ("my", "our")]
    is_proper = not new.wording.get(f"noun {parts[2]}", ["x"])[0].islower()

    def is_meant(old: Held) -> bool:
        words = _words(_value(old))
        is_within = (
            set(name) <= set(words) if is_proper and _value(old).parts else words[-len(name) :] == name
        )
        return is_within and not old.is_denial and rivals.are_siblings(new.statement, old.statement)

    meant = list(filter(is_meant, holding))
    is_sole = len({old.statement for old in meant}) == 1
    return [
        old for old in meant if is_sole and old.statement != new.statement and not _leaves_others(old, new)
    ]


def _words(value: Term) -> list[str]:
    return value.atoms()[0].text.split("_")


def _aimed_at(new: Held, holding: list[Held]) -> list[Held]:
    """What a correction or a change is about: what was said just before, or else the only thing that fits."""
    if new.force not in ("corrects", "changes", "only"):
        return []
    fitting = [
        old
        for old in holding
        if not old.is_denial
        and old.statement != new.statement
        and rivals.are_siblings(new.statement, old.statement, by_change=new.force == "changes")
    ]
    if new.force == "only":
        return fitting
    if new.force == "corrects" and (just_said := [old for old in fitting if _is_just_before(old, new)]):
        return just_said
    if new.force == "changes":
        fitting = _of_the_same_purpose(new, fitting)
    is_sole = len({(old.memory_id, old.sentence) for old in fitting}) == 1
    return fitting if is_sole and not new.is_event and not rivals.takes_many(new.statement) else []


def _of_the_same_purpose(new: Held, fitting: list[Held]) -> list[Held]:
    """Who switches to Emacs leaves Vim, or a program that we do not know, but not Postgres or a desk."""
    name = _words(_value(new))[0]
    if name not in names.SOFTWARE or new.statement.parts[-1].text not in ("use", "prefer"):
        return fitting
    purpose = names.PURPOSE_OF.get(name, name)
    alike = [old for old in fitting if names.PURPOSE_OF.get(_words(_value(old))[0]) == purpose]
    return alike or [
        old
        for old in fitting
        if _words(_value(old))[0] not in names.SOFTWARE and rivals.is_name(_value(old), old.wording)
    ]


def _is_just_before(old: Held, new: Held) -> bool:
    if old.memory_id == new.memory_id:
        return old.sentence + 1 == new.sentence
    return old.step is not None and old.step + 1 == new.step

"""Which claims have been overtaken by later ones.

A claim is superseded by the first later claim that replaces it. That depends on the two claims and their
source times, and not on the order in which they were kept, so forgetting the later brings the earlier back.
"""

from collections.abc import Sequence

from memtui.language import rivals
from memtui.store import claims, events
from memtui.store.claims import Claim, Held
from memtui.store.connection import Connection
from ona.terms import Term, atom, relation

_INSIDE = ("in", "inside", "on", "at")


async def enter(db: Connection, claim: Held) -> list[Held]:
    """Place a claim among the others. It must be filed. Returns those whose standing changed."""
    is_newest = not await claims.any_later(db, claim)
    changed = [] if is_newest and not claim.leader and not claim.superseded_by else await _restand(db, claim)
    if claim.force == "adds":
        return changed
    has_rivals = claim.force != "states" or rivals.aspect_of(claim.statement, claim.wording)
    patterns = rivals.family_of(claim.statement) if has_rivals else rivals.contraries_of(claim.statement)
    for other in await claims.matching(db, patterns, in_force_only=is_newest) if patterns else ():
        if other.order < claim.order and await _replaces(db, claim, other):
            changed += await _set(db, other, claim.id) if is_newest else await _restand(db, other)
    return changed


async def leave(db: Connection, gone: Sequence[Held]) -> list[Held]:
    """Give their due to the claims that these had replaced, now that they are forgotten or restated."""
    changed = []
    for other in await claims.superseded_by(db, [claim.id for claim in gone]):
        changed += await _restand(db, other)
    return changed


async def aim_of(db: Connection, claim: Claim, previous_memory: int | None) -> int | None:
    """The memory that a correction or a change is about: the one just before, or the only one that fits."""
    if claim.force not in ("corrects", "changes") or claim.truth.frequency < 0.5:
        return None
    is_change = claim.force == "changes"
    others = await claims.matching(db, rivals.family_of(claim.statement), in_force_only=True)
    fitting = {
        other.memory_id
        for other in others
        if not other.is_denial
        and other.is_event == claim.is_event
        and other.statement != claim.statement
        and rivals.are_siblings(claim.statement, other.statement, by_change=is_change)
    }
    if previous_memory in fitting and not is_change:
        return previous_memory
    is_open_ended = claim.is_event or rivals.takes_many(claim.statement)
    return min(fitting) if len(fitting) == 1 and not is_open_ended else None


async def is_held(db: Connection, statement: Term) -> bool:
    found = await claims.matching(db, [statement], in_force_only=True)
    return any(claim.statement == statement and not claim.is_denial for claim in found)


async def _restand(db: Connection, claim: Held) -> list[Held]:
    leader = (await claims.with_ids(db, [claim.leader])).get(claim.leader) if claim.leader else None
    if leader and leader.superseded_by:
        return await _set(db, claim, leader.superseded_by)
    if await claims.any_later(db, claim):
        family = await claims.matching(db, rivals.family_of(claim.statement), in_force_only=False)
        for other in sorted(family, key=lambda other: other.order):
            if other.order > claim.order and await _replaces(db, other, claim):
                return await _set(db, claim, other.id)
    return await _set(db, claim, None)


async def _set(db: Connection, claim: Held, by: int | None) -> list[Held]:
    if by == claim.superseded_by:
        return []
    await claims.set_superseded(db, claim.id, by)
    if claim.is_event:
        await events.note_revision(db)
    changed = [claim]
    for follower in await claims.followers(db, claim.id):
        changed += await _restand(db, follower)
    return changed


async def _replaces(db: Connection, new: Held, old: Held) -> bool:
    if new.force == "adds" or (new.memory_id, new.sentence) == (old.memory_id, old.sentence):
        return False
    if new.is_event != old.is_event or (new.is_event and new.force in ("states", "changes")):
        return False
    aspect = rivals.aspect_of(new.statement, new.wording)
    if new.statement == old.statement:
        # Things move about, so where they are is never a matter of weighing the evidence.
        is_final = new.force != "states" or (aspect is not None and aspect.family == rivals.PLACE)
        return is_final and new.is_denial != old.is_denial
    if new.is_denial or old.is_denial:
        return False
    is_aimed = new.force == "only" or new.corrects == old.memory_id
    if is_aimed and rivals.are_siblings(new.statement, old.statement, by_change=new.force == "changes"):
        # "Actually it is blue" corrects its colour, and not its size.
        return aspect is None or _clash(new, old)
    return old.statement in rivals.contraries_of(new.statement) or (
        _clash(new, old) and not await _nest(db, new, old)
    )


def _clash(new: Held, old: Held) -> bool:
    one, other = (rivals.aspect_of(claim.statement, claim.wording) for claim in (new, old))
    if one is None or other is None or one.family != other.family:
        return False
    if new.statement.atoms()[0] != old.statement.atoms()[0]:
        return False
    # Who moves house leaves the old town and the old street alike.
    return one.grain == other.grain or (new.force == "changes" and one.family == rivals.HOME)


async def _nest(db: Connection, new: Held, old: Held) -> bool:
    """Whether one of two places is known to be within the other."""
    places = [parts[2] for claim in (new, old) if (parts := rivals.split(claim.statement)) and parts[1]]
    if len(places) < 2 or new.force == "changes":
        return False
    nestings = [relation(a, atom(link), b) for a, b in (places, places[::-1]) for link in _INSIDE]
    found = await claims.matching(db, nestings, in_force_only=True)
    return any(claim.statement in nestings and not claim.is_denial for claim in found)

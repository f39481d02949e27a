"""Answers "how many children do I have?" by counting those that memory names."""

from memtui.datatypes.replies import Answer
from memtui.language.referents import UNKNOWN, Noun, atom_of
from memtui.language.to_english import sort_of, term_in_english
from memtui.language.word_classes import related
from memtui.memory.answering.reasoned.wording import answer_from, listed
from memtui.memory.beliefs.evidence import evidence_for
from memtui.store.beliefs.inputs import StoredInputs
from memtui.store.connection import Connection
from ona.beliefs import Belief
from ona.reasoner import Reasoner
from ona.terms import INSTANCES, Term, atom, compound, inheritance, relation


async def counted(db: Connection, things: Noun) -> Answer | None:
    """`things` are someone's, as "my children" are. None if memory speaks of more than it names."""
    reasoner = Reasoner(StoredInputs(db))

    async def stated(pattern: Term) -> list[Belief]:
        found = (await reasoner.ask(pattern, guess=False)).beliefs
        return [belief for belief in found if belief.is_stated and belief.truth.frequency > 0.5]

    if things.owner is None or len(things.core) > 1:
        return None
    members: dict[str, Belief] = {}
    for kind in (things.head, *related(things.head, "narrower")):
        role = atom_of([*things.spoken[:-1], kind])
        sides = [(one, 0) for one in await stated(inheritance(UNKNOWN, role))]
        sides += [(one, 1) for one in await stated(inheritance(role, UNKNOWN))]
        having = await stated(
            relation(things.owner.term, atom("have"), some := compound(INSTANCES, atom(kind)))
        )
        evidence = await evidence_for(db, [*having, *(belief for belief, _ in sides)])
        named = {
            term_in_english(belief.statement.parts[side], evidence.wording(belief)): belief
            for belief, side in sides
            if sort_of(belief.statement.parts[side], evidence.wording(belief)) == "name"
        }
        if any(not named or evidence.wording(one)[f"noun {some}"][1] == "plural" for one in having):
            return None
        members |= named
    if not members:
        return None
    beliefs = list(members.values())
    text = f"{len(members)} that I know of: {listed(sorted(members))}."
    return await answer_from(
        db, str(len(members)), text, beliefs, await evidence_for(db, beliefs), happened=False
    )

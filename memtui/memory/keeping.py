"""Putting a memory and its claims into the store, and taking them out of force again."""

import time
from collections.abc import Sequence
from dataclasses import replace

from memtui.language.claims import Reading
from memtui.language.synonyms import renamed, renamed_wording
from memtui.language.wording import in_english
from memtui.memory import supersession
from memtui.memory.replies import Remembered, Replaced
from memtui.memory.upkeep import settle
from memtui.settings import Settings
from memtui.store import claims, events, memories, usage, words
from memtui.store.beliefs import Change
from memtui.store.claims import Claim, Held
from memtui.store.connection import Connection
from memtui.store.memories import NewMemory


async def keep(db: Connection, settings: Settings, new: NewMemory, reading: Reading) -> Remembered:
    now = time.time()
    memory_id = await memories.add(db, new, reader=reading.reader, unread=reading.unread, now=now)
    kept = await add_claims(db, settings, memory_id, new, reading)
    if settings.max_memories and (
        archived := await usage.archive_beyond(db, settings.max_memories, memory_id, now)
    ):
        await settle(db, [claim.statement for claim in await claims.of_memories(db, archived)])
        return replace(kept, archived=sorted(archived))
    return kept


async def add_claims(
    db: Connection, settings: Settings, memory_id: int, source: NewMemory, reading: Reading
) -> Remembered:
    kept: list[Claim] = []
    added: list[int] = []
    moved: list[Held] = []
    leader = None
    for said in reading.claims:
        claim = await _as_kept(db, settings, said)
        if claim.only_ends and not await supersession.is_held(db, claim.statement):
            continue
        # What is corrected is the sentence before, or else the memory before.
        previous = memory_id if claim.sentence else await memories.before(db, memory_id)
        claim_id = await claims.add(
            db,
            memory_id,
            claim,
            since=_since(claim, source.said_at),
            leader=leader if claim.is_follower else None,
            corrects=await supersession.aim_of(db, claim, previous),
            is_fresh=claim.is_event and source.step is not None,
        )
        leader = leader if claim.is_follower else claim_id
        await _note_words(db, claim_id, said, claim)
        await claims.refile(db, [claim.statement])
        moved += await supersession.enter(db, (await claims.with_ids(db, [claim_id]))[claim_id])
        kept.append(claim)
        added.append(claim_id)
    matured = await events.mature(db, settings.eternalization_distance)
    changes = await settle(
        db, [*(one.statement for one in kept), *(one.statement for one in moved), *matured]
    )
    replaced = [
        _replaced(old) for old in moved if old.id not in added and not old.leader and not old.superseded_by
    ]
    return Remembered(
        memory_id,
        replace(reading, claims=kept),
        changes=changes,
        replaced=list({old.text: old for old in replaced}.values()),
        is_outdated=await claims.any_overtaken(db, memory_id),
    )


async def withdraw(db: Connection, memory_id: int) -> list[Change]:
    await memories.mark_forgotten(db, memory_id, time.time())
    own = await _claims_in_flux(db, memory_id)
    return await settle(db, [claim.statement for claim in (*own, *await supersession.leave(db, own))])


async def reinstate(db: Connection, memory_id: int) -> list[Change]:
    await memories.mark_recovered(db, memory_id)
    await usage.note_use(db, [memory_id], time.time())
    return await reenter(db, await _claims_in_flux(db, memory_id), [])


async def reenter(db: Connection, entering: Sequence[Held], moved: list[Held]) -> list[Change]:
    """Place claims among the others, and settle them together with those that have `moved` already."""
    await claims.refile(db, [claim.statement for claim in (*entering, *moved)])
    for claim in entering:
        moved += await supersession.enter(db, (await claims.with_ids(db, [claim.id]))[claim.id])
    return await settle(db, [claim.statement for claim in (*entering, *moved)])


async def _claims_in_flux(db: Connection, memory_id: int) -> list[Held]:
    own = await claims.of_memories(db, [memory_id])
    if any(claim.is_event for claim in own):
        await events.note_revision(db)
    await claims.refile(db, [claim.statement for claim in own])
    return own


async def _as_kept(db: Connection, settings: Settings, claim: Claim) -> Claim:
    if claim.wording and not settings.time_handling:
        claim = replace(claim, is_event=False)
    names = await words.names_for(db, claim.words) if claim.words else {}
    return replace(
        claim, statement=renamed(claim.statement, names), wording=renamed_wording(claim.wording, names)
    )


async def _note_words(db: Connection, claim_id: int, said: Claim, kept: Claim) -> None:
    if said.words:
        await words.note(db, said.words, claim_id)
    if said.statement != kept.statement:
        await words.restate(db, claim_id, (said.statement, said.wording), (kept.statement, kept.wording))


def _since(claim: Claim, said_at: float) -> float:
    if claim.year is None or not 1970 < claim.year < time.localtime(said_at).tm_year:
        return said_at
    return time.mktime((claim.year, 7, 1, 0, 0, 0, 0, 0, -1))


def _replaced(old: Held) -> Replaced:
    text = in_english(old.statement, old.truth.frequency, old.wording, happened=old.is_event)
    return Replaced(old.memory_id, old.statement.text, text)

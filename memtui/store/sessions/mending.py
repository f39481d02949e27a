"""Putting right a session that holds wrong messages. What was kept, settled or purged there stays so."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from memtui.datatypes.memories import MessageSpan
from memtui.store.connection import Connection, json_list
from memtui.store.memories import erasing
from memtui.store.sessions import message_links
from memtui.store.transfer import cleared_text
from memtui.text import one_line

# How other stores know a message. Its marker has them withdraw it too.
_SUBJECT = "source || ' ' || sessions.external_id || ' ' || messages.external_id"
_AMONG = "IN (SELECT value FROM json_each(?))"
_WITH_SESSIONS = "messages JOIN sessions ON sessions.id = session_id"


class _Stored(NamedTuple):
    id: int
    text: str


async def ids_by_name(db: Connection, session_id: int) -> dict[str, int]:
    """The session's messages in their order: the id of each, by its external id."""
    sql = "SELECT external_id, id FROM messages WHERE session_id = ? ORDER BY id"
    return dict(await db.rows(sql, session_id))


async def mend(
    db: Connection, session_id: int, wrong: Collection[int], heirs: Collection[int], order: Sequence[int]
) -> bool:
    """Take out the `wrong` messages, for which the `heirs` were added, and put the rest in `order`.

    A message that the order lacks stays behind the one that it followed. Returns whether any was taken out.
    """
    rows = await db.rows("SELECT id, text FROM messages WHERE session_id = ? ORDER BY id", session_id)
    stored = list(map(_Stored._make, rows))
    old, new = [m for m in stored if m.id in wrong], [m for m in stored if m.id in heirs]
    texts = {message.id: message.text for message in stored}
    await db.run(
        f"""INSERT INTO purge_markers (kind, subject) SELECT 'message', {_SUBJECT} FROM {_WITH_SESSIONS}
        WHERE messages.id {_AMONG}""",
        json_list(wrong),
    )
    relocated = partial(_relocated, texts, wrong, heirs)
    staying = await message_links.delete(db, [message.id for message in old], relocated)
    await db.run_many("UPDATE messages SET role = 'unknown' WHERE id = ?", [(one,) for one in staying])
    left = [message.id for message in stored if message.id not in wrong or message.id in staying]
    await message_links.move_to_end(db, _out_of_place(left, order))
    if is_changed := len(staying) < len(old) or bool(new):
        await _recount(db, session_id, len(left))
    return is_changed


async def withdraw_marked(db: Connection, arrived: Sequence[int], added: Collection[int]) -> int:
    """Take out the messages that this store or the other has mended away.

    `arrived` are the other store's messages in its order, of which this one lacked those `added`.
    Returns how many messages lost words to a purge.
    """
    if not await db.number("SELECT EXISTS (SELECT 1 FROM purge_markers WHERE kind = 'message')"):
        return 0
    marked: dict[int, set[int]] = {}
    for session_id, message_id in await db.rows(
        f"""SELECT session_id, messages.id FROM {_WITH_SESSIONS}
        WHERE {_SUBJECT} IN (SELECT subject FROM purge_markers WHERE kind = 'message')"""
    ):
        marked.setdefault(session_id, set()).add(message_id)
    places = {message_id: place for place, message_id in enumerate(arrived)}
    cleared = 0
    for session_id, wrong in marked.items():
        right = [one for one in (await ids_by_name(db, session_id)).values() if one not in wrong]
        if wrong.isdisjoint(added):
            # It was mended there, so that store's order holds.
            heirs = {one for one in right if one in added}
            order = sorted((one for one in right if one in places), key=places.__getitem__)
        else:
            heirs, order = {one for one in right if one not in places}, []
        await _clear_heirs(db, session_id, wrong, heirs)
        # The wrong messages may still have the words that their heirs have lost.
        cleared += await db.number(
            f"SELECT sum(is_cleared) FROM messages WHERE id {_AMONG}", json_list(heirs)
        )
        await mend(db, session_id, wrong, heirs, order)
    if cleared:
        await erasing.compact_keywords(db)
    return cleared


async def without_purged(db: Connection, wrong: Collection[int], texts: Sequence[str]) -> list[str]:
    """The texts that replace the wrong messages, less what purges have taken out of those."""
    rows = await db.rows(
        f"SELECT text, is_cleared FROM messages WHERE id {_AMONG} ORDER BY id", json_list(wrong)
    )
    if not any(is_cleared for _, is_cleared in rows):
        return list(texts)
    return cleared_text.carried_over([text for text, _ in rows], texts)


async def _clear_heirs(
    db: Connection, session_id: int, wrong: Collection[int], heirs: Collection[int]
) -> None:
    """Apply one store's purges to the messages that the other has mended."""
    rows = await db.rows(f"SELECT id, text FROM messages WHERE id {_AMONG} ORDER BY id", json_list(heirs))
    kept = await without_purged(db, wrong, [text for _, text in rows])
    changes = [(heir, text, rest) for (heir, text), rest in zip(rows, kept, strict=True) if rest != text]
    (title,) = await db.column("SELECT title FROM sessions WHERE id = ?", session_id)
    for heir, text, rest in changes:
        await erasing.rewrite_message(db, heir, rest)
        if title.startswith(one_line(text, 60)):
            await erasing.retitle(db, session_id, one_line(rest, 60))


def _relocated(
    texts: Mapping[int, str], wrong: Collection[int], heirs: Collection[int], span: MessageSpan
) -> MessageSpan | None:
    """Where a passage of a wrong message stands now: in a copy of that message, or else in an heir."""
    whole = texts[span.message_id]
    for message_id, text in texts.items():
        if text == whole and message_id not in wrong:
            return span._replace(message_id=message_id)
    quote = whole[span.start : span.stop]
    for message_id, text in texts.items():
        if message_id in heirs and (start := text.find(quote)) >= 0:
            return MessageSpan(message_id, start, start + len(quote))
    return None


def _out_of_place(message_ids: Sequence[int], order: Sequence[int]) -> list[int]:
    """The messages that must move to the end, in turn, for all to be in order."""
    places = {message_id: place for place, message_id in enumerate(order)}
    place = -1
    for message_id in message_ids:
        place = places.setdefault(message_id, place)
    wanted = sorted(message_ids, key=places.__getitem__)
    return next((wanted[at:] for at in range(1, len(wanted)) if wanted[at] < wanted[at - 1]), [])


async def _recount(db: Connection, session_id: int, count: int) -> None:
    if not count:
        await db.run("DELETE FROM suggestions WHERE session_id = ? AND state = 'open'", session_id)
        await db.run("UPDATE suggestions SET session_id = NULL WHERE session_id = ?", session_id)
        await db.run("DELETE FROM sessions WHERE id = ?", session_id)
    await db.run(
        """UPDATE sessions SET message_count = ?2, scanned_count = 0, reading_offset = 0,
            reading_position = min(reading_position, ?2 - 1)
        WHERE id = ?1""",
        *(session_id, count),
    )

"""What importing again changes in a stored session, apart from adding messages at its end."""

from dataclasses import replace

from memtui.store.connection import Connection, json_list
from memtui.store.sessions import mending
from memtui.store.sessions.importing import Addition, Conversation, add_messages


async def mend(db: Connection, addition: Addition) -> bool:
    """Replace a session's wrong messages, and add its new ones. False if there was nothing to mend."""
    conversation, session_id = addition.conversation, addition.session_id
    if addition.is_new or not conversation.withdrawn:
        return False
    names = [
        name for m in conversation.messages for name in (*(stage for stage, _ in m.stages), m.external_id)
    ]
    before = await mending.ids_by_name(db, session_id)
    if not (
        wrong := {before[name] for name in set(conversation.withdrawn).difference(names) & before.keys()}
    ):
        return False
    was_done = await db.number("SELECT status = 'done' FROM sessions WHERE id = ?", session_id)
    known = await db.rows("SELECT role, text FROM messages WHERE session_id = ?", session_id)
    # Purged words must not reach the file again, even for a moment.
    texts = await mending.without_purged(db, wrong, [message.text for message in addition.messages])
    pairs = list(zip(addition.messages, texts, strict=True))
    if pairs:
        await add_messages(db, [(session_id, replace(message, text=text)) for message, text in pairs])
    await db.run_many(
        "UPDATE messages SET is_cleared = 1 WHERE session_id = ? AND external_id = ?",
        [(session_id, message.external_id) for message, text in pairs if text != message.text],
    )
    ids = await mending.ids_by_name(db, session_id)
    heirs = {ids[name] for name in ids.keys() - before.keys()}
    is_changed = await mending.mend(
        db, session_id, wrong, heirs, [ids[name] for name in names if name in ids]
    )
    if conversation.misread and conversation.time:
        await db.run("UPDATE sessions SET time = ? WHERE id = ?", conversation.time, session_id)
    if was_done:
        # Words that were only cut otherwise have been read, so they reopen nothing.
        unread = {
            message.external_id
            for message, kept in pairs
            if not any(message.role in (role, "unknown") and kept in text for role, text in known)
        }
        places = [at for at, name in enumerate(await mending.ids_by_name(db, session_id)) if name in unread]
        await db.run(
            "UPDATE sessions SET status = ?, reading_position = coalesce(?, reading_position) WHERE id = ?",
            *("pending" if places else "done", min(places, default=None), session_id),
        )
    return is_changed


async def withdraw(db: Connection, conversation: Conversation) -> bool:
    """Take out what an earlier release took for a conversation. False if it is not stored."""
    sql = "SELECT id FROM sessions WHERE source = ? AND external_id = ?"
    session_id = await db.number(sql, conversation.source, conversation.external_id)
    wrong = set((await mending.ids_by_name(db, session_id)).values())
    return bool(wrong) and await mending.mend(db, session_id, wrong, (), ())


async def retitle(db: Connection, addition: Addition) -> None:
    """Give a session the title that it has had since it was stored, unless a purge has been there."""
    conversation = addition.conversation
    if addition.is_new or not (outdated := set(conversation.first_titles) - {conversation.title}):
        return
    if await db.rows(
        """UPDATE sessions SET title = ?2 WHERE id = ?1 AND title IN (SELECT value FROM json_each(?3))
        AND NOT is_cleared
        AND NOT EXISTS (SELECT 1 FROM messages WHERE session_id = ?1 AND is_cleared) RETURNING 1""",
        *(addition.session_id, conversation.title, json_list(outdated)),
    ):
        # A trigger takes any new title for the work of a purge.
        await db.run("UPDATE sessions SET is_cleared = 0 WHERE id = ?", addition.session_id)

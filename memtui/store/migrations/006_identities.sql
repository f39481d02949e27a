-- Format 6 lets changes travel between stores. Triggers do the bookkeeping, so no writer needs to know.

-- A memory's lasting identity. It sorts after that of every memory which the store had when it was kept.
-- Older memories get one from their times, so that all stores agree on it. See store/transfer/old_exports.py.
ALTER TABLE memories ADD COLUMN uid TEXT;
UPDATE memories SET uid = derived FROM (
    SELECT own, printf('%017d-%d-%d', kept, said, row_number() OVER (PARTITION BY kept, said ORDER BY own))
        AS derived
    FROM (SELECT id AS own, CAST(kept_at * 1e6 AS INTEGER) AS kept, CAST(said_at * 1e6 AS INTEGER) AS said
        FROM memories))
WHERE id = own;
CREATE UNIQUE INDEX memories_by_uid ON memories (uid);

-- The memory that it was typed after, and how many steps later. See store/transfer/ordering.py.
ALTER TABLE memories ADD COLUMN follows TEXT;
ALTER TABLE memories ADD COLUMN pause INTEGER;
CREATE INDEX memories_by_step ON memories (step DESC) WHERE step IS NOT NULL;
UPDATE memories SET (follows, pause) = (
    SELECT uid, memories.step - step FROM memories AS earlier
    WHERE step <= memories.step AND +id < memories.id ORDER BY step DESC, id LIMIT 1)
WHERE step IS NOT NULL;

-- How many of its claims have given way to another reading. The copy with the most has the newest.
ALTER TABLE memories ADD COLUMN dropped_claims INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER claim_dropped AFTER DELETE ON claims BEGIN
    UPDATE memories SET dropped_claims = dropped_claims + 1 WHERE id = old.memory_id;
END;

CREATE INDEX edits ON memories (edit_of) WHERE edit_of IS NOT NULL;

-- Each time that a state was set. A change replaces the marks that its store has seen, and the highest
-- value among the rest holds, so no clock decides. A value of 0 needs no mark. See store/transfer/marks.py.
CREATE TABLE marks (
    field TEXT NOT NULL,
    subject TEXT NOT NULL,
    token TEXT NOT NULL,
    value INTEGER NOT NULL,
    is_replaced INTEGER NOT NULL,
    PRIMARY KEY (field, subject, token)
) WITHOUT ROWID;

-- The states that travel, as the tables have them.
CREATE VIEW states (field, id, subject, value) AS
SELECT 'forgotten', id, uid, forgotten_at IS NOT NULL FROM memories
UNION ALL SELECT 'archived', id, uid, archived_at IS NOT NULL FROM memories
UNION ALL SELECT 'pinned', id, uid, is_pinned FROM memories
UNION ALL SELECT 'private', id, uid, is_private FROM memories
UNION ALL SELECT 'private_session', id, source || ' ' || external_id, is_private FROM sessions
UNION ALL SELECT 'status', id, source || ' ' || external_id,
    CASE status WHEN 'pending' THEN 0 WHEN 'in_progress' THEN 1 WHEN 'done' THEN 2 ELSE 3 END FROM sessions
UNION ALL SELECT 'apart', id, entry, is_apart FROM words
UNION ALL SELECT 'rejected', id, fingerprint || iif(finder = 'model', ' ' || length(text), ''),
    state = 'rejected' FROM suggestions WHERE state != 'accepted' AND text != '';

INSERT OR IGNORE INTO marks SELECT field, subject, 'first-' || value, value, 0 FROM states WHERE value;

-- Inserting a state here marks it, unless the marks say so already.
CREATE VIEW marking (field, subject, value) AS SELECT '', '', 0 WHERE 0;

CREATE TRIGGER state_marked INSTEAD OF INSERT ON marking WHEN new.value != (
    SELECT coalesce(max(value), 0) FROM marks
    WHERE field = new.field AND subject = new.subject AND NOT is_replaced)
BEGIN
    UPDATE marks SET is_replaced = 1 WHERE field = new.field AND subject = new.subject AND NOT is_replaced;
    INSERT INTO marks SELECT new.field, new.subject, lower(hex(randomblob(8))), new.value, 0 WHERE new.value;
END;

CREATE TRIGGER memory_marked AFTER UPDATE OF forgotten_at, archived_at, is_pinned, is_private ON memories BEGIN
    INSERT INTO marking SELECT 'forgotten', new.uid, new.forgotten_at IS NOT NULL
        WHERE new.forgotten_at IS NOT old.forgotten_at;
    INSERT INTO marking SELECT 'archived', new.uid, new.archived_at IS NOT NULL
        WHERE new.archived_at IS NOT old.archived_at;
    INSERT INTO marking SELECT 'pinned', new.uid, new.is_pinned WHERE new.is_pinned != old.is_pinned;
    INSERT INTO marking SELECT 'private', new.uid, new.is_private WHERE new.is_private != old.is_private;
END;

CREATE TRIGGER session_marked AFTER UPDATE OF status, is_private ON sessions
WHEN new.status != old.status OR new.is_private != old.is_private BEGIN
    INSERT INTO marking SELECT field, subject, value FROM states WHERE id = new.id
        AND (field = 'status' AND new.status != old.status
            OR field = 'private_session' AND new.is_private != old.is_private);
END;

CREATE TRIGGER word_marked AFTER UPDATE OF is_apart ON words WHEN new.is_apart != old.is_apart BEGIN
    INSERT INTO marking VALUES ('apart', new.entry, new.is_apart);
END;

CREATE TRIGGER word_deleted AFTER DELETE ON words BEGIN
    DELETE FROM marks WHERE field = 'apart' AND subject = old.entry;
END;

CREATE TRIGGER suggestion_marked AFTER UPDATE OF state ON suggestions
WHEN (new.state = 'rejected') != (old.state = 'rejected') BEGIN
    INSERT INTO marking SELECT field, subject, value FROM states WHERE id = new.id AND field = 'rejected';
END;

-- A memory that is restored brings its uid.
CREATE TRIGGER memory_identified AFTER INSERT ON memories WHEN new.uid IS NULL BEGIN
    UPDATE memories SET
        uid = printf('%017d-%s',
            max(CAST(new.kept_at * 1e6 AS INTEGER),
                coalesce(CAST(substr((SELECT max(uid) FROM memories), 1, 17) AS INTEGER) + 1, 0)),
            lower(hex(randomblob(8)))),
        (follows, pause) = (
            SELECT uid, new.step - step FROM memories
            WHERE step <= new.step AND +id != new.id ORDER BY step DESC, id LIMIT 1)
    WHERE id = new.id;
    -- What is said now comes after all that was said before, though another clock was up to a day ahead.
    UPDATE memories SET said_at = ahead + 0.001 FROM (
        SELECT said_at AS ahead FROM memories
        WHERE said_at > new.said_at AND said_at < new.said_at + 86400
            AND (+step IS NOT NULL OR origin = 'verdict')
        ORDER BY said_at DESC LIMIT 1)
    WHERE id = new.id AND new.edit_of IS NULL AND (new.step IS NOT NULL OR new.origin = 'verdict');
    -- This edit was made knowing that the memory is private, so its own mark is meant. See store/transfer/edits.py.
    INSERT INTO marks SELECT 'private', own.uid, 'known', 1, 1 FROM memories AS own, memories AS edited
        WHERE own.id = new.id AND edited.id = new.edit_of AND edited.is_private;
END;

CREATE TRIGGER claim_postdated AFTER INSERT ON claims WHEN EXISTS (
    SELECT 1 FROM memories
    WHERE id = new.memory_id AND said_at > kept_at AND said_at > new.since AND said_at < new.since + 86401)
BEGIN
    UPDATE claims SET since = (SELECT said_at FROM memories WHERE id = new.memory_id) WHERE id = new.id;
END;

-- What was deleted, by its identity alone. See store/transfer/purge_markers.py.
CREATE TABLE purge_markers (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    -- A draft's key may be used again, so only what was written until this time is meant.
    until REAL NOT NULL DEFAULT 0,
    UNIQUE (kind, subject, until) ON CONFLICT IGNORE
);

CREATE TRIGGER memory_purged AFTER DELETE ON memories BEGIN
    INSERT INTO purge_markers (kind, subject) VALUES ('memory', old.uid);
    INSERT INTO purge_markers (kind, subject) SELECT 'spared', uid FROM memories WHERE edit_of = old.id;
END;

CREATE TRIGGER turn_purged AFTER DELETE ON turns BEGIN
    INSERT INTO purge_markers (kind, subject) VALUES ('turn', CAST(old.time * 1e6 AS INTEGER));
END;

CREATE TRIGGER run_purged AFTER DELETE ON runs BEGIN
    INSERT INTO purge_markers (kind, subject) VALUES ('run', CAST(old.started_at * 1e6 AS INTEGER));
END;

CREATE TRIGGER draft_removed AFTER DELETE ON drafts BEGIN
    INSERT INTO purge_markers (kind, subject, until) VALUES ('draft', old.key, old.changed_at);
END;

-- Set once a purge has taken words out of the text or the title. See store/transfer/cleared_text.py.
ALTER TABLE messages ADD COLUMN is_cleared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN is_cleared INTEGER NOT NULL DEFAULT 0;
UPDATE messages SET is_cleared = 1 WHERE instr(text, '[purged]');
UPDATE sessions SET is_cleared = 1 WHERE instr(title, '[purged]');

CREATE TRIGGER message_rewritten AFTER UPDATE OF text ON messages WHEN new.text != old.text BEGIN
    UPDATE messages SET is_cleared = 1 WHERE id = new.id;
END;

CREATE TRIGGER session_retitled AFTER UPDATE OF title ON sessions WHEN new.title != old.title BEGIN
    UPDATE sessions SET is_cleared = 1 WHERE id = new.id;
END;

-- The contents of sync files that the store has taken in or written, and how many purges each knew of.
CREATE TABLE synced_files (
    name TEXT NOT NULL PRIMARY KEY,
    digest TEXT NOT NULL,
    purges INTEGER NOT NULL
) WITHOUT ROWID;

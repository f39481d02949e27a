-- This format indexes Asian scripts by their words, lets messages be replaced, and adds followed folders.

-- Changes to the keyword index go through this view. The command is null, or 'delete'.
CREATE VIEW indexing (command, document, text) AS SELECT NULL, 0, '' WHERE 0;

-- Most texts need nothing of memtui/scripts.py, and are indexed without a call to Python.
CREATE TRIGGER text_indexed INSTEAD OF INSERT ON indexing BEGIN
    INSERT INTO keywords (keywords, rowid, text) VALUES (new.command, new.document, iif(
        length(new.text) < length(CAST(new.text AS BLOB))
            AND new.text GLOB '*[' || char(0x900, 45, 0x11ff, 0x3000, 45, 0xffdc) || ']*',
        indexed_text(new.text), new.text));
END;

CREATE TEMP TABLE affected AS SELECT * FROM (
    SELECT -id AS document, text FROM messages
    UNION ALL SELECT id, text FROM memories WHERE forgotten_at IS NULL)
WHERE length(text) < length(CAST(text AS BLOB))
    AND text GLOB '*[' || char(0x900, 45, 0x11ff, 0x3000, 45, 0xffdc) || ']*'
ORDER BY document;
INSERT INTO keywords (keywords, rowid, text) SELECT 'delete', document, text FROM affected;
INSERT INTO indexing SELECT NULL, document, text FROM affected;
DROP TABLE affected;

-- The importer tells much faster than GLOB that a text needs nothing. It holds only for the text as added.
ALTER TABLE messages ADD COLUMN came_plain INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER plain_message_added AFTER INSERT ON messages WHEN new.came_plain BEGIN
    INSERT INTO keywords (rowid, text) VALUES (-new.id, new.text);
END;

DROP TRIGGER message_added;
CREATE TRIGGER message_added AFTER INSERT ON messages WHEN NOT new.came_plain BEGIN
    INSERT INTO indexing VALUES (NULL, -new.id, new.text);
END;

DROP TRIGGER memory_added;
CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
    INSERT INTO indexing VALUES (NULL, new.id, new.text);
END;

DROP TRIGGER memory_forgotten;
CREATE TRIGGER memory_forgotten AFTER UPDATE OF forgotten_at ON memories
WHEN old.forgotten_at IS NULL AND new.forgotten_at IS NOT NULL BEGIN
    INSERT INTO indexing VALUES ('delete', old.id, old.text);
END;

DROP TRIGGER memory_recovered;
CREATE TRIGGER memory_recovered AFTER UPDATE OF forgotten_at ON memories
WHEN old.forgotten_at IS NOT NULL AND new.forgotten_at IS NULL BEGIN
    INSERT INTO indexing VALUES (NULL, new.id, new.text);
END;

-- A message gets a new id when it moves within its session. See store/sessions/mending.py.
DROP TRIGGER message_cleared;
CREATE TRIGGER message_changed AFTER UPDATE OF id, text ON messages BEGIN
    INSERT INTO indexing VALUES ('delete', -old.id, old.text), (NULL, -new.id, new.text);
    DELETE FROM pieces WHERE document = -old.id;
    DELETE FROM unindexed WHERE document = -old.id;
    INSERT INTO unindexed (embedder_id, document, voice, time)
    SELECT embedders.id, -new.id, 1 + (new.role = 'assistant'), coalesce(new.time, sessions.time)
    FROM embedders, sessions WHERE sessions.id = new.session_id;
END;

CREATE TRIGGER message_deleted AFTER DELETE ON messages BEGIN
    INSERT INTO indexing VALUES ('delete', -old.id, old.text);
    DELETE FROM pieces WHERE document = -old.id;
    DELETE FROM unindexed WHERE document = -old.id;
END;

-- These belong to one machine, and are not exported. A path is in the file system's own bytes.
CREATE TABLE followed_folders (path BLOB NOT NULL PRIMARY KEY) WITHOUT ROWID;

-- A stamp is a digest of the name, size and times that a file had when it was read.
CREATE TABLE followed_files (
    folder BLOB NOT NULL REFERENCES followed_folders ON DELETE CASCADE,
    stamp TEXT NOT NULL,
    PRIMARY KEY (folder, stamp)
) WITHOUT ROWID;

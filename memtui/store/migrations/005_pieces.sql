-- Format 5 embeds a text piece by piece, in 8 bits, and remembers which passages were purged.

-- See store/search/documents.py.
CREATE VIEW documents (document, voice, time, text) AS
SELECT id, 0, said_at, text FROM memories
UNION ALL SELECT -messages.id, 1 + (role = 'assistant'), coalesce(messages.time, sessions.time), text
FROM messages JOIN sessions ON sessions.id = session_id;

-- Every text is queued for an embedder when it is first used, and each new text from then on.
CREATE TABLE embedders (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

CREATE TABLE unindexed (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    embedder_id INTEGER NOT NULL REFERENCES embedders,
    document INTEGER NOT NULL,
    voice INTEGER NOT NULL,
    time REAL NOT NULL,
    UNIQUE (document, embedder_id) ON CONFLICT REPLACE
);
CREATE INDEX unindexed_in_order ON unindexed (embedder_id, voice, time DESC);

-- A vector is of the characters from start to stop. Those of one document are added together.
CREATE TABLE pieces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    embedder_id INTEGER NOT NULL REFERENCES embedders,
    document INTEGER NOT NULL,
    voice INTEGER NOT NULL,
    time REAL NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX pieces_by_document ON pieces (document);

-- The vector of a text's opening serves until the text has had its turn in the queue.
INSERT INTO embedders (name) SELECT DISTINCT model FROM vectors;
INSERT INTO pieces (embedder_id, document, voice, time, start, stop, vector)
SELECT embedders.id, document, voice, time, 0, min(length(text), 1000), in_8_bits(vector)
FROM documents CROSS JOIN embedders CROSS JOIN vectors USING (document) WHERE model = name;
INSERT INTO unindexed (embedder_id, document, voice, time)
SELECT embedders.id, document, voice, time FROM embedders, documents;
DROP TRIGGER message_cleared;
DROP TABLE vectors;

CREATE TRIGGER memory_queued AFTER INSERT ON memories BEGIN
    INSERT INTO unindexed (embedder_id, document, voice, time) SELECT id, new.id, 0, new.said_at FROM embedders;
END;

CREATE TRIGGER message_queued AFTER INSERT ON messages WHEN EXISTS (SELECT 1 FROM embedders) BEGIN
    INSERT INTO unindexed (embedder_id, document, voice, time)
    SELECT embedders.id, -new.id, 1 + (new.role = 'assistant'), coalesce(new.time, sessions.time)
    FROM embedders, sessions WHERE sessions.id = new.session_id;
END;

CREATE TRIGGER memory_deleted AFTER DELETE ON memories BEGIN
    DELETE FROM pieces WHERE document = old.id;
    DELETE FROM unindexed WHERE document = old.id;
END;

CREATE TRIGGER message_cleared AFTER UPDATE OF text ON messages BEGIN
    INSERT INTO keywords (keywords, rowid, text) VALUES ('delete', -old.id, old.text);
    INSERT INTO keywords (rowid, text) VALUES (-new.id, new.text);
    DELETE FROM pieces WHERE document = -old.id;
    INSERT INTO unindexed (embedder_id, document, voice, time)
    SELECT embedders.id, -new.id, 1 + (new.role = 'assistant'), coalesce(new.time, sessions.time)
    FROM embedders, sessions WHERE sessions.id = new.session_id;
END;

-- The parts of messages whose memory was purged, in characters. They give no answer.
CREATE TABLE purged_passages (
    message_id INTEGER NOT NULL REFERENCES messages,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    PRIMARY KEY (message_id, start, stop)
) WITHOUT ROWID;

CREATE INDEX memories_by_time ON memories (said_at);

-- What is private, and the sessions that are skipped, never leave the machine. See memory/outgoing/.
ALTER TABLE memories ADD COLUMN is_private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN is_private INTEGER NOT NULL DEFAULT 0;
CREATE INDEX private_memories ON memories (id) WHERE is_private;
CREATE INDEX closed_sessions ON sessions (id) WHERE is_private OR status = 'skipped';

-- The documents that a reader may not see: none, until store/views.py puts others in their place.
CREATE VIEW withheld_memories (id) AS SELECT 0 WHERE 0;
CREATE VIEW withheld (document) AS SELECT 0 WHERE 0;

-- The files that were written from the store, so that a purge can look in them.
CREATE TABLE written_files (path TEXT NOT NULL PRIMARY KEY, kind TEXT NOT NULL) WITHOUT ROWID;

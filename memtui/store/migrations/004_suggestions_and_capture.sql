-- Format 4 adds what the capture form says of a memory, drafts, suggestions and the details of handoffs.

-- See Details in store/details.py.
ALTER TABLE memories ADD COLUMN kind TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN sureness TEXT NOT NULL DEFAULT 'sure';
ALTER TABLE memories ADD COLUMN source_note TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN own_claims TEXT;
-- The duplicate that it was forgotten for.
ALTER TABLE memories ADD COLUMN replaced_by INTEGER;
CREATE INDEX replaced_memories ON memories (replaced_by) WHERE replaced_by IS NOT NULL;

CREATE TABLE tags (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    tag TEXT NOT NULL,
    PRIMARY KEY (memory_id, tag)
) WITHOUT ROWID;
CREATE INDEX tags_by_name ON tags (tag);

-- The parts of messages that a memory was captured from, in characters.
CREATE TABLE passages (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    message_id INTEGER NOT NULL REFERENCES messages,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    PRIMARY KEY (memory_id, message_id)
) WITHOUT ROWID;
CREATE INDEX passages_by_message ON passages (message_id);
INSERT INTO passages
SELECT id, message_id, max(found - 1, 0), iif(found, found - 1 + own, whole) FROM (
    SELECT memories.id, message_id, instr(messages.text, memories.text) AS found,
        length(memories.text) AS own, length(messages.text) AS whole
    FROM memories JOIN messages ON messages.id = message_id);

CREATE TABLE drafts (
    key TEXT NOT NULL PRIMARY KEY,
    text TEXT NOT NULL,
    -- JSON: the other fields of Draft in store/drafts.py.
    fields TEXT NOT NULL,
    changed_at REAL NOT NULL
);

-- See Suggestion in store/suggestions.py.
CREATE TABLE suggestions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Null for what an assistant had saved outside any one conversation.
    session_id INTEGER REFERENCES sessions,
    message_id INTEGER REFERENCES messages,
    start INTEGER,
    stop INTEGER,
    text TEXT NOT NULL,
    quote TEXT NOT NULL,
    kind TEXT NOT NULL,
    finder TEXT NOT NULL,
    source TEXT,
    time REAL,
    -- Of the quote's words. Suggestions that share it are accepted and rejected together.
    fingerprint TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'accepted', 'rejected')),
    memory_id INTEGER REFERENCES memories ON DELETE SET NULL
);
CREATE INDEX suggestions_by_session ON suggestions (session_id);
CREATE INDEX suggestions_by_message ON suggestions (message_id);
CREATE INDEX suggestions_by_fingerprint ON suggestions (fingerprint);
CREATE INDEX suggestions_by_memory ON suggestions (memory_id) WHERE memory_id IS NOT NULL;

-- The character of the message at which reading stopped.
ALTER TABLE sessions ADD COLUMN reading_offset INTEGER NOT NULL DEFAULT 0;
-- How many of its messages have been searched for suggestions, and how many of those are open.
ALTER TABLE sessions ADD COLUMN scanned_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN suggestion_count INTEGER NOT NULL DEFAULT 0;
CREATE INDEX unscanned_sessions ON sessions (time) WHERE scanned_count < message_count;

CREATE TRIGGER suggestion_added AFTER INSERT ON suggestions WHEN new.state = 'open' BEGIN
    UPDATE sessions SET suggestion_count = suggestion_count + 1 WHERE id = new.session_id;
END;

CREATE TRIGGER suggestion_settled AFTER UPDATE OF state ON suggestions BEGIN
    UPDATE sessions SET suggestion_count = suggestion_count + (new.state = 'open') - (old.state = 'open')
    WHERE id = new.session_id;
END;

CREATE TRIGGER suggestion_deleted AFTER DELETE ON suggestions WHEN old.state = 'open' BEGIN
    UPDATE sessions SET suggestion_count = suggestion_count - 1 WHERE id = old.session_id;
END;

-- A session that is reopened at its new messages is read from the start of the first.
CREATE TRIGGER session_reopened AFTER UPDATE OF message_count ON sessions
WHEN new.reading_position != old.reading_position BEGIN
    UPDATE sessions SET reading_offset = 0 WHERE id = new.id;
END;

-- A leading ~ marks an id that is unique in its whole source. See store/importing.py.
CREATE INDEX messages_by_shared_id ON messages (external_id) WHERE external_id >= '~';

-- Larger segments, merged less often, take two fifths off the time to index a large import.
INSERT INTO keywords (keywords, rank) VALUES ('automerge', 16), ('crisismerge', 32), ('hashsize', 8000000);

-- JSON: see Step in store/runs.py.
ALTER TABLE run_steps ADD COLUMN details TEXT NOT NULL DEFAULT '{}';

-- Few claims end or correct others. See any_forceful in store/claims.py.
CREATE INDEX forceful_claims ON claims (since) WHERE force NOT IN ('adds', 'states');

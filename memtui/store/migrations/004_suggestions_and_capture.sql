-- Format 4 adds suggestions.

CREATE TABLE suggestions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Null for what an assistant had saved outside any one conversation.
    session_id INTEGER REFERENCES sessions,
    text TEXT NOT NULL,
    -- 'saved' for an assistant's own memory.
    finder TEXT NOT NULL,
    -- The assistant that had saved it, and when.
    source TEXT,
    time REAL,
    -- Of its words, so that they are offered once.
    fingerprint TEXT NOT NULL UNIQUE
);

-- A leading ~ marks an id that is unique in its whole source. See store/importing.py.
CREATE INDEX messages_by_shared_id ON messages (external_id) WHERE external_id >= '~';

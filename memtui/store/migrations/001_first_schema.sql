-- Times are seconds since the epoch. AUTOINCREMENT marks ids that must never be used twice.

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    external_id TEXT NOT NULL,
    title TEXT NOT NULL,
    time REAL NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'in_progress', 'done', 'skipped')),
    reading_position INTEGER NOT NULL DEFAULT 0,
    message_count INTEGER NOT NULL DEFAULT 0,
    UNIQUE (source, external_id)
);
CREATE INDEX sessions_in_queue_order ON sessions (status IN ('done', 'skipped'), time DESC, id DESC);
CREATE INDEX sessions_by_status ON sessions (status);

-- Within a session, messages are in the order of their ids.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id INTEGER NOT NULL REFERENCES sessions,
    external_id TEXT NOT NULL,
    role TEXT NOT NULL,
    text TEXT NOT NULL,
    time REAL,
    UNIQUE (session_id, external_id)
);

CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    origin TEXT NOT NULL,
    message_id INTEGER REFERENCES messages,
    said_at REAL NOT NULL,
    kept_at REAL NOT NULL,
    forgotten_at REAL,
    -- What turned the text into claims, so that a better reader can tell what to read again.
    reader TEXT NOT NULL,
    -- Set for captured text, so that capturing it twice keeps it once.
    fingerprint TEXT
);
CREATE INDEX memories_by_message ON memories (message_id) WHERE message_id IS NOT NULL;
CREATE UNIQUE INDEX memories_by_fingerprint ON memories (fingerprint)
    WHERE fingerprint IS NOT NULL AND forgotten_at IS NULL;

-- A statement keeps its id for good, and a belief has the id of its statement.
CREATE TABLE statements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    narsese TEXT NOT NULL UNIQUE
);

-- A claim's id is its evidence id in the reasoner.
CREATE TABLE claims (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memory_id INTEGER NOT NULL REFERENCES memories,
    statement_id INTEGER NOT NULL REFERENCES statements,
    frequency REAL NOT NULL,
    confidence REAL NOT NULL,
    wording TEXT NOT NULL
);
CREATE INDEX claims_by_memory ON claims (memory_id);
CREATE INDEX claims_by_statement ON claims (statement_id);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    plan TEXT NOT NULL,
    model TEXT NOT NULL,
    folder TEXT,
    started_at REAL NOT NULL
);

CREATE TABLE run_steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER NOT NULL REFERENCES runs,
    method TEXT NOT NULL,
    kind TEXT NOT NULL,
    prompt TEXT NOT NULL,
    reply TEXT NOT NULL,
    text TEXT NOT NULL,
    prompt_tokens INTEGER NOT NULL
);
CREATE INDEX run_steps_by_run ON run_steps (run_id);

-- Everything below follows from the tables above.

-- The reasoner's index, of statements that have a claim in force.
CREATE TABLE statement_keys (
    key TEXT NOT NULL,
    statement_id INTEGER NOT NULL REFERENCES statements,
    PRIMARY KEY (key, statement_id)
) WITHOUT ROWID;

CREATE TABLE beliefs (
    id INTEGER PRIMARY KEY REFERENCES statements,
    text TEXT NOT NULL,
    frequency REAL NOT NULL,
    confidence REAL NOT NULL,
    basis TEXT NOT NULL,
    derivation TEXT NOT NULL,
    -- The most recently changed belief has the highest.
    change INTEGER NOT NULL UNIQUE
);
CREATE INDEX guesses ON beliefs (id) WHERE basis = 'guessed';

CREATE TABLE belief_evidence (
    claim_id INTEGER NOT NULL REFERENCES claims,
    belief_id INTEGER NOT NULL REFERENCES beliefs ON DELETE CASCADE,
    PRIMARY KEY (claim_id, belief_id)
) WITHOUT ROWID;
CREATE INDEX belief_evidence_by_belief ON belief_evidence (belief_id);

-- Search ranks memories and messages together. A document is a memory's id, or a message's id negated.
CREATE VIRTUAL TABLE keywords USING fts5 (text, content='', tokenize='porter unicode61 remove_diacritics 2');

CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    model TEXT NOT NULL,
    document INTEGER NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (model, document)
);

CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN
    INSERT INTO keywords (rowid, text) VALUES (-new.id, new.text);
END;

CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
    INSERT INTO keywords (rowid, text) VALUES (new.id, new.text);
END;

CREATE TRIGGER memory_forgotten AFTER UPDATE OF forgotten_at ON memories
WHEN old.forgotten_at IS NULL AND new.forgotten_at IS NOT NULL BEGIN
    INSERT INTO keywords (keywords, rowid, text) VALUES ('delete', old.id, old.text);
END;

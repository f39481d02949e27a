-- Format 3 adds events, supersession, attention, merged words, undo and the chat's history.

-- The tick of the reasoner's clock at which it was typed.
ALTER TABLE memories ADD COLUMN step INTEGER;
-- How many of its sentences gave no claim.
ALTER TABLE memories ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;
-- The memory that it is an edit of.
ALTER TABLE memories ADD COLUMN edit_of INTEGER;
ALTER TABLE memories ADD COLUMN is_pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN archived_at REAL;
ALTER TABLE memories ADD COLUMN used_at REAL NOT NULL DEFAULT 0;
-- See store/usage.py.
ALTER TABLE memories ADD COLUMN usefulness REAL NOT NULL DEFAULT 0;
UPDATE memories SET
    used_at = kept_at,
    usefulness = kept_at / 1209600,
    unread = NOT EXISTS (SELECT 1 FROM claims WHERE memory_id = memories.id);
CREATE INDEX typed_memories ON memories (said_at) WHERE origin = 'typed';
CREATE INDEX memories_by_use ON memories (used_at) WHERE forgotten_at IS NULL AND archived_at IS NULL;
CREATE INDEX memories_by_usefulness ON memories (is_pinned, usefulness)
    WHERE forgotten_at IS NULL AND archived_at IS NULL;
CREATE INDEX memories_out_of_mind ON memories (id) WHERE forgotten_at IS NOT NULL OR archived_at IS NOT NULL;

-- See Claim and Held in store/claims.py.
ALTER TABLE claims ADD COLUMN force TEXT NOT NULL DEFAULT 'adds';
ALTER TABLE claims ADD COLUMN sentence INTEGER NOT NULL DEFAULT 0;
ALTER TABLE claims ADD COLUMN since REAL NOT NULL DEFAULT 0;
ALTER TABLE claims ADD COLUMN delay REAL NOT NULL DEFAULT 0;
ALTER TABLE claims ADD COLUMN is_event INTEGER NOT NULL DEFAULT 0;
ALTER TABLE claims ADD COLUMN leader INTEGER;
ALTER TABLE claims ADD COLUMN superseded_by INTEGER;
-- Set while an event is too new to be general evidence.
ALTER TABLE claims ADD COLUMN is_fresh INTEGER NOT NULL DEFAULT 0;
-- The statement and wording as JSON, as they were before a word in them was merged with another.
ALTER TABLE claims ADD COLUMN as_said TEXT;
UPDATE claims SET since = (SELECT said_at FROM memories WHERE memories.id = memory_id);
-- The only rule that earlier formats read from English follows the denial just before it.
UPDATE claims SET leader = id - 1
WHERE wording != '{}' AND (SELECT narsese FROM statements WHERE statements.id = statement_id) LIKE '<<$1 %';
CREATE INDEX claims_by_time ON claims (since);
CREATE INDEX claims_by_leader ON claims (leader) WHERE leader IS NOT NULL;
CREATE INDEX superseded_claims ON claims (superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX events ON claims (id) WHERE is_event;
CREATE INDEX fresh_events ON claims (id) WHERE is_fresh;

-- One row. The revision rises when the past of the events changes, so that what was learned is learned anew.
CREATE TABLE clock (step INTEGER NOT NULL, last_input INTEGER NOT NULL, revision INTEGER NOT NULL);
INSERT INTO clock VALUES (1, 1, 0);

CREATE TABLE goals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    narsese TEXT NOT NULL,
    frequency REAL NOT NULL,
    confidence REAL NOT NULL,
    step INTEGER NOT NULL
);

-- Statements that an English goal may be matched to, though they are not believed.
CREATE TABLE grounds (narsese TEXT NOT NULL PRIMARY KEY);

-- An entry is a part of speech and a lemma, as "NOUN sofa".
CREATE TABLE words (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry TEXT NOT NULL UNIQUE,
    model TEXT NOT NULL DEFAULT '',
    vector BLOB,
    merged_into INTEGER REFERENCES words,
    similarity REAL,
    -- Set when the user has undone its merge.
    is_apart INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX words_by_model ON words (model);
CREATE INDEX merged_words ON words (merged_into) WHERE merged_into IS NOT NULL;

CREATE TABLE claim_words (
    claim_id INTEGER NOT NULL REFERENCES claims ON DELETE CASCADE,
    word_id INTEGER NOT NULL REFERENCES words,
    PRIMARY KEY (claim_id, word_id)
) WITHOUT ROWID;
CREATE INDEX claim_words_by_word ON claim_words (word_id);

-- What can be undone. The target is a memory's id, or a word's for a merge that was split.
CREATE TABLE actions (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, target INTEGER NOT NULL);

CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    said TEXT NOT NULL,
    -- JSON: a list of [style, text, memory id or null, aside].
    reply TEXT NOT NULL
);

-- The memories that a turn shows or draws on, so that a purge can find it.
CREATE TABLE turn_memories (
    memory_id INTEGER NOT NULL,
    turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    PRIMARY KEY (memory_id, turn_id)
) WITHOUT ROWID;
CREATE INDEX turn_memories_by_turn ON turn_memories (turn_id);

CREATE TABLE belief_history (
    id INTEGER PRIMARY KEY,
    belief_id INTEGER NOT NULL REFERENCES statements ON DELETE CASCADE,
    time REAL NOT NULL,
    frequency REAL NOT NULL,
    confidence REAL NOT NULL
);
CREATE INDEX belief_history_by_belief ON belief_history (belief_id);
INSERT INTO belief_history (belief_id, time, frequency, confidence)
SELECT beliefs.id, max(kept_at), beliefs.frequency, beliefs.confidence
FROM beliefs
JOIN belief_evidence ON belief_id = beliefs.id
JOIN claims ON claims.id = claim_id
JOIN memories ON memories.id = memory_id
GROUP BY beliefs.id;

-- As statement_keys, for statements with a claim that is superseded or archived, or that only ends others.
CREATE TABLE retired_keys (
    key TEXT NOT NULL,
    statement_id INTEGER NOT NULL REFERENCES statements,
    PRIMARY KEY (key, statement_id)
) WITHOUT ROWID;

-- The change at which it appeared. A belief that has gone stays a while, with the basis 'retracted'.
ALTER TABLE beliefs ADD COLUMN born INTEGER NOT NULL DEFAULT 0;
ALTER TABLE beliefs ADD COLUMN is_conflict INTEGER NOT NULL DEFAULT 0;
UPDATE beliefs SET is_conflict = 1 WHERE basis = 'revised' AND (
    SELECT min(json_extract(value, '$.frequency')) < 0.5 AND max(json_extract(value, '$.frequency')) > 0.5
    FROM json_each(derivation, '$.premises'));
CREATE INDEX conflicts ON beliefs (change) WHERE is_conflict;
CREATE INDEX retracted_beliefs ON beliefs (change) WHERE basis = 'retracted';
CREATE INDEX beliefs_by_confidence ON beliefs (confidence);
CREATE INDEX beliefs_by_frequency ON beliefs (frequency);
CREATE INDEX beliefs_by_text ON beliefs (text COLLATE NOCASE);

CREATE TRIGGER memory_recovered AFTER UPDATE OF forgotten_at ON memories
WHEN old.forgotten_at IS NOT NULL AND new.forgotten_at IS NULL BEGIN
    INSERT INTO keywords (rowid, text) VALUES (new.id, new.text);
END;

CREATE TRIGGER message_cleared AFTER UPDATE OF text ON messages BEGIN
    INSERT INTO keywords (keywords, rowid, text) VALUES ('delete', -old.id, old.text);
    INSERT INTO keywords (rowid, text) VALUES (-new.id, new.text);
    DELETE FROM vectors WHERE document = -old.id;
END;

-- Suggestions gain a rank, the fact that they share with others, and the proposal that they agree to.

ALTER TABLE suggestions ADD COLUMN score REAL NOT NULL DEFAULT 0.5;
-- See sessions/finding/repeats.py. Empty unless the classifier found it.
ALTER TABLE suggestions ADD COLUMN fact_key TEXT NOT NULL DEFAULT '';
CREATE INDEX suggestions_by_fact ON suggestions (fact_key);
-- The assistant's passage that the user agreed to.
ALTER TABLE suggestions ADD COLUMN proposal_id INTEGER REFERENCES messages ON DELETE SET NULL;
ALTER TABLE suggestions ADD COLUMN proposal_start INTEGER;
ALTER TABLE suggestions ADD COLUMN proposal_stop INTEGER;
CREATE INDEX suggestions_by_proposal ON suggestions (proposal_id) WHERE proposal_id IS NOT NULL;

-- See BY_WORDS in store/sessions/suggestions.py. A session is searched again when a better finder is at hand.
ALTER TABLE sessions ADD COLUMN scanned_with INTEGER NOT NULL DEFAULT 0;
CREATE INDEX scanned_sessions ON sessions (scanned_with) WHERE scanned_count > 0;
-- Whether a role-play was going on at the last message that was searched.
ALTER TABLE sessions ADD COLUMN in_role_play INTEGER NOT NULL DEFAULT 0;

-- Format 2 files a statement under its parts too, and an implication under all that it is about.
CREATE TEMP TABLE filed AS SELECT DISTINCT statement_id FROM statement_keys;

DELETE FROM statement_keys;

INSERT INTO statement_keys
SELECT filing.value, statement_id
FROM filed JOIN statements ON statements.id = statement_id, json_each(filing_keys(narsese)) AS filing;

DROP TABLE filed;

-- How imports alone left each row that format 4 imported. Such a row has no sources, so this is what
-- tells the user's edits from the import's. The next migration fills it, and nothing changes it.
CREATE TABLE imported_filings (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    transaction_id BIGINT NOT NULL,
    kind TEXT NOT NULL,
    counterpart_id BIGINT,
    category_id BIGINT,
    -- As it was called then. Empty with no category.
    category_name TEXT NOT NULL,
    PRIMARY KEY (ledger_id, transaction_id)
);

-- The ids and names of the accounts that were merged into each, as a JSON list.
ALTER TABLE accounts ADD COLUMN merged TEXT NOT NULL DEFAULT '[]';

CREATE TABLE balances (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    account_id BIGINT NOT NULL,
    date TEXT NOT NULL,
    amount BIGINT NOT NULL,
    -- NULL for one that the user typed.
    import_id BIGINT,
    PRIMARY KEY (ledger_id, id)
);

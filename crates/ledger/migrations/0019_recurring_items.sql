ALTER TABLE accounts ADD COLUMN closed_on TEXT;

CREATE TABLE recurring_items (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    account_id BIGINT NOT NULL,
    payee TEXT NOT NULL,
    flow BIGINT NOT NULL,
    currency TEXT NOT NULL,
    frequency TEXT NOT NULL,
    -- One of these two is NULL: an item was found in the transactions, or added by the user.
    charge_id BIGINT,
    first_due TEXT,
    verdict TEXT NOT NULL,
    ends_on TEXT,
    PRIMARY KEY (ledger_id, id)
);

-- NULL for the group that usually goes with the name.
ALTER TABLE categories ADD COLUMN group_name TEXT;

CREATE TABLE former_names (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    name TEXT NOT NULL,
    -- NULL if the category was deleted.
    category_id BIGINT,
    PRIMARY KEY (ledger_id, id)
);

ALTER TABLE budgets RENAME TO old_budgets;
CREATE TABLE budgets (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    -- Either this or group_name is NULL.
    category_id BIGINT,
    from_month TEXT NOT NULL,
    amount BIGINT NOT NULL,
    currency TEXT NOT NULL,
    rollover BIGINT NOT NULL,
    scope TEXT NOT NULL,
    group_name TEXT,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO budgets SELECT *, NULL FROM old_budgets;
DROP TABLE old_budgets;

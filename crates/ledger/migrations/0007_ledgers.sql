-- Rows move from a user to a ledger, which has members. SQLite cannot change a foreign key, so
-- each table is made anew. An existing ledger takes its user's id.

ALTER TABLE ledgers RENAME TO old_ledgers;

-- Its row is also the lock that gives each ledger one writer at a time.
CREATE TABLE ledgers (
    id BIGINT PRIMARY KEY,
    -- The member with whom it is deleted.
    user_id BIGINT NOT NULL UNIQUE REFERENCES users (id) ON DELETE CASCADE,
    epoch BIGINT NOT NULL,
    revision BIGINT NOT NULL
);
INSERT INTO ledgers SELECT user_id, user_id, epoch, revision FROM old_ledgers;
DROP TABLE old_ledgers;

CREATE TABLE ledger_members (
    user_id BIGINT PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE
);
INSERT INTO ledger_members SELECT user_id, id FROM ledgers;

ALTER TABLE changes RENAME TO old_changes;
CREATE TABLE changes (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    -- NULL once that user is deleted.
    author_id BIGINT REFERENCES users (id) ON DELETE SET NULL,
    origin TEXT NOT NULL,
    summary TEXT NOT NULL,
    -- The change that this one reverses. Reversing an undo is a redo, and has is_undo = 0.
    reverses BIGINT,
    is_undo BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (ledger_id, id),
    UNIQUE (ledger_id, revision),
    UNIQUE (ledger_id, reverses)
);
INSERT INTO changes
SELECT user_id, id, revision, created_at, user_id, door, summary, reverses, is_undo, body
FROM old_changes;
DROP TABLE old_changes;

ALTER TABLE home_currencies RENAME TO old_home_currencies;
CREATE TABLE home_currencies (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    currency TEXT NOT NULL,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO home_currencies SELECT * FROM old_home_currencies;
DROP TABLE old_home_currencies;

ALTER TABLE accounts RENAME TO old_accounts;
CREATE TABLE accounts (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    currency TEXT NOT NULL,
    opening_balance BIGINT NOT NULL,
    number TEXT,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO accounts SELECT * FROM old_accounts;
DROP TABLE old_accounts;

ALTER TABLE categories RENAME TO old_categories;
CREATE TABLE categories (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO categories SELECT * FROM old_categories;
DROP TABLE old_categories;

ALTER TABLE transactions RENAME TO old_transactions;
CREATE TABLE transactions (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    account_id BIGINT NOT NULL,
    date TEXT NOT NULL,
    flow BIGINT NOT NULL,
    currency TEXT NOT NULL,
    kind TEXT NOT NULL,
    payee TEXT NOT NULL,
    bank_text TEXT NOT NULL,
    note TEXT NOT NULL,
    category_id BIGINT,
    -- A JSON list for a split, else NULL.
    parts TEXT,
    counterpart_id BIGINT,
    bank_id TEXT,
    import_key BIGINT,
    file_id TEXT,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO transactions SELECT * FROM old_transactions;
DROP TABLE old_transactions;
CREATE UNIQUE INDEX transactions_by_import_key ON transactions (ledger_id, import_key)
    WHERE import_key IS NOT NULL;

ALTER TABLE rules RENAME TO old_rules;
CREATE TABLE rules (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    pattern TEXT NOT NULL,
    category_id BIGINT,
    payee TEXT,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO rules SELECT * FROM old_rules;
DROP TABLE old_rules;

ALTER TABLE rates RENAME TO old_rates;
-- The id is made from the pair and the date, so a pair has one rate a day.
CREATE TABLE rates (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    date TEXT NOT NULL,
    base TEXT NOT NULL,
    quote TEXT NOT NULL,
    value TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO rates SELECT * FROM old_rates;
DROP TABLE old_rates;

ALTER TABLE budgets RENAME TO old_budgets;
CREATE TABLE budgets (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    category_id BIGINT NOT NULL,
    from_month TEXT NOT NULL,
    amount BIGINT NOT NULL,
    currency TEXT NOT NULL,
    rollover BIGINT NOT NULL,
    scope TEXT NOT NULL,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO budgets SELECT *, 'lasting' FROM old_budgets;
DROP TABLE old_budgets;

ALTER TABLE memories RENAME TO old_memories;
CREATE TABLE memories (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    fact TEXT NOT NULL,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO memories SELECT * FROM old_memories;
DROP TABLE old_memories;

ALTER TABLE imports RENAME TO old_imports;
CREATE TABLE imports (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    file_name TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    -- The file's lines and the user's answers about it.
    contents BYTEA NOT NULL,
    -- Ids, eight bytes each, little-endian.
    inherited BYTEA NOT NULL,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO imports SELECT * FROM old_imports;
DROP TABLE old_imports;

ALTER TABLE dismissals RENAME TO old_dismissals;
CREATE TABLE dismissals (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    suggestion TEXT NOT NULL,
    PRIMARY KEY (ledger_id, id)
);
INSERT INTO dismissals SELECT * FROM old_dismissals;
DROP TABLE old_dismissals;

-- Amounts are minor units and dates are YYYY-MM-DD. Ledger tables do not reference each other:
-- the function that applies a change set checks references and names instead.

-- Its row is also the lock that gives each user one writer at a time.
CREATE TABLE ledgers (
    user_id BIGINT PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    epoch BIGINT NOT NULL,
    revision BIGINT NOT NULL
);

CREATE TABLE changes (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    door TEXT NOT NULL,
    summary TEXT NOT NULL,
    -- The change that this one reverses. Reversing an undo is a redo, and has is_undo = 0.
    reverses BIGINT,
    is_undo BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (user_id, id),
    UNIQUE (user_id, revision),
    UNIQUE (user_id, reverses)
);

CREATE TABLE home_currencies (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    currency TEXT NOT NULL,
    PRIMARY KEY (user_id, id)
);

CREATE TABLE accounts (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    currency TEXT NOT NULL,
    opening_balance BIGINT NOT NULL,
    number TEXT,
    PRIMARY KEY (user_id, id)
);

CREATE TABLE categories (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (user_id, id)
);

CREATE TABLE transactions (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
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
    PRIMARY KEY (user_id, id)
);
CREATE UNIQUE INDEX transactions_by_import_key ON transactions (user_id, import_key)
    WHERE import_key IS NOT NULL;

CREATE TABLE rules (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    pattern TEXT NOT NULL,
    category_id BIGINT,
    payee TEXT,
    PRIMARY KEY (user_id, id)
);

-- The id is made from the pair and the date, so a pair has one rate a day.
CREATE TABLE rates (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    date TEXT NOT NULL,
    base TEXT NOT NULL,
    quote TEXT NOT NULL,
    value TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (user_id, id)
);

CREATE TABLE budgets (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    category_id BIGINT NOT NULL,
    from_month TEXT NOT NULL,
    amount BIGINT NOT NULL,
    currency TEXT NOT NULL,
    rollover BIGINT NOT NULL,
    PRIMARY KEY (user_id, id)
);

CREATE TABLE memories (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    fact TEXT NOT NULL,
    PRIMARY KEY (user_id, id)
);

CREATE TABLE imports (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    file_name TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    -- The file's lines and the user's answers about it, in postcard.
    contents BYTEA NOT NULL,
    -- Ids, eight bytes each, little-endian.
    inherited BYTEA NOT NULL,
    PRIMARY KEY (user_id, id)
);

CREATE TABLE dismissals (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    suggestion TEXT NOT NULL,
    PRIMARY KEY (user_id, id)
);

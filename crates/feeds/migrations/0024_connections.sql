-- A member's connection to a provider. It feeds the ledger that it was made in.
CREATE TABLE connections (
    id BIGINT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    provider TEXT NOT NULL,
    sealed BYTEA NOT NULL,
    -- JSON: its accounts, and how the last sync went.
    state TEXT NOT NULL,
    -- Raised by each write of the state, so that none overwrites another.
    version BIGINT NOT NULL,
    -- Whoever moves this time on has claimed the scheduled sync.
    due_at BIGINT NOT NULL
);

-- The last day's requests, which count against the provider's quota.
CREATE TABLE connection_requests (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    connection_id BIGINT NOT NULL REFERENCES connections (id) ON DELETE CASCADE,
    -- The account, where each has a quota of its own.
    subject TEXT NOT NULL,
    made_at BIGINT NOT NULL
);

-- The application that a user registered with Enable Banking, and the visit to a bank that they
-- are on.
CREATE TABLE bank_applications (
    user_id BIGINT PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    sealed BYTEA NOT NULL,
    visit TEXT
);

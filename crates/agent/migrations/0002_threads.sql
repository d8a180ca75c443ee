CREATE TABLE threads (
    id TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    title TEXT NOT NULL DEFAULT '',
    updated_at BIGINT NOT NULL,
    -- The lease: only the run named here may append to the log.
    run_id BIGINT,
    lease_until BIGINT NOT NULL DEFAULT 0,
    stop_requested BIGINT NOT NULL DEFAULT 0,
    -- The answer being streamed, for other servers to follow and to outlive a crash.
    -- It counts only while draft_seq is the next place in the log.
    draft TEXT NOT NULL DEFAULT '',
    draft_seq BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX threads_by_user ON threads (user_id, updated_at);

CREATE TABLE events (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    seq BIGINT NOT NULL,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    body TEXT NOT NULL,
    PRIMARY KEY (thread_id, seq)
);

CREATE TABLE artifacts (
    id TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    thread_id TEXT REFERENCES threads (id) ON DELETE CASCADE,
    body TEXT NOT NULL
);
CREATE INDEX artifacts_by_thread ON artifacts (thread_id);

-- thread_id is NULL for a request from outside a chat.
CREATE TABLE approvals (
    id TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    thread_id TEXT REFERENCES threads (id) ON DELETE CASCADE,
    call TEXT NOT NULL,
    card TEXT NOT NULL,
    payload BYTEA NOT NULL,
    status TEXT NOT NULL,
    receipt TEXT,
    created_at BIGINT NOT NULL
);
CREATE INDEX approvals_by_thread ON approvals (thread_id);
CREATE INDEX approvals_by_status ON approvals (user_id, status);

CREATE TABLE files (
    id TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    content BYTEA NOT NULL,
    UNIQUE (user_id, sha256)
);

CREATE TABLE model_choices (
    user_id BIGINT PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    provider TEXT NOT NULL,
    model TEXT,
    base_url TEXT,
    context_tokens BIGINT
);

CREATE TABLE provider_keys (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    provider TEXT NOT NULL,
    -- Empty for the provider's default.
    base_url TEXT NOT NULL,
    sealed BYTEA NOT NULL,
    PRIMARY KEY (user_id, provider)
);

CREATE TABLE user_skills (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    archive BYTEA NOT NULL,
    PRIMARY KEY (user_id, name)
);

-- Only skills that are always on or switched off have a row.
CREATE TABLE skill_switches (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    switch TEXT NOT NULL,
    PRIMARY KEY (user_id, name)
);

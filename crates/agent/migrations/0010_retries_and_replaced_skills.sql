-- Messages that came with a caller's id, so that sending one again does not store it twice.
CREATE TABLE sent_messages (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    -- The first event that sending it appended.
    seq BIGINT NOT NULL,
    PRIMARY KEY (user_id, fingerprint)
);
CREATE INDEX sent_messages_by_thread ON sent_messages (thread_id);

-- The version of each skill that was last replaced.
CREATE TABLE replaced_skills (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    archive BYTEA NOT NULL,
    PRIMARY KEY (user_id, name),
    FOREIGN KEY (user_id, name) REFERENCES user_skills (user_id, name) ON DELETE CASCADE
);

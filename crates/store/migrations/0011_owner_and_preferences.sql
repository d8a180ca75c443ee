-- The server can be handed over, so its owner is no longer known by name.
ALTER TABLE users ADD COLUMN role TEXT NOT NULL DEFAULT 'member';
UPDATE users SET role = 'owner' WHERE name = 'owner';
CREATE UNIQUE INDEX one_owner ON users (role) WHERE role = 'owner';

-- Tells someone whose password was reset from a newcomer.
ALTER TABLE users ADD COLUMN had_password BIGINT NOT NULL DEFAULT 0;
UPDATE users SET had_password = 1
WHERE password_hash IS NOT NULL OR time_zone <> 'UTC' OR locale <> 'en-US';

CREATE TABLE preferences (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (user_id, name)
);

-- A ledger with a user_id is that user's alone, and is deleted with them. If they are a member of
-- another, it is set aside. One that has been shared has none, and lasts while it has a member.
ALTER TABLE ledgers ALTER COLUMN user_id DROP NOT NULL;

-- Higher for whoever joined later.
ALTER TABLE ledger_members ADD COLUMN join_order BIGINT NOT NULL DEFAULT 0;

-- Memory is personal, so it follows its user from one ledger to another.
ALTER TABLE memories RENAME TO old_memories;
CREATE TABLE memories (
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    fact TEXT NOT NULL,
    PRIMARY KEY (user_id, id)
);
INSERT INTO memories
SELECT ledgers.user_id, old_memories.id, fact FROM old_memories JOIN ledgers ON ledgers.id = ledger_id;
DROP TABLE old_memories;

-- The only member who can see the change. NULL if all can.
ALTER TABLE changes ADD COLUMN private_to BIGINT REFERENCES users (id) ON DELETE CASCADE;

-- Copies of the receipts and statements that former members attached.
CREATE TABLE kept_files (
    ledger_id BIGINT NOT NULL REFERENCES ledgers (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (ledger_id, id)
);

ALTER TABLE accounts ADD COLUMN holder TEXT;
ALTER TABLE transactions ADD COLUMN cardholder TEXT;
ALTER TABLE transactions ADD COLUMN member TEXT;

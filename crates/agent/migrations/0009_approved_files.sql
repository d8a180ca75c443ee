-- Files that an approved card named, in a chat that has since been deleted. They are kept, because
-- undoing a later change could bring them back into use.
CREATE TABLE approved_files (
    file_id TEXT PRIMARY KEY REFERENCES files (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE
);

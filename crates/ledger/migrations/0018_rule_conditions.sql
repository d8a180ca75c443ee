-- A rule from before whole words goes on matching anywhere in the text.
ALTER TABLE rules ADD COLUMN matching TEXT NOT NULL DEFAULT 'anywhere';
ALTER TABLE rules ADD COLUMN account_id BIGINT;
ALTER TABLE rules ADD COLUMN direction TEXT;
ALTER TABLE rules ADD COLUMN amounts TEXT;
ALTER TABLE rules ADD COLUMN kind TEXT;
